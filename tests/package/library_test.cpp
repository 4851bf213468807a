#include <gmock/gmock.h>
#include <voxlens/compute.h>
#include <voxlens/io.h>

#include <algorithm>
#include <fstream>

#include "../io/scratch_folder.h"

namespace voxlens::compute {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Image rowOf(const std::vector<std::int16_t>& values) {
    Image image(VoxelType::Int16, {std::ssize(values), 1, 1});
    std::ranges::copy(values, image.voxels<std::int16_t>().begin());
    return image;
}

template <class T>
std::vector<T> valuesOf(const Image& image) {
    return {image.voxels<T>().begin(), image.voxels<T>().end()};
}

TEST(Library, StepsAndRecipes_TakeNamedImages) {
    Processor processor;
    const Image input = rowOf({0, 0, 5, 0});
    const RunOptions options{.images = {{"k", rowOf({1, 2, 3})}}};
    EXPECT_THAT(valuesOf<float>(processor.run(input, {"convolve:kernel=k,border=constant"}, options)),
                ElementsAre(0, 5, 10, 15));
    const std::string recipe = R"({"format": "voxlens-recipe", "version": 1, "steps": ["dilate"]})";
    EXPECT_THAT(valuesOf<std::int16_t>(processor.runRecipe(input, recipe)), ElementsAre(0, 5, 5, 5));
}

TEST(Library, AResult_KeepsItsGeometry_AndNeverSharesOrRemembersItsInput) {
    Processor processor;
    Image input = rowOf({3, -4, 7});
    input.spacing = {0.5, 1, 1};
    input.unit = "um";
    const Image same = processor.run(input, {});
    const Image flipped = processor.run(input, {"flip:axis=x"});
    input.voxels<std::int16_t>()[0] = -9;
    EXPECT_THAT(valuesOf<std::int16_t>(same), ElementsAre(3, -4, 7));
    EXPECT_EQ(std::tuple(flipped.unit, flipped.origin[0], flipped.direction[0]), std::tuple("um", 1.0, -1.0));
    EXPECT_THAT(valuesOf<std::int16_t>(processor.run(input, {"flip:axis=x"})), ElementsAre(7, -4, -9));
    const Statistics statistics = processor.statistics(input);
    EXPECT_EQ(std::tuple(statistics.min, statistics.maxAt[0], statistics.mean), std::tuple(-9.0, 2, -2.0));
}

TEST(Library, Images_CarryTheirContent_AndAreMeasuredInTheirPlace) {
    Processor processor;
    Image grey = rowOf({9, 7, 0, 0, 4});
    grey.unit = "um";
    grey.setPlaced(true);
    const Image mask = processor.run(grey, {"threshold:above=0", "flip"});
    EXPECT_EQ(std::pair(grey.content(), mask.content()), std::pair(Content::Undeclared, Content::Mask));
    const Table table = processor.measure(mask, grey);
    EXPECT_THAT(table["mean"], ElementsAre(4, 8));
    EXPECT_EQ(table.columns.at(2).unit, "um^2");
    EXPECT_THAT(processor.measure(mask, grey, Align::Index)["mean"], ElementsAre(9, 2));
    EXPECT_EQ(processor.statistics(grey, mask).min, 4);

    Image labels = grey;
    labels.setContent(Content::Labels);
    EXPECT_EQ(grey.content(), Content::Undeclared);
    EXPECT_THAT(valuesOf<std::int16_t>(processor.run(labels, {"bin"})), ElementsAre(7, 0));
    processor.run(labels, {"dilate"});
    EXPECT_THAT(processor.warnings(), ElementsAre(HasSubstr("perobject")));
}

TEST(Library, Files_KeepChannelsTimeAndContent) {
    const ScratchFolder folder;
    io::Scan scan{.channels = {{"DAPI", 0x0000ff}, {"GFP"}}, .timeStep = 2.5};
    for (std::int16_t frame = 0; frame < 6; ++frame) {
        scan.frames.push_back(rowOf({frame, -1}));
        scan.frames.back().setContent(Content::Labels);
    }
    EXPECT_THAT(io::write(scan, folder / "film.ome.tif"), ElementsAre());
    const io::Scan back = io::read(folder / "film.ome.tif");
    EXPECT_EQ(std::tuple(back.timeCount(), back.timeStep, back.channels.at(0).colour, back.frame().content()),
              std::tuple(3, 2.5, 0x0000ffU, Content::Labels));
    EXPECT_THAT(valuesOf<std::int16_t>(back.frame(1, 2)), ElementsAre(5, -1));
    EXPECT_EQ(io::read(folder / "film.ome.tif", {.channel = 1}).channels.at(0).name, "GFP");
    EXPECT_THAT([&] { io::write(scan, folder / "film.ome.tif"); }, ThrowsMessage<Error>(HasSubstr("exists")));
    std::ofstream(folder / "cut.dcm") << std::string(128, '\0') << "DICM";
    EXPECT_THAT([&] { io::read(folder / "cut.dcm"); }, ThrowsMessage<Error>(testing::Not(HasSubstr("voxlens-dicom"))));
}

TEST(Library, Mistakes_AreThrownAsItsOwnError) {
    Processor processor;
    Image input = rowOf({1, 2});
    EXPECT_THAT([] { Image(VoxelType::UInt8, {0, 1, 1}); }, ThrowsMessage<Error>(HasSubstr("0 x 1 x 1")));
    EXPECT_THAT([] { Processor("99"); }, ThrowsMessage<Error>(HasSubstr("no OpenCL device")));
    EXPECT_THAT([&] { input.voxels<float>(); }, ThrowsMessage<Error>(HasSubstr("int16")));
    EXPECT_THAT([&] { processor.run(input, {"erod"}); }, ThrowsMessage<Error>(HasSubstr("erod")));
    EXPECT_THAT([&] { processor.run(input, {"convolve:kernel=k"}); }, ThrowsMessage<Error>(HasSubstr("no image 'k'")));
    input.unit = "furlong";
    EXPECT_THAT([&] { processor.statistics(input); }, ThrowsMessage<Error>(HasSubstr("furlong")));
}

TEST(Library, WhatTheProgressListenerThrows_StopsTheWork) {
    Processor processor;
    const RunOptions options{.progress = [](double) { throw std::domain_error("enough"); }};
    EXPECT_THROW(processor.run(rowOf({1, 2}), {"erode"}, options), std::domain_error);
    EXPECT_THAT(valuesOf<std::int16_t>(processor.run(rowOf({1, 2}), {"erode"})), ElementsAre(1, 1));
}

}  // namespace
}  // namespace voxlens::compute
