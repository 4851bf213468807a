#include <clocale>
#include <thread>

#include "io/formats/tiff/tiff_dialects.h"
#include "io/image_hash.h"
#include "tests/io/test_images.h"

namespace voxlens {
namespace {

constexpr std::array volumeExtensions{".npy",  ".nii", ".nii.gz", ".tif", ".ome.tif", ".nrrd",
                                      ".nhdr", ".mha", ".mhd",    ".h5",  ".zarr"};

void expectRoundTrip(const ImageInfo& info, const std::string& extension, std::int64_t blockBytes = 1 << 20) {
    const ScratchFolder folder;
    const ImagePtr image = randomImage(info);
    const Provenance provenance{"0.1.0", R"({"steps":["a \"quoted\" <b> & c:=\\ \n"]})", hashOf(image)};
    writeImage(*image, folder / ("a" + extension), {.provenance = provenance, .blockBytes = blockBytes});
    const OpenedImage opened = readImage({folder / ("a" + extension)});
    const ImageInfo& got = opened.image->info();
    EXPECT_TRUE(sameVoxels(*opened.image, *image, info.region()) && got.type == info.type) << extension;
    EXPECT_TRUE(got.geometry == info.geometry && got.colours == info.colours && got.content == info.content)
        << extension;
    EXPECT_TRUE(opened.provenance == provenance && opened.warnings.empty()) << extension;
}

TEST(RoundTrip, KeepsEveryVoxelType) {
    for (const char* extension : volumeExtensions) {
        for (const VoxelType type : allVoxelTypes) {
            expectRoundTrip({.size = {7, 6, 5}, .type = type, .geometry = obliqueGeometry}, extension);
        }
    }
}

TEST(RoundTrip, KeepsChannelsAndTimePoints_WhateverTheBlockSize) {
    for (const char* extension : volumeExtensions) {
        for (const std::int64_t blockBytes : {30, 500, 1 << 20}) {
            expectRoundTrip({{37, 6, 5}, 2, 3, VoxelType::Int16, obliqueGeometry}, extension, blockBytes);
        }
        expectRoundTrip({{7, 6, 1}, 1, 3}, extension);
    }
}

TEST(RoundTrip, KeepsColoursLabelsAndTheLackOfAUnit) {
    for (const char* extension : volumeExtensions) {
        expectRoundTrip({.size = {7, 6, 1}, .channels = 4, .colours = ColourModel::Rgba}, extension);
        expectRoundTrip({.size = {7, 6, 2}, .type = VoxelType::UInt32, .content = Content::Labels}, extension);
        expectRoundTrip({.size = {1, 1, 1}, .geometry = {.spacing = {1, 2, 3}}}, extension);
    }
    expectRoundTrip({{7, 6, 1}, 2, 1, VoxelType::UInt16, obliqueGeometry, ColourModel::GreyAlpha}, ".png", 30);
    expectRoundTrip({{7, 6, 5}, 1, 2, VoxelType::Float32, obliqueGeometry}, ".mrc");
}

TEST(RoundTrip, IsTheSameWithADecimalComma) {
    struct DecimalComma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };
    const std::locale before = std::locale::global({std::locale(), new DecimalComma});
    std::setlocale(LC_ALL, "de_DE.UTF-8");  // For the C library too, where that locale is installed.
    for (const char* extension : volumeExtensions) {
        expectRoundTrip({.size = {1200, 2, 2}, .geometry = obliqueGeometry}, extension);
    }
    std::locale::global(before);
}

TEST(ImageOnDisk, GivesAnyRegion_OnAnyThread) {
    const ImagePtr image = randomImage({{1100, 9, 40}, 2, 1, VoxelType::UInt16});
    for (const std::string extension : volumeExtensions) {
        const ScratchFolder folder;
        writeImage(*image, folder / ("a" + extension));
        const OpenedImage opened = readImage({folder / ("a" + extension)}, {.residentBytes = 1});
        EXPECT_EQ(opened.onDisk, extension != ".nii.gz") << extension;
        const auto check = [&](const Region& region) {
            EXPECT_TRUE(sameVoxels(*opened.image, *image, region)) << extension;
        };
        const std::jthread other(check, Region{{120, 2, 30}, {20, 5, 7}});
        check({{1099, 0, 0}, {1, 9, 40}});
        check({{0, 4, 0}, {1100, 1, 40}});
        check({{0, 0, 39}, {1100, 9, 1}});
    }
}

TEST(OmeZarr, OffersItsReducedLevelsInTheSamePlace) {
    const ScratchFolder folder;
    writeImage(*randomImage({.size = {600, 300, 2}, .geometry = obliqueGeometry}), folder / "a.zarr");
    const std::vector<ImagePtr> levels = readImage({folder / "a.zarr"}, {.residentBytes = 1}).image->reducedLevels();
    ASSERT_EQ(levels.size(), 2U);
    EXPECT_EQ(levels[0]->info().size, (Index3{300, 300, 2}));
    EXPECT_EQ(levels[1]->info().geometry.spacing, (Vector3{2, 1.5, 2}));
    EXPECT_EQ(levels[1]->info().geometry.origin, obliqueGeometry.positionOf({1.5, 0.5, 0}));
}

TEST(Tiff, BecomesBigTiffPastFourGibibytes) {
    const ScratchFolder folder;
    const ImageInfo info{.size = {2048, 2048, 1025}};
    const std::string header = tiffDirectories(info, 1, imageJDescription(info, 1, ""));
    const auto file = createFile(folder / "a.tif");
    file->writeText(0, header);
    file->writeText(std::ssize(header) + byteCountOf(info) - 1, "*");  // The rest is a hole.
    file->finish();
    EXPECT_EQ(header[2], 43);
    const ImagePtr image = readImage({folder / "a.tif"}, {.residentBytes = 1}).image;
    EXPECT_EQ(image->read({}, {{2047, 2047, 1024}, {1, 1, 1}}).at(0), '*');
}

TEST(Hash, DependsOnVoxelsAndShape_NotOnHowTheyAreRead) {
    const ScratchFolder folder;
    const ImagePtr image = randomImage({{7, 6, 5}, 2});
    writeImage(*image, folder / "a.npy");
    EXPECT_EQ(hashOf(readImage({folder / "a.npy"}, {.residentBytes = 1}).image, {}, {.blockBytes = 20}), hashOf(image));
    const auto hash = [](const Index3& size, const std::vector<double>& values) {
        return hashOf(makeImage(Volume::of(VoxelType::UInt8, size, values)));
    };
    EXPECT_NE(hash({2, 2, 1}, {1, 2, 3, 4}), hash({2, 2, 1}, {3, 4, 1, 2}));
    EXPECT_NE(hash({2, 2, 1}, {1, 2, 3, 4}), hash({2, 1, 2}, {1, 2, 3, 4}));
}

}  // namespace
}  // namespace voxlens
