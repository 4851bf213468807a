#include "gui/results/sampling.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxlens::gui {
namespace {

Index3 thinnedSize(const Index3& size, const Index3& stride) {
    return {(size[0] - 1) / stride[0] + 1, (size[1] - 1) / stride[1] + 1, (size[2] - 1) / stride[2] + 1};
}

Volume thinned(const Volume& volume, const Index3& stride) {
    const Index3 size = thinnedSize(volume.size(), stride);
    if (size == volume.size()) {
        return volume;
    }
    Volume thin(volume.type(), size);
    withVoxelType(volume.type(), [&]<class T>(T) {
        T* out = thin.values<T>().data();
        for (std::int64_t z = 0; z < size[2]; ++z) {
            for (std::int64_t y = 0; y < size[1]; ++y) {
                const T* row = volume.values<T>().data() + volume.indexOf({0, y * stride[1], z * stride[2]});
                for (std::int64_t x = 0; x < size[0]; ++x) {
                    *out++ = row[x * stride[0]];
                }
            }
        }
    });
    return thin;
}

Volume maximumAlong(const Volume& slab, int axis) {
    Index3 size = slab.size();
    const std::int64_t depth = std::exchange(size[axis], 1);
    const std::int64_t run = axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];
    Volume flat(slab.type(), size);
    withVoxelType(slab.type(), [&]<class T>(T) {
        const T* in = slab.values<T>().data();
        for (std::int64_t start = 0; start < flat.voxelCount(); start += run) {
            T* out = flat.values<T>().data() + start;
            std::copy_n(in, run, out);
            for (std::int64_t layer = 0; layer < depth; ++layer, in += run) {
                for (std::int64_t index = 0; index < run; ++index) {
                    out[index] = in[index] > out[index] || std::isnan(out[index]) ? in[index] : out[index];
                }
            }
        }
    });
    return flat;
}

}  // namespace

Volume Sampler::sample(const Region& region, const Index3& stride, const Progress& progress) const {
    const VoxelType type = pipeline.info().type;
    const std::int64_t bytes = region.voxelCount() * bytesOf(type);
    const int axis = region.size[2] > 1 ? 2 : 1;
    if (bytes <= byteLimit || region.size[axis] == 1) {
        return thinned(engine.compute(pipeline, frame, region, progress), stride);
    }
    // Far-apart layers are computed one by one, close ones in bands that share their halo.
    Volume all(type, thinnedSize(region.size, stride));
    const std::int64_t layers = all.size()[axis];
    const std::int64_t fitting = byteLimit / (bytes / region.size[axis]) / stride[axis];
    const std::int64_t band = axis == 2 && stride[axis] >= 4 ? 1 : std::max<std::int64_t>(1, fitting);
    for (std::int64_t first = 0; first < layers; first += band) {
        const std::int64_t count = std::min(band, layers - first);
        const Region piece =
            region.slab(axis, region.start[axis] + first * stride[axis], (count - 1) * stride[axis] + 1);
        Index3 at{};
        at[axis] = first;
        all.paste(sample(piece, stride, progress.part(1.0 * first / layers, 1.0 * (first + count) / layers)), at);
    }
    return all;
}

Volume Sampler::project(const Region& slab, int axis, const Index3& stride, const Progress& progress) const {
    const Volume voxels = sample(slab, stride, progress);
    return slab.size[axis] == 1 ? voxels : maximumAlong(voxels, axis);
}

std::vector<double> Sampler::trace(const Ruler& line, const Progress& progress) const {
    std::int64_t steps = 1;
    for (int axis = 0; axis < 3; ++axis) {
        steps = std::max(steps, std::abs(line.to[axis] - line.from[axis]));
    }
    const auto voxelAt = [&](std::int64_t step) {
        Index3 voxel{};
        for (int axis = 0; axis < 3; ++axis) {
            voxel[axis] = std::llround(std::lerp(line.from[axis], line.to[axis], 1.0 * step / steps));
        }
        return voxel;
    };
    constexpr std::int64_t stretch = 256;  // A long diagonal needs only the boxes around its stretches.
    std::vector<double> values;
    for (std::int64_t first = 0; first <= steps; first += stretch) {
        const std::int64_t last = std::min(steps, first + stretch - 1);
        Region box;
        for (int axis = 0; axis < 3; ++axis) {
            box.start[axis] = std::min(voxelAt(first)[axis], voxelAt(last)[axis]);
            box.size[axis] = std::abs(voxelAt(last)[axis] - voxelAt(first)[axis]) + 1;
        }
        const Volume voxels = engine.compute(pipeline, frame, box, progress);
        for (std::int64_t step = first; step <= last; ++step) {
            values.push_back(voxels.at(Region{voxelAt(step), {}}.relativeTo(box.start).start));
        }
    }
    return values;
}

}  // namespace voxlens::gui
