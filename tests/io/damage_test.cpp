#include "io/formats/zarr/zarr_codecs.h"
#include "io/storage/byte_sink.h"
#include "io/storage/byte_source.h"
#include "tests/io/fuzz/parse_sample.h"
#include "tests/io/test_images.h"

namespace voxlens {
namespace {

TEST(Damage, EveryTruncationIsRefusedByName) {
    const ScratchFolder folder;
    for (const std::string extension :
         {".npy", ".nii", ".nii.gz", ".tif", ".ome.tif", ".nrrd", ".mha", ".mrc", ".h5", ".png", ".jpg"}) {
        const bool flat = extension == ".png" || extension == ".jpg";
        writeImage(*randomImage({.size = {16, 12, flat ? 1 : 4}}), folder / ("whole" + extension));
        const std::filesystem::path cut = folder / ("cut" + extension);
        std::filesystem::copy(folder / ("whole" + extension), cut);
        for (auto length = static_cast<std::int64_t>(std::filesystem::file_size(cut)) - 1; length >= 0; length -= 7) {
            std::filesystem::resize_file(cut, length);
            ASSERT_TRUE(refusalOf([&] { readImage({cut}); }).starts_with(cut.string()))
                << extension << " at " << length;
        }
    }
}

TEST(Damage, AChangedByteInCompressedVoxelsIsNoticed) {
    const ScratchFolder folder;
    for (const std::string name : {"a.nii.gz", "a.png"}) {
        writeImage(*randomImage({.size = {64, 64, 1}}), folder / name);
        std::string bytes = bytesOfFile(folder / name)->all();
        bytes[bytes.size() - 100] ^= 1;
        writeWholeFile(folder / name, bytes);
        EXPECT_THAT(refusalOf([&] { readImage({folder / name}); }), ::testing::HasSubstr("corrupt"));
    }
}

TEST(Damage, AChangedByteUnderZarrsChecksumIsNoticed) {
    const std::string checksum = "\x83\x92\x06\xe3";  // CRC-32C's check value.
    EXPECT_EQ(decodeZarrChunk("123456789" + checksum, {ZarrCodec::Crc32c}, 9), "123456789");
    EXPECT_THROW(decodeZarrChunk("123456780" + checksum, {ZarrCodec::Crc32c}, 9), Error);
}

TEST(Damage, AHeaderThatClaimsTooMuchIsRefusedBeforeAllocating) {
    const ScratchFolder folder;
    const auto refusalFor = [&](const std::string& sizes, const std::string& encoding) {
        writeWholeFile(folder / "a.nrrd",
                       "NRRD0004\ntype: short\ndimension: 4\nsizes: " + sizes + "\nencoding: " + encoding + "\n\nabcd");
        return refusalOf([&] { readImage({folder / "a.nrrd"}); });
    };
    using ::testing::HasSubstr;
    EXPECT_THAT(refusalFor("9000 9000 9000 1", "raw"), HasSubstr("ends after 4 of the 1458000000000 bytes"));
    EXPECT_THAT(refusalFor("9000 9000 9000 1", "gzip"), HasSubstr("more than the file can hold"));
    EXPECT_THAT(refusalFor("16777217 1 1 1", "raw"), HasSubstr("1 to 16777216"));
    EXPECT_THAT(refusalFor("16777216 16777216 16777216 1", "raw"), HasSubstr("2^46"));
    EXPECT_THAT(refusalFor("1 1 1 262145", "raw"), HasSubstr("limit is 262144"));
}

TEST(Damage, UnusableGeometryIsRepairedWithAWarning) {
    const ScratchFolder folder;
    writeWholeFile(
        folder / "a.mha",
        "NDims = 2\nDimSize = 2 2\nElementSpacing = 0 -2\nElementType = MET_UCHAR\nElementDataFile = LOCAL\nabcd");
    const OpenedImage opened = readImage({folder / "a.mha"});
    EXPECT_EQ(opened.image->info().geometry.positionOf({1, 1, 0}), (Vector3{1, -2, 0}));
    EXPECT_EQ(opened.image->info().geometry.spacing, (Vector3{1, 2, 1}));
    EXPECT_EQ(opened.warnings.size(), 1U);
}

TEST(Damage, ChangedHeaderBytesGiveAnImageOrARefusal) {
    const ScratchFolder folder;
    std::mt19937 random(1);
    for (const std::string name : {"a.npy", "a.nii", "a.tif", "a.ome.tif", "a.nrrd", "a.mha", "a.mrc"}) {
        writeImage(*randomImage({.size = {4, 3, 2}, .geometry = obliqueGeometry}), folder / name);
        const std::string whole = bytesOfFile(folder / name)->all();
        int refusals = 0;
        for (int round = 0; round < 300; ++round) {
            std::string sample = whole;
            for (int change = 0; change < 4; ++change) {
                sample[random() % sample.size()] = static_cast<char>(random());
            }
            sample.insert(0, name + '\n');
            refusals += static_cast<int>(!refusalOf([&] { parseSample(sample, folder.path()); }).empty());
        }
        EXPECT_GT(refusals, 0) << name;
    }
}

}  // namespace
}  // namespace voxlens
