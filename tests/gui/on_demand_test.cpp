#include <QFile>
#include <QThread>
#include <memory>
#include <stdexcept>

#include "gui/results/sampling.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {

TEST_F(Window, VolumeLargerThanTheBudget_StaysOnDisk_YetIsPreviewedAndExportedExactly) {
    const QString path = write("large.npy", {.size = {256, 256, 160}},
                               [](const Index3& at, Frame) { return (at[0] * 3 + at[1] * 5 + at[2] * 7) % 251; });
    window().hide();
    WindowDriver tight(file("tight"), {1366, 768}, {.memoryBytes = 16 << 20});
    tight.open(path);
    tight.addStep("erode");
    tight.settle();
    EXPECT_TRUE(tight.document().image()->resident({}).empty());
    const Pipeline pipeline(readImage({pathOf(path)}).image, {Step("erode")});
    const Volume expected = Engine().compute(pipeline, {}, pipeline.info().region());
    for (int plane = 0; plane < planeCount; ++plane) {
        const Tile& tile = *tight.results().preview().slice(plane).result;
        EXPECT_TRUE(sameVoxels(tile.planes.front(), expected.cropped(tile.region)));
    }
    click("Export");
    answerFileDialog(file("result.npy"));
    tight.settle();
    EXPECT_TRUE(sameVoxels(voxelsOf(file("result.npy")), expected));
}

TEST_F(Window, ZoomedOut_AStoreShowsItsOwnPyramid_UntilAStepNeedsSingleVoxels) {
    const auto stripes = [](const Index3& at, Frame /*frame*/) { return 100.0 * static_cast<double>(at[0] % 2); };
    const QString path = write("wide.zarr", {.size = {4099, 2051, 1}}, stripes);
    WindowDriver tight(file("tight"), {1366, 768}, {.memoryBytes = 16 << 20});
    tight.open(path);
    const auto tile = [&] { return *tight.results().preview().slice(0).result; };
    ASSERT_GT(tile().stride[0], 1);
    EXPECT_TRUE(tile().averaged);
    EXPECT_EQ(tile().valueAt(0, {2000, 2050, 0}), 50);
    EXPECT_EQ(tile().planes.front().size()[0], 4098 / tile().stride[0] + 1);
    tight.addStep("dilate");
    tight.settle();
    EXPECT_FALSE(tile().averaged);
    EXPECT_EQ(tile().valueAt(0, {2000, 2050, 0}), 100);
    EXPECT_EQ(tight.results().preview().slice(0).before->valueAt(0, {2000, 2050, 0}), 0);
}

TEST_F(Window, Sampling_GivesEveryNthVoxel_HoweverItDividesTheWork) {
    const auto value = [](const Index3& at, Frame /*frame*/) { return 1.0 * (at[0] + 50 * at[1] + 2000 * at[2]); };
    const ImageInfo info{.size = {45, 38, 29}, .type = VoxelType::UInt16};
    const Region region{{2, 3, 1}, {41, 33, 27}};
    Engine engine;
    for (const char* name : {"a.npy", "a.zarr"}) {
        const ImagePtr image = readImage({pathOf(write(name, info, value))}, {.residentBytes = 1}).image;
        for (const Pipeline& pipeline : {Pipeline(image, {}), Pipeline(image, {Step::parse("erode:radius=0")})}) {
            for (const auto& [stride, limit] :
                 {std::pair<Index3, int>{{1, 1, 1}, 3000}, {{2, 3, 5}, 500}, {{4, 4, 1}, 1 << 20}}) {
                const Volume sampled = fetch(engine, Sampler{pipeline, limit}.sample(region, stride), {}, {});
                ASSERT_EQ(sampled.size(), (Index3{40 / stride[0] + 1, 32 / stride[1] + 1, 26 / stride[2] + 1}));
                for (const Region& voxel : tilesOf(Region::whole(sampled.size()), {1, 1, 1})) {
                    const auto [x, y, z] = voxel.start;
                    ASSERT_EQ(sampled.at(voxel.start),
                              value({2 + x * stride[0], 3 + y * stride[1], 1 + z * stride[2]}, {}));
                }
            }
        }
    }
}

TEST_F(Window, AnInputThatIsCutShortWhileOpen_IsNamed_AndTheStepsStay) {
    const QString path = write("large.npy", {.size = {256, 256, 128}}, [](const Index3& at, Frame) { return at[2]; });
    WindowDriver tight(file("tight"), {1366, 768}, {.memoryBytes = 16 << 20});
    tight.open(path);
    QString said;
    const QObject scope;
    QObject::connect(&tight.window().session(), &Session::noticed, &scope,
                     [&](const Notice& notice) { said = notice.text; });
    ASSERT_TRUE(QFile::resize(path, 4096));
    tight.addStep("erode");
    tight.settle();
    EXPECT_THAT(said, Mentions("large.npy: the file ends early"));
    EXPECT_EQ(tight.document().steps().size(), 1);
}

TEST_F(Window, AnInputThatFailsSlowly_LeavesNothingUpdating) {
    struct LostShare final : ImageSource {
        LostShare() : ImageSource({.size = {64, 48, 1}}) {}

        Volume read(Frame /*frame*/, const Region& /*region*/, const Progress& /*progress*/) const override {
            QThread::msleep(500);  // The statistics are due by then, and wait for the slices.
            throw std::runtime_error("the share is gone");
        }
    };
    window().session().add({"lost", {{{"lost"}}, std::make_shared<LostShare>(), {}}});
    settle();
    addStep("erode");
    settle();
    EXPECT_THAT(notices(), Mentions("the share is gone"));
    EXPECT_EQ(textOf("Statistics scope"), "Out of date");
}

}  // namespace voxlens::gui
