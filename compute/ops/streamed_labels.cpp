#include "compute/ops/streamed_labels.h"

#include <numeric>

#include "compute/algorithms/bits.h"

namespace voxlens {
namespace {

struct SlabNumbering {
    std::vector<Region> slabs;
    std::vector<std::int64_t> earlier{0};   ///< How many pieces of objects lie before each slab, and in all.
    std::vector<std::uint32_t> numbers{0};  ///< For each piece, its parent while pieces are joined, then its label.

    std::uint32_t rootOf(std::uint32_t piece) {
        while (numbers[piece] != piece) {
            piece = numbers[piece] = numbers[numbers[piece]];
        }
        return piece;
    }

    /// Unites the pieces on two faces that meet: the last of the slab before `slab`, and its own first.
    void join(const Volume& before, const Volume& after, std::size_t slab, bool full) {
        const Index3& size = after.size();
        const std::vector<Region> steps = tilesOf(Region::whole({1, 1, 1}).grown({full, full, 0}), {1, 1, 1});
        for (std::int64_t index = 0; index < after.voxelCount(); ++index) {
            const std::uint32_t own = after.values<std::uint32_t>()[index];
            for (auto step = steps.begin(); own != 0 && step != steps.end(); ++step) {
                const Index3 at{index % size[0] + step->start[0], index / size[0] + step->start[1], 0};
                const std::uint32_t other =
                    Region::whole(size).contains(at) ? before.values<std::uint32_t>()[before.indexOf(at)] : 0;
                if (other != 0) {
                    const std::uint32_t a = rootOf(static_cast<std::uint32_t>(earlier[slab] + own));
                    const std::uint32_t b = rootOf(static_cast<std::uint32_t>(earlier[slab - 1] + other));
                    numbers[std::max(a, b)] = std::min(a, b);
                }
            }
        }
    }
};

std::pair<DeviceVolume, std::int64_t> labelSlab(const Request& request, const Region& slab, Connectivity connectivity,
                                                const Progress& progress) {
    Device& device = request.device;
    const Node& input = *request.node.inputs.front().node;
    DeviceVolume voxels = device.allocate(input.info.type, slab);
    request.upstream.forEachTile(
        input, request.frame, slab, progress.part(0, 0.5),
        [&](const DeviceVolume& tile, const Progress&) { device.copy(tile, voxels.view(tile.region)); });
    voxels = zeroBits(device, voxels.movedTo({}), true, progress.part(0.5, 0.6));
    const DeviceVolume labels = device.allocate(VoxelType::UInt32, Region::whole(slab.size));
    return {labels.movedTo(slab.start), labelComponents(device, voxels, connectivity, labels, progress.part(0.6, 1))};
}

SlabNumbering numberSlabs(const Request& request, Connectivity connectivity, std::int64_t workingBytes) {
    const ImageInfo& info = request.node.inputs.front().node->info;
    const int axis = info.size[2] > 1 ? 2 : 1;
    const std::int64_t layerBytes = (7 + bytesOf(info.type)) * productOf(info.size) / info.size[axis];
    if (layerBytes > workingBytes) {
        throw Error("labelling needs " + std::to_string(divideUp(3 * layerBytes, 1 << 20)) +
                    " MiB of memory for one slice; raise --memory, or crop or bin the image first");
    }
    requireLabellable(info.region().slab(axis, 0).size);
    const std::int64_t layers = std::min(workingBytes / layerBytes, mostLabelledLayers(info.size, axis));
    SlabNumbering numbering{tilesOf(info.region(), info.region().slab(axis, 0, layers).size)};
    Volume lastFace;
    for (std::size_t index = 0; index < numbering.slabs.size(); ++index) {
        const Region& slab = numbering.slabs[index];
        const auto [labels, count] =
            labelSlab(request, slab, connectivity, request.inputProgress.share(index, numbering.slabs.size()));
        numbering.earlier.push_back(numbering.earlier.back() + count);
        if (numbering.earlier.back() >= std::numeric_limits<std::uint32_t>::max()) {
            throw Error("there are more objects than uint32 can number; remove noise first");
        }
        numbering.numbers.resize(numbering.earlier.back() + 1);
        std::iota(numbering.numbers.end() - count, numbering.numbers.end(), numbering.earlier[index] + 1);
        if (index > 0 && (axis == 1 || connectivity.acrossPlanes)) {
            numbering.join(lastFace, request.device.download(labels.view(slab.slab(axis, slab.start[axis]))), index,
                           connectivity.full);
        }
        lastFace = request.device.download(labels.view(slab.slab(axis, slab.end(axis) - 1)));
    }
    // A parent comes before its child, so it has its label by then.
    std::uint32_t objects = 0;
    for (std::size_t piece = 1; piece < numbering.numbers.size(); ++piece) {
        std::uint32_t& number = numbering.numbers[piece];
        number = number == piece ? ++objects : numbering.numbers[number];
    }
    return numbering;
}

}  // namespace

DeviceVolume streamedLabels(const Request& request, Connectivity connectivity, std::int64_t workingBytes) {
    using Shared = std::shared_ptr<const SlabNumbering>;
    const Signature fact("slabs", connectivity.full, connectivity.acrossPlanes);
    const auto numbering =
        std::any_cast<Shared>(request.upstream.remember(*request.node.inputs.front().node, request.frame, fact, [&] {
            return std::make_shared<const SlabNumbering>(numberSlabs(request, connectivity, workingBytes));
        }));
    DeviceVolume out = request.allocate();
    for (std::size_t index = 0; index < numbering->slabs.size(); ++index) {
        const Region part = numbering->slabs[index].intersected(request.region);
        if (!part.empty()) {
            const Progress progress = request.progress.share(index, numbering->slabs.size());
            const auto first = numbering->numbers.begin();
            std::vector<std::uint32_t> numbers(first + numbering->earlier[index],
                                               first + numbering->earlier[index + 1] + 1);
            numbers.front() = 0;
            request.device.launchOverRows({ProgramSource("objects.cl").define("VOXEL", "uchar"), "renumberObjects"},
                                          out.view(part), progress.part(1, 1),
                                          labelSlab(request, numbering->slabs[index], connectivity, progress).first,
                                          request.device.table(numbers));
        }
    }
    return out;
}

}  // namespace voxlens
