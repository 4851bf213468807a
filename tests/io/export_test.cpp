#include "io/image_hash.h"
#include "io/storage/byte_sink.h"
#include "io/storage/byte_source.h"
#include "io/storage/note.h"
#include "tests/io/test_images.h"

namespace voxlens {
namespace {

std::vector<std::string> namesIn(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

TEST(Export, ACancelLeavesOnlyTheEarlierOutput) {
    const ImagePtr earlier = randomImage({.size = {9, 8, 7}});
    const Progress cancelling([](double fraction) { return fraction < 0.5 ? void() : throw Cancelled(); });
    for (const std::string name : {"a.nii.gz", "a.mhd", "a.tif", "a.h5", "a.zarr", "a##.png"}) {
        const ScratchFolder folder;
        writeImage(*earlier, folder / name);
        const std::vector<std::string> before = namesIn(folder.path());
        EXPECT_THROW(writeImage(*randomImage({.size = {300, 8, 9}}), folder / name, {.overwrite = true}, cancelling),
                     Cancelled);
        EXPECT_EQ(namesIn(folder.path()), before);
        EXPECT_EQ(hashOf(readImage({name == "a##.png" ? folder.path() : folder / name}).image), hashOf(earlier));
    }
}

TEST(Export, ReplacesNoCompanionFileUnasked) {
    const ScratchFolder folder;
    writeWholeFile(folder / "a.raw", "somebody's scan");
    EXPECT_THROW(writeImage(*randomImage({}), folder / "a.mhd", {.overwrite = true}), Error);
    EXPECT_EQ(namesIn(folder.path()), std::vector<std::string>{"a.raw"});
    EXPECT_THROW(writeImage(*randomImage({}), folder / "b\nDimSize = 9.mhd"), Error);
}

TEST(Export, TakesAnotherTypeOnlyWhereItHoldsEveryValue) {
    const ScratchFolder folder;
    const auto written = [&](VoxelType type, const std::vector<double>& values, const std::string& name) {
        writeImage(*makeImage(Volume::of(type, {2, 1, 1}, values)), folder / name, {.overwrite = true});
        return readImage({folder / name}).image->resident({});
    };
    EXPECT_EQ(written(VoxelType::UInt32, {0, 300}, "a.png").type(), VoxelType::UInt16);
    EXPECT_EQ(valuesOf(written(VoxelType::Int32, {-70000, 5}, "a.mrc")), (std::vector{-70000.0, 5.0}));
    EXPECT_THROW(written(VoxelType::Float32, {0, 0.5}, "a.png"), ValuesDoNotFit);
    EXPECT_THROW(written(VoxelType::Float32, {0, NAN}, "a.png"), ValuesDoNotFit);
    EXPECT_THROW(written(VoxelType::UInt16, {0, 256}, "a.jpg"), ValuesDoNotFit);
    EXPECT_THROW(written(VoxelType::UInt32, {0, 0x1p24 + 1}, "a.mrc"), ValuesDoNotFit);
}

TEST(Note, OfFormat1IsStillRead) {
    const std::string text = bytesOfFile(IO_TEST_FOLDER "/fixtures/note-format-1.json")->all();
    const Note note = parseNote(text);
    EXPECT_TRUE(note.geometry == obliqueGeometry && note.content == Content::Mask);
    const Provenance provenance = note.provenance.value_or(Provenance{});
    EXPECT_THAT(provenance.recipe, ::testing::HasSubstr(R"("op":"erode")"));
    EXPECT_EQ(provenance.inputHash, hashOf(makeImage(Volume::of(VoxelType::UInt8, note.size, std::vector{1.0, 0.0}))));
    EXPECT_EQ(formatNote(note) + "\n", text);
}

TEST(Note, KeepsTheAcquisitionAndTheNamesOfLabels) {
    const std::string text = bytesOfFile(IO_TEST_FOLDER "/fixtures/note-format-1-details.json")->all();
    const Note note = parseNote(text);
    EXPECT_TRUE(note.acquisition == (Acquisition{2.5, {{"DAPI", 0xff}, {}}}));
    EXPECT_EQ(note.meaning.labelNames->at(17), "Left hippocampus");
    EXPECT_EQ(formatNote(note) + "\n", text);
}

TEST(Note, OfALaterFormatOrAReplacedFileIsIgnoredWithAWarning) {
    EXPECT_THAT(refusalOf([] { parseNote(R"({"voxlens":{"format":2}})"); }), ::testing::HasSubstr("later version"));
    const ScratchFolder folder;
    writeImage(*randomImage({.size = {4, 4, 4}, .geometry = obliqueGeometry}), folder / "a.npy");
    reopenFile(folder / "a.npy")->writeText(130, "new voxels");
    const OpenedImage opened = readImage({folder / "a.npy"});
    EXPECT_TRUE(opened.image->info().geometry == Geometry{} && opened.warnings.size() == 1);
    writeImage(*opened.image, folder / "a.npy", {.overwrite = true});
    EXPECT_EQ(namesIn(folder.path()), std::vector<std::string>{"a.npy"});
}

}  // namespace
}  // namespace voxlens
