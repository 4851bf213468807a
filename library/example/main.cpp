#include <voxlens/compute.h>

#include <iostream>

int main() try {
    using namespace voxlens::compute;
    Image image(VoxelType::UInt16, {64, 64, 64});
    image.spacing = {0.5, 0.5, 1};
    image.unit = "mm";
    image.voxels<std::uint16_t>()[(32 * 64 + 32) * 64 + 32] = 1000;

    Processor processor;
    const Image ball = processor.run(image, {"dilate:radius=2mm", "threshold:above=0"});
    const Statistics statistics = processor.statistics(ball);
    std::cout << "The ball has " << statistics.mean * statistics.count << " voxels on " << processor.deviceName()
              << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
