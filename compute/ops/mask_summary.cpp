#include "compute/ops/mask_summary.h"

#include <cmath>
#include <numeric>

#include "compute/algorithms/object_shape.h"
#include "compute/algorithms/padding.h"
#include "compute/ops/frame_statistics.h"
#include "compute/ops/mapping.h"
#include "compute/ops/object_columns.h"
#include "compute/ops/object_table.h"
#include "compute/ops/pointwise.h"
#include "compute/ops/selection.h"
#include "compute/ops/shape_maps.h"
#include "compute/ops/threshold.h"
#include "compute/ops/voxel_queries.h"

namespace voxlens {
namespace {

/// Twin of the constants in summary.cl.
enum MaskCount : std::uint8_t { Inside, Set, EulerEighths, HalfCrossings, MaskCounts = HalfCrossings + 13 };

NodePtr everyVoxelOf(ImageInfo info) {
    info.type = VoxelType::UInt8;
    return windowNode(patchedNode(nullptr, info, {}, Signature("blank")), {0, 0});
}

/// Beyond the image its outermost voxels go on, so that no cut face is a surface.
std::array<double, MaskCounts> countMask(Upstream& upstream, const NodePtr& mask, Frame frame,
                                         const Selection& selection, const Progress& progress) {
    Device& device = upstream.device();
    const NodePtr region = onlySelected(everyVoxelOf(mask->info), selection, frame);
    const auto [x, y, z] = mask->info.grid().axes();
    const Index3 reach{x, y, z};
    const Region bounds = boundsOf(selection, mask->info);
    const Region corners{bounds.start,
                         {bounds.size[0] + reach[0], bounds.size[1] + reach[1], bounds.size[2] + reach[2]}};
    const std::vector<Region> slabs = slabsOf(corners, std::min<std::int64_t>(device.spareBytes() / 8, 1 << 26));
    std::array<double, MaskCounts> counts{};
    for (std::size_t index = 0; index < slabs.size(); ++index) {
        const Progress part = progress.share(index, slabs.size());
        const Region around = slabs[index].grown(reach);
        const auto voxelsOf = [&](const Node& node, const Region& within, BorderMode border, const Progress& own) {
            return padded(device, gathered(upstream, node, frame, around.intersected(within), own.part(0, 0.8)), around,
                          {border}, own.part(0.8, 1))
                .view(slabs[index]);
        };
        const DeviceVolume set = voxelsOf(*mask, mask->info.region(), BorderMode::Replicate, part.part(0, 0.4));
        const DeviceVolume in = voxelsOf(*region, bounds, BorderMode::Constant, part.part(0.4, 0.6));
        const BufferPtr totals = device.table(std::vector<std::int32_t>(MaskCounts));
        device.launchOverRows({ProgramSource("summary.cl"), "countMask", 128, 1, true}, in, part.part(0.6, 1), set,
                              static_cast<std::int32_t>(reach[0] + 2 * reach[1] + 4 * reach[2]), totals);
        std::ranges::transform(counts, device.read<std::int32_t>(totals, MaskCounts), counts.begin(), std::plus());
    }
    return counts;
}

/// The mean and the deviation of the local thickness, where the mask is selected. NaN without a finite one.
/// Only balls whose centres are selected count, or the air around a sample would pass for its separation.
std::array<double, 2> thicknessWithin(Upstream& upstream, const NodePtr& mask, Frame frame, const Selection& selection,
                                      const Progress& progress) {
    const std::array<bool, 3> axes = mask->info.grid().axes();
    const NodePtr thickness = thicknessNode(
        croppedNode(onlySelected(distanceNode(mask, axes), selection, frame), boundsOf(selection, mask->info)), axes);

    const Statistics found = statisticsOfFrame(upstream, thickness, frame, {.mask = thickness}, progress);
    return found.count > 0 && std::isfinite(found.mean) ? std::array{found.mean, found.deviation}
                                                        : std::array<double, 2>{NAN, NAN};
}

NodePtr sliceNumbers(const NodePtr& mask, int axis) {
    return share(filterNode(Signature("slice numbers", axis), {mask}, VoxelType::UInt32,
                            [axis](const Request& request, auto& in, auto& out) {
                                request.device.launchOverRows({ProgramSource("summary.cl"), "numberSlices"}, out,
                                                              request.progress, in, std::int32_t{axis});
                            }));
}

}  // namespace

Table summaryOfMask(Upstream& upstream, const NodePtr& mask, Frame frame, const Selection& selection, Material material,
                    const Progress& progress) {
    const VoxelGrid grid = mask->info.grid();
    const NodePtr set = windowNode(mask, {0, 0}, true);
    const auto counts = boundsOf(selection, mask->info).empty()
                            ? std::array<double, MaskCounts>()
                            : countMask(upstream, set, frame, selection, progress.part(0, 0.1));
    if (counts[Inside] == 0) {
        throw Error("the region holds no voxel of the image");
    }
    const auto thickness = thicknessWithin(upstream, set, frame, selection, progress.part(0.1, 0.4));
    const auto separation =
        thicknessWithin(upstream, windowNode(mask, {0, 0}), frame, selection, progress.part(0.4, 1));
    const std::array<double, 13> perCrossing = surfacePerCrossing(grid);
    const double surface =
        std::inner_product(perCrossing.begin(), perCrossing.end(), counts.begin() + HalfCrossings, 0.0) / 2;
    const double total = grid.sizeOf(counts[Inside]);
    const double own = grid.sizeOf(counts[Set]);
    const double euler = counts[EulerEighths] / 8;
    const double connections = counts[Set] > 0 ? 1 - euler : NAN;
    const int power = grid.flatAxis() ? 2 : 3;

    // Bone is published in millimetres, where a connectivity density is not a billionth.
    Table table{material == Material::Bone && grid.geometry.unit != Unit::None ? Unit::Millimetre : grid.geometry.unit};
    const double scale = table.unit == grid.geometry.unit ? 1 : unitRatio(grid.geometry.unit, table.unit);
    const auto add = [&](const char* bone, const char* rock, int lengthPower, double value) {
        table.columns.push_back(
            {material == Material::Bone ? bone : rock, lengthPower, {value * std::pow(scale, lengthPower)}});
    };
    add("TV", "bulk_volume", power, total);
    add("BV", "pore_volume", power, own);
    add("BV/TV", "porosity", 0, counts[Set] / counts[Inside]);
    add("BS", "surface", power - 1, surface);
    add("BS/TV", "specific_surface", -1, surface / total);
    add("BS/BV", "surface_per_pore_volume", -1, surface / own);
    add("Tb.Th", "pore_size", 1, thickness[0]);
    add("Tb.Th.SD", "pore_size_std", 1, thickness[1]);
    add("Tb.Sp", "grain_size", 1, separation[0]);
    add("Tb.Sp.SD", "grain_size_std", 1, separation[1]);
    add("Euler", "euler", 0, euler);
    add("Conn", "connectivity", 0, connections);
    add("Conn.D", "connectivity_density", -power, connections / total);
    return table;
}

Table slicesOfMask(Upstream& upstream, const NodePtr& mask, const NodePtr& intensity, Frame frame,
                   const Selection& selection, int axis, const Progress& progress) {
    const ImageInfo& info = (mask ? mask : intensity)->info;
    const NodePtr everything = everyVoxelOf(info);
    const ObjectQuery query{
        .intensity = intensity, .selection = selection, .columns = std::vector<std::string>(intensity ? 1 : 0, "std")};
    const Table found = measureObjects(upstream, sliceNumbers(mask ? windowNode(mask, {0, 0}, true) : everything, axis),
                                       frame, query, progress.part(0, 0.7));
    const Table all = mask ? measureObjects(upstream, sliceNumbers(everything, axis), frame, {.selection = selection},
                                            progress.part(0.7, 1))
                           : found;

    VoxelGrid slice = info.grid();
    slice.size = {2, 2, 2};
    slice.size[axis] = 1;
    const double apart = VoxelGrid{{2, 2, 2}, info.geometry}.sizeOf(1) / slice.sizeOf(1);
    Table table{info.geometry.unit, {{"slice"}, {"depth", 1}, {"voxels"}, {"area", 2}, {"fraction"}}};
    const std::size_t firstCopied = table.columns.size();
    for (const Column& column : found.columns) {
        if (objectColumnNamed(column.name).from == ObjectColumn::From::Intensity) {
            table.columns.push_back({column.name});
        }
    }
    for (std::size_t row = 0, next = 0; row < all.rowCount(); ++row) {
        const double number = all["label"][row];
        const bool any = next < found.rowCount() && found["label"][next] == number;
        const double voxels = any ? found["voxels"][next] : 0;
        std::vector values{number - 1, (number - 1) * apart, voxels, slice.sizeOf(voxels), voxels / all["voxels"][row]};
        for (const Column& column : std::span(table.columns).subspan(firstCopied)) {
            values.push_back(any ? found[column.name][next] : NAN);
        }
        table.addRow(values);
        next += any ? 1 : 0;
    }
    return table;
}

}  // namespace voxlens
