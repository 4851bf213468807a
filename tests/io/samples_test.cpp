#include "io/samples.h"

#include "io/image_hash.h"
#include "tests/io/test_images.h"

namespace voxlens {
namespace {

TEST(Samples, AreTheSameEveryTime) {
    for (const Sample& sample : samples()) {
        EXPECT_EQ(hashOf(readImage({sample.input}).image), hashOf(generateSample(sample.input)));
    }
    EXPECT_THAT(refusalOf([] { readImage({"sample:cell"}); }), ::testing::HasSubstr("use sample:cells"));
}

TEST(Samples, PhantomHoldsItsStatedBoneVolume) {
    const ImagePtr phantom = generateSample("sample:phantom");
    const auto bone =
        std::ranges::count_if(valuesOf(phantom->resident({})), [](double v) { return v > phantomBoneThreshold; });
    const Vector3 spacing = phantom->info().geometry.spacing;
    EXPECT_NEAR(static_cast<double>(bone) * spacing[0] * spacing[1] * spacing[2] / phantomBoneVolume(), 1, 0.01);
}

TEST(Samples, FoamHoldsItsStatedPorosity) {
    const std::vector<double> values = valuesOf(generateSample("sample:foam")->resident({}));
    const auto pores = std::ranges::count_if(values, [](double v) { return v < foamPoreThreshold; });
    EXPECT_NEAR(static_cast<double>(pores) / static_cast<double>(values.size()), foamPorosity(), 0.002);
}

}  // namespace
}  // namespace voxlens
