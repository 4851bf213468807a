#include "gui/results/sampling.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace voxlens::gui {
namespace {

Index3 thinnedSize(const Index3& size, const Index3& stride) {
    return {(size[0] - 1) / stride[0] + 1, (size[1] - 1) / stride[1] + 1, (size[2] - 1) / stride[2] + 1};
}

/// Every `stride`-th voxel, until there are `size`; the last one repeats if the volume ends first.
Volume thinned(const Volume& volume, const Index3& stride, const Index3& size) {
    if (size == volume.size() && thinnedSize(size, stride) == size) {
        return volume;
    }
    const auto at = [&](int axis, std::int64_t index) {
        return std::min(index * stride[axis], volume.size()[axis] - 1);
    };
    Volume thin(volume.type(), size);
    withVoxelType(volume.type(), [&]<class T>(T) {
        T* out = thin.values<T>().data();
        for (std::int64_t z = 0; z < size[2]; ++z) {
            for (std::int64_t y = 0; y < size[1]; ++y) {
                const T* row = volume.values<T>().data() + volume.indexOf({0, at(1, y), at(2, z)});
                for (std::int64_t x = 0; x < size[0]; ++x) {
                    *out++ = row[at(0, x)];
                }
            }
        }
    });
    return thin;
}

/// The voxels from the first sample of `piece` to its last.
Region spanned(const Region& piece, const Index3& origin, const Index3& stride) {
    Region box;
    for (int axis = 0; axis < 3; ++axis) {
        box =
            box.slab(axis, origin[axis] + piece.start[axis] * stride[axis], (piece.size[axis] - 1) * stride[axis] + 1);
    }
    return box;
}

/// The same request, put to a reduced level.
struct LevelRequest {
    ImagePtr level;
    Region region;
    Index3 stride;
};

/// The coarsest level that has a voxel for each one that is asked for.
std::optional<LevelRequest> levelFor(const Sampler& sampler, const Region& region, const Index3& stride) {
    const ImagePtr input = sampler.mayUseLevels ? sampler.pipeline.unchangedInput() : nullptr;
    std::optional<LevelRequest> best;
    for (const ImagePtr& level : input ? input->reducedLevels() : std::vector<ImagePtr>()) {
        LevelRequest request{level, {}, {}};
        bool suits = true;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t factor = std::max(
                std::llround(level->info().geometry.spacing[axis] / input->info().geometry.spacing[axis]), 1LL);
            const std::int64_t last = level->info().size[axis] - 1;
            const std::int64_t first = std::min(region.start[axis] / factor, last);
            suits = suits && (region.size[axis] == 1 ? factor <= std::ranges::max(stride) : stride[axis] % factor == 0);
            request.region =
                request.region.slab(axis, first, std::min((region.size[axis] - 1) / factor, last - first) + 1);
            request.stride[axis] = std::max<std::int64_t>(stride[axis] / factor, 1);
        }
        best = suits ? request : best;
    }
    return best;
}

/// How many of the sampled voxels to fetch at once, on each axis.
Index3 pieceFor(const Sampler& sampler, const Region& region, const Index3& stride) {
    const ImageInfo& info = sampler.pipeline.info();
    const ImagePtr input = sampler.pipeline.unchangedInput();
    const bool onlyRead = input && input->resident(sampler.frame).empty();
    Index3 piece = thinnedSize(region.size, stride);
    const auto span = [&](int axis) { return (piece[axis] - 1) * stride[axis] + 1; };
    const auto fits = [&] { return span(0) * span(1) * span(2) * bytesOf(info.type) <= sampler.byteLimit; };
    // Layers and rows that lie far apart are fetched one by one. Close ones go together, to share halos and chunks.
    for (const int axis : {2, 1}) {
        if (onlyRead ? stride[axis] > info.chunk[axis] : axis == 2 && !fits() && stride[axis] >= 4 * info.chunk[axis]) {
            piece[axis] = 1;
        }
    }
    while (!fits() && productOf(piece) > 1) {
        constexpr std::array axes{2, 1, 0};
        const int axis = std::ranges::max(axes, {}, [&](int along) {
            return std::pair(piece[along] > 1, span(along) / (along == 0 ? 8 : 1) / info.chunk[along]);
        });
        piece[axis] = (piece[axis] + 1) / 2;
    }
    return piece;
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

bool Sampler::usesLevel(const Region& region, const Index3& stride) const {
    return levelFor(*this, region, stride).has_value();
}

Volume Sampler::sample(const Region& region, const Index3& stride, const Progress& progress) const {
    const Index3 size = thinnedSize(region.size, stride);
    if (const std::optional<LevelRequest> reduced = levelFor(*this, region, stride)) {
        const Pipeline level(reduced->level, {});
        return thinned(Sampler{engine, level, frame, byteLimit}.sample(reduced->region, reduced->stride, progress),
                       {1, 1, 1}, size);
    }
    const std::vector<Region> pieces = tilesOf(Region::whole(size), pieceFor(*this, region, stride));
    if (pieces.size() == 1) {
        const bool oversized = region.voxelCount() * bytesOf(pipeline.info().type) > byteLimit;
        return thinned(engine.compute(pipeline, frame,
                                      oversized ? spanned(pieces.front(), region.start, stride) : region, progress),
                       stride, size);
    }
    Volume all(pipeline.info().type, size);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const Region& piece = pieces[index];
        const Progress share = progress.share(index, pieces.size());
        share.report(0);
        all.paste(
            thinned(engine.compute(pipeline, frame, spanned(piece, region.start, stride), share), stride, piece.size),
            piece.start);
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
