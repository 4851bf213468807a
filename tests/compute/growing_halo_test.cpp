#include "tests/compute/kernel_test.h"

namespace voxlens {
namespace {

/// An image that is not in memory, and counts how often it is read.
class ReadCountingImage final : public ImageSource {
public:
    explicit ReadCountingImage(Volume voxels) : ImageSource({.size = voxels.size()}), voxels_(std::move(voxels)) {}

    Volume read(Frame /*frame*/, const Region& region, const Progress& /*progress*/) const override {
        ++reads;
        return voxels_.cropped(region);
    }

    mutable int reads = 0;

private:
    Volume voxels_;
};

TEST(GrowingHalo, RerunsEarlierStepsOnce_RatherThanAtEveryNotch) {
    Volume voxels(VoxelType::UInt8, {16, 16, 48});
    std::ranges::generate(voxels.values<std::uint8_t>(), [count = 0]() mutable { return ++count * 37 % 251; });
    const auto image = std::make_shared<ReadCountingImage>(voxels);
    const Region slice = image->info().region().slab(2, 24);
    Engine engine(testOptions());
    Engine fresh(testOptions());
    for (int radius = 1; radius <= 6; ++radius) {
        const std::vector<std::string> steps{"dilate", "erode:radius=" + std::to_string(radius)};
        EXPECT_TRUE(sameVoxels(engine.compute(pipelineOf(image, steps), {}, slice),
                               fresh.compute(pipelineOf(makeImage(voxels), steps), {}, slice)))
            << radius;
    }
    EXPECT_EQ(image->reads, 2);
}

}  // namespace
}  // namespace voxlens
