#include "compute/algorithms/bits.h"

namespace voxlens {
namespace {

DeviceVolume packBits(Device& device, const DeviceVolume& volume, double match, std::optional<double> other,
                      bool inverted, const BufferPtr& thirdValue, const Progress& progress) {
    DeviceVolume words =
        device.allocate(VoxelType::UInt32, volume.region.slab(0, 0, divideUp(volume.region.size[0], 32)));
    const ProgramSource program =
        ProgramSource("pack_bits.cl").defineVoxel(volume.type).define("CHECKS", other.has_value());
    device.launchOverRows({program, "packBits", 512}, words, progress, volume, voxelArgument(volume.type, match),
                          voxelArgument(volume.type, other.value_or(0)), std::int32_t{inverted}, thirdValue);
    return words;
}

}  // namespace

DeviceVolume zeroBits(Device& device, const DeviceVolume& volume, bool inverted, const Progress& progress) {
    return packBits(device, volume, 0, std::nullopt, inverted, volume.buffer, progress);
}

std::optional<DeviceVolume> twoValuedBits(Device& device, const DeviceVolume& volume, double match, double other,
                                          const Progress& progress) {
    const BufferPtr thirdValue = device.flag();
    const DeviceVolume words = packBits(device, volume, match, other, false, thirdValue, progress);
    return device.isSet(thirdValue) ? std::nullopt : std::optional(words);
}

}  // namespace voxlens
