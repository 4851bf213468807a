#include "gui/results/sampling.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "compute/ops/display.h"

namespace voxlens::gui {
namespace {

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

/// How many points of the lattice to compute at once, on each axis.
Index3 pieceFor(const Sampler& sampler, const Node& image, const Lattice& lattice) {
    const ImageInfo& info = image.info;
    const Index3& stride = lattice.stride;
    Index3 piece = lattice.size;
    const auto span = [&](int axis) { return lattice.spanned(Region::whole(piece)).size[axis]; };
    const auto fits = [&] { return span(0) * span(1) * span(2) * bytesOf(info.type) <= sampler.byteLimit; };
    // Layers that lie far apart are fetched one by one. Close ones go together, to share halos and chunks.
    if (!fits() && stride[2] >= 4 * info.chunk[2]) {
        piece[2] = 1;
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

}  // namespace

bool Sampler::usesLevel(const Region& region, const Index3& stride) const {
    return levelFor(*this, region, stride).has_value();
}

NodePtr Sampler::sample(const Region& region, const Index3& stride, std::optional<int> flattened) const {
    const std::optional<LevelRequest> reduced = levelFor(*this, region, stride);
    NodePtr image = reduced ? sourceNode(reduced->level) : pipeline.result();
    Region box = reduced ? reduced->region : region;
    Index3 apart = reduced ? reduced->stride : stride;
    // Of a file, the rows and layers between those wanted are not read, unless they share chunks with them.
    Index3 skipping{1, 1, 1};
    for (const int axis : {1, 2}) {
        if (image->source && image->source->resident({}).empty() && axis != flattened &&
            apart[axis] > image->info.chunk[axis]) {
            std::swap(skipping[axis], apart[axis]);
        }
    }
    if (productOf(skipping) > 1) {
        image = readRowsNode(image, box, skipping);
        box = image->info.region();
    }
    Lattice lattice = Lattice::over(box, apart, flattened);
    lattice.size = Lattice::over(region, stride, flattened).size;
    return gatheredNode(image, lattice, pieceFor(*this, *image, lattice), false);
}

Volume fetch(Engine& engine, const NodePtr& node, Frame frame, const Progress& progress) {
    constexpr std::int64_t pieceBytes = 4 << 20;
    const ImageInfo& info = node->info;
    const std::int64_t planes = divideUp(pieceBytes, info.size[0] * info.size[1] * bytesOf(info.type));
    const std::vector<Region> pieces = tilesOf(info.region(), {info.size[0], info.size[1], planes});
    if (pieces.size() == 1) {
        return engine.compute(*node, {frame, info.region()}, progress);
    }
    Volume all(info.type, info.size);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const Progress part = progress.share(index, pieces.size());
        const Volume piece = engine.compute(*node, {frame, pieces[index]}, part);
        part.report(1);
        all.paste(piece, pieces[index].start);
    }
    return all;
}

std::vector<double> trace(Engine& engine, const Pipeline& pipeline, Frame frame, const Ruler& line,
                          const Progress& progress) {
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
