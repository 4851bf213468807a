#include "compute/algorithms/distance_map.h"

#include <cmath>

#include "compute/algorithms/bits.h"
#include "compute/algorithms/element.h"
#include "compute/algorithms/padding.h"
#include "compute/algorithms/reduction.h"

namespace voxlens {
namespace {

/// The weights of x, of the pass's axis and of z, then the limit: Metric in distance.cl.
using Metric = std::array<double, 4>;

void runEnvelope(Device& device, const char* result, const std::optional<DeviceVolume>& bits, const Metric& metric,
                 const DeviceVolume& out, const Progress& progress) {
    const std::int64_t block = device.gpuSchedule() ? 1 : 16;
    const std::int64_t group = device.gpuSchedule() ? std::min<std::int64_t>(64, device.largestGroup()) : 1;
    const Index3& size = out.region.size;
    // A GPU needs many columns in flight, and a CPU stacks that stay in its cache.
    const std::int64_t units = device.info().computeUnits;
    const std::int64_t room = device.gpuSchedule()
                                  ? std::min(std::clamp<std::int64_t>(productOf(size) * 3, 128 << 20, 512 << 20),
                                             static_cast<std::int64_t>(device.workPerLaunch() / 32))
                                  : units << 21;
    const std::int64_t columnBytes = (size[1] | 1) * 8;
    const std::int64_t columns = std::max(room / columnBytes, device.gpuSchedule() ? group : 2 * units * block);
    const std::int64_t width = std::min(size[0], roundUp(evenShare(size[0], columns), 32));
    const std::int64_t planes = evenShare(size[2], std::clamp<std::int64_t>(columns / width, 1, 65535));
    const BufferPtr stacks = device.allocate(planes * width * columnBytes);
    ProgramSource program("distance.cl");
    program.define("BLOCK", block).define("FROM_BITS", bits.has_value()).define("RESULT", result);
    DeviceVolume beside = bits.value_or(out);
    if (bits) {
        beside.buffer = device.allocate(2 * Device::bytesHeldBy(*bits));
        device.launchOverRows({program, "findBitsBeside", 4.0 * static_cast<double>(bits->region.size[0])},
                              beside.view(beside.region.slab(0, 0)), progress.part(0, 0), *bits);
    }
    const std::vector<Region> parts = tilesOf(out.region, {width, size[1], planes});
    const auto cost = static_cast<double>(256 * width * size[1] * planes);
    device.inBatches(std::ssize(parts), cost, progress, [&](std::int64_t first, std::int64_t end) {
        for (const Region& part : std::span(parts).subspan(first, end - first)) {
            device.launch(program, "envelope",
                          {{divideUp(part.size[0], block * group), part.size[2], 1}, {group, 1, 1}}, out.view(part),
                          bits.value_or(out), beside.buffer,
                          static_cast<std::int32_t>(part.start[0] - out.region.start[0]), device.reals(metric), stacks);
        }
    });
}

/// Whether so much of the volume is far from any bit that a search would be slow, and likely in vain.
bool isSparse(Device& device, const ProgramSource& program, const DeviceVolume& bits, bool flat) {
    const std::int64_t depth = flat ? 1 : 32;
    const Index3& size = bits.region.size;
    const Region boxes = Region::whole({size[0], divideUp(size[1], 32), divideUp(size[2], depth)});
    const BufferPtr empty = device.flag();
    device.launchOverRows({program, "countEmptyBoxes", 4096}, bits.view(boxes), {}, bits.layout(),
                          static_cast<std::int32_t>(depth), empty);
    return device.read<std::int32_t>(empty, 1).front() > boxes.voxelCount() / 8;
}

/// Fills `out` and says so, if no voxel is further from the bits than the search looks.
bool searchNearby(Device& device, const DeviceVolume& bits, const Vector3& spacing, const DeviceVolume& out,
                  const Progress& progress) {
    if (spacing[0] == 0 || spacing[1] == 0) {
        return false;
    }
    const bool flat = spacing[2] == 0;
    const auto weight = [&](int axis) { return static_cast<float>(spacing[axis] * spacing[axis]); };
    const float certain = 127 * 127 * std::min({weight(0), weight(1), weight(flat ? 0 : 2)});
    const std::int64_t lanes = device.gpuSchedule() ? 4 : 16;
    const ProgramSource program = ProgramSource("distance_nearby.cl").define("LANES", lanes);
    if (isSparse(device, program, bits, flat)) {
        return false;
    }
    const DeviceVolume other = device.allocate(out.type, out.region);
    const DeviceVolume& first = flat ? other : out;
    const BufferPtr tooFar = device.flag();
    device.launchOverRows({program, "squaresAlongX", 64, lanes}, first, progress.part(0, 0.2), bits, weight(0));
    device.launchOverRows({program, "searchAlongY", 128, lanes}, flat ? out : other, progress.part(0.2, 0.6), first,
                          weight(1), std::int32_t{flat}, certain, tooFar);
    if (!flat) {
        device.launchOverRows({program, "searchAlongY", 128, lanes}, out.swappedYZ(), progress.part(0.6, 1),
                              other.swappedYZ(), weight(2), std::int32_t{1}, certain, tooFar);
    }
    return !device.isSet(tooFar);
}

/// A spacing of 0 bars that axis.
void distanceAtRightAngles(Device& device, const DeviceVolume& bits, const Vector3& spacing, const DeviceVolume& out,
                           const Progress& progress) {
    if (searchNearby(device, bits, spacing, out, progress.part(0, 0.3))) {
        return;
    }
    const bool flat = spacing[2] == 0;
    runEnvelope(device, flat ? "ROOT" : "SQUARED", bits, {spacing[0] * spacing[0], spacing[1] * spacing[1]}, out,
                progress.part(0.3, flat ? 1 : 0.65));
    if (!flat) {
        runEnvelope(device, "ROOT", std::nullopt, {0, spacing[2] * spacing[2]}, out.swappedYZ(),
                    progress.part(0.65, 1));
    }
}

}  // namespace

void distanceToBits(Device& device, const DeviceVolume& bits, const Geometry& geometry, const std::array<bool, 3>& axes,
                    const DeviceVolume& out, const Progress& progress) {
    const Vector3& spacing = geometry.spacing;
    if (!geometry.sheared()) {
        distanceAtRightAngles(device, bits,
                              {axes[0] ? spacing[0] : 0, axes[1] ? spacing[1] : 0, axes[2] ? spacing[2] : 0}, out,
                              progress);
        return;
    }
    const DeviceVolume planar = device.allocate(out.type, out.region);
    distanceAtRightAngles(device, bits, {spacing[0], spacing[1], 0}, planar, progress.part(0, 0.1));
    const Affine map = geometry.upright();
    const double cosine = std::abs(map.at(0, 1)) / spacing[1];
    const std::array shear{map.at(0, 0), map.at(0, 1), map.at(0, 2),          map.at(1, 1),
                           map.at(1, 2), map.at(2, 2), std::sqrt(1 - cosine), std::sqrt(1 + cosine)};
    device.launchOverRows({ProgramSource("distance_sheared.cl"), "shearedDistance", 32'768}, out, progress.part(0.1, 1),
                          planar, bits, device.reals(shear), std::int32_t{axes[2]});
}

bool tryBinaryBall(Device& device, const Vector3& radii, Extreme which, const Border& border, const DeviceVolume& in,
                   const DeviceVolume& out, const Progress& progress) {
    const Index3 reach = reachOf(radii);
    BallEquation ball = ballEquation(radii);
    // The equation is only exact in doubles, and a chord has to fit a byte.
    if (!device.hasFp64() || reach[2] > 254) {
        return false;
    }
    // A mirrored or repeated voxel is never nearer than the voxel itself, so those borders change nothing.
    const bool pads = border.mode == BorderMode::Constant || border.mode == BorderMode::Wrap;
    const DeviceVolume source = pads ? padded(device, in, out.region.grown(reach), border, progress.part(0, 0.05)) : in;
    const ValueRange range = findRange(device, source, std::nullopt, progress.part(0.05, 0.1));
    const double winner = which == Extreme::Minimum ? range.low : range.high;
    const double loser = which == Extreme::Minimum ? range.high : range.low;
    const std::optional<DeviceVolume> bits =
        range.empty() ? std::nullopt : twoValuedBits(device, source, winner, loser, progress.part(0.1, 0.15));
    if (!bits) {
        return false;
    }
    for (int axis = 0; axis < 3; ++axis) {
        ball.weights[axis] = reach[axis] == 0 ? 0 : ball.weights[axis];
    }
    const DeviceVolume chords = device.allocate(VoxelType::UInt8, source.region);
    runEnvelope(device, "CHORD", bits, {ball.weights[0], ball.weights[1], ball.weights[2], ball.limit}, chords,
                progress.part(0.15, 0.9));
    const ProgramSource program = ProgramSource("cover_chords.cl").define("VOXEL", unsignedOfSize(bytesOf(out.type)));
    device.launchOverRows({program, "coverChords", 16.0 * static_cast<double>(source.region.size[2])},
                          chords.view(out.region.slab(2, out.region.start[2])), progress.part(0.9, 1), chords.layout(),
                          out, voxelArgument(out.type, winner), voxelArgument(out.type, loser));
    return true;
}

}  // namespace voxlens
