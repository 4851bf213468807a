#include "io/formats/tiff/tiff_dialects.h"
#include "tests/io/test_images.h"

namespace voxlens {
namespace {

using ::testing::HasSubstr;

ImagePtr openedOnDisk(const std::filesystem::path& path) {
    return readImage({path}, {.residentBytes = 1}).image;
}

std::string refusalOfReading(const ImagePtr& image) {
    return refusalOf([&] { image->read({}, image->info().region()); });
}

TEST(VanishingInput, AFileThatShrankIsNamed) {
    for (const std::string name :
         {"a.npy", "a.nii", "a.tif", "a.ome.tif", "a.nrrd", "a.nhdr", "a.mha", "a.mhd", "a.mrc", "a.h5"}) {
        const ScratchFolder folder;
        writeImage(*randomImage({.size = {90, 90, 9}}), folder / name);
        const ImagePtr image = openedOnDisk(folder / name);
        const std::string voxels = std::filesystem::exists(folder / "a.raw") ? "a.raw" : name;
        std::filesystem::resize_file(folder / voxels, 20'000);
        EXPECT_THAT(refusalOfReading(image), ::testing::AllOf(HasSubstr(voxels), HasSubstr("the file ends early")));
    }
}

TEST(VanishingInput, ADeletedSliceIsNamed) {
    const ScratchFolder folder;
    writeImage(*randomImage({.size = {9, 9, 3}}), folder / "s##.png");
    const ImagePtr image = openedOnDisk(folder.path());
    std::filesystem::remove(folder / "s01.png");
    EXPECT_THAT(refusalOfReading(image), HasSubstr("s01.png: cannot open the file"));
}

TEST(VanishingInput, AMovedZarrStoreDoesNotReadAsItsFillValue) {
    const ScratchFolder folder;
    writeImage(*randomImage({.size = {9, 9, 9}}), folder / "a.zarr");
    const ImagePtr array = openedOnDisk(folder / "a.zarr/0");
    std::filesystem::rename(folder / "a.zarr", folder / "b.zarr");
    EXPECT_THAT(refusalOfReading(array), HasSubstr("moved or deleted"));
}

TEST(VanishingInput, ALostTiffDirectoryNeverGivesAnotherPage) {
    const ScratchFolder folder;
    const ImageInfo info{.size = {8, 8, 2}};
    writeImage(*randomImage(info), folder / "a.tif");
    TiffFile file(bytesOfFile(folder / "a.tif"));
    std::vector<TiffPage> pages = file.pages();
    pages[1].pixels.reset();  // Through libtiff, as a compressed page is read.
    file.tagsOf(pages[0]);
    reopenFile(folder / "a.tif")->writeText(static_cast<std::int64_t>(pages[1].directory), "\xff\xff");
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_THAT(refusalOf([&] { file.read(pages[1], 0, info.region()); }), HasSubstr("cut short or corrupt"));
    }
}

}  // namespace
}  // namespace voxlens
