#include "workflow/batch.h"

#include "tests/io/test_images.h"

namespace voxlens {
namespace {

TEST(Batch, NamesOutputsAfterInputs_NeverReusesAName_AndGoesOnAfterAFailure) {
    const ScratchFolder folder;
    for (const char* name : {"x/a.nii.gz", "y/a.nii.gz", "c.tif"}) {
        std::filesystem::create_directories((folder / name).parent_path());
        writeImage(*randomImage({.size = {3, 2, 1}}), folder / name);
    }
    const auto outcomes = [&](const std::string& suffix) {
        const Source source{
            {folder / "x/a.nii.gz", folder / "y/a.nii.gz", folder / "c.tif", "gone.png", "sample:cells"}};
        std::vector<std::string> names;
        runBatch(
            []() -> Engine& { throw std::logic_error("a conversion needs no device"); },
            {source, {}, folder.path(), suffix},
            [&](const BatchItem& item) { names.push_back(item.failure ? "failed" : item.output.filename().string()); });
        return names;
    };
    EXPECT_THAT(outcomes(""), testing::ElementsAre("a.nii.gz", "failed", "failed", "failed", "sample-cells.tif"));
    EXPECT_THAT(outcomes(resultSuffix),
                testing::ElementsAre("a-result.nii.gz", "failed", "c-result.tif", "failed", "sample-cells-result.tif"));
}

}  // namespace
}  // namespace voxlens
