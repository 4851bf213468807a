#include <QApplication>
#include <QClipboard>
#include <QListWidget>
#include <QTableView>

#include "gui/charts/chart_view.h"
#include "gui/document/layer_images.h"
#include "gui/session/recovery.h"
#include "gui/views/volume_view.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

class Layered : public Window {
protected:
    /// Label 3 left of x = 20 and label 700 right of it, below y = 10, on the ramp's pixels.
    QString writeAtlas() const {
        writeText("atlas.txt", "3 +Left 10 200 30 0\n700 Right, far 0 0 255 0\n");
        return write("atlas.npy", {.size = {64, 48, 1}, .type = VoxelType::UInt16}, [](const Index3& at, Frame) {
            return at[1] < 10 ? 0 : at[0] < 20 ? 3 : 700;
        });
    }

    void dropAsLayer(const QString& path) {
        drop({path}, nullptr, "As a Layer");
        settle();
    }
};

TEST_F(Layered, AnAtlas_ShowsItsNamesAndColours_AndMeasuresTheImageUnderIt) {
    open(writeRamp());
    dropAsLayer(writeAtlas());
    ASSERT_EQ(window().session().documents().size(), 1);
    dragSlider("Layer opacity", 100);
    EXPECT_EQ(colourAt({8, 30, 0}), QColor(10, 200, 30));
    moveTo(sliceView(), pointOf({30, 20, 0}));
    EXPECT_EQ(textOf("Value under the pointer").simplified(), "(30, 20) 70 atlas: 700 Right, far");

    click("Tabulate the layer");
    settle();
    EXPECT_THAT((*results().wholeFrame().objects())["mean"], testing::ElementsAre(66.5, 98.5));
    click(sliceView(), pointOf({30, 20, 0}));
    EXPECT_EQ(find<QTableView>("Objects")->currentIndex().siblingAtColumn(0).data().toString(), "700  Right, far");
    giveFile("Export the objects as CSV", file("atlas.csv"));
    EXPECT_THAT(readText(file("atlas.csv")),
                testing::AllOf(Mentions(",66.5,,'+Left\n"), Mentions(",98.5,,\"Right, far\"\n")));

    click("Restrict the statistics to the layer");
    settle();
    EXPECT_EQ(textOf("Count"), "2,432");
    choose("Layer look", "Outlines");
    EXPECT_EQ(colourAt({19, 30, 0}), QColor(10, 200, 30));
    EXPECT_EQ(colourAt({8, 30, 0}).saturation(), 0);
}

TEST_F(Layered, AnImage_IsLinedUpInSpace_AndCanStandBeside) {
    open(writeBall());
    const Geometry coarse{.spacing = {1, 1, 1}, .unit = Unit::Millimetre, .oriented = true};
    dropAsLayer(write("pet.nii", {.size = {21, 17, 24}, .type = VoxelType::Float32, .geometry = coarse},
                      [](const Index3& at, Frame) { return 10.0 * at[0]; }));
    moveTo(sliceView(), pointOf({5, 4, 12}));
    EXPECT_THAT(textOf("Value under the pointer").simplified(),
                testing::AllOf(Mentions("(5, 4, 12) L2.5 P2 S12 mm"), Mentions("pet: 25")));
    type("Layer's lowest level", "100");
    choose("Layer blending", "Above");
    EXPECT_EQ(colourAt({5, 4, 12}).saturation(), 0);
    EXPECT_GT(colourAt({30, 4, 12}).saturation(), 0);

    click("Show the layer beside");
    turnWheel(sliceView(), {40, 40}, 2, Qt::ControlModifier);
    settle();
    auto* twin = find<SliceView>("Beside view 1");
    EXPECT_LE((twin->mapping().centreOf({20, 16, 12}) - pointOf({20, 16, 12})).manhattanLength(), 1);
    EXPECT_EQ(colourAt({24, 12, 12}).saturation(), 0);
    EXPECT_GT(twin->grab().toImage().pixelColor(pointOf({24, 12, 12}).toPoint()).saturation(), 0);

    addStep("arithmetic");
    choose("Step 1 with", "pet.nii");
    settle();
    EXPECT_THAT(stepsText(), Mentions("with=" + file("pet.nii")));
}

TEST_F(Layered, TheResultsNames_LastOnlyWhileItsLabelsKeepTheirNumbers) {
    open(writeAtlas());
    document().replaceImage(document().source(), declaredAs(document().image(), Content::Labels), {}, "Test");
    drop({file("atlas.txt")});
    settle();
    for (const auto& [step, named] : {std::pair{"flip", true}, {"removeobjects", true}, {"label", false}}) {
        document().addStep(Step(step));
        EXPECT_EQ(document().tabulated() && document().tabulated()->names(), named) << step;
    }
}

TEST_F(Layered, Rulers_WaitForTheirOwnGrid) {
    open(writeRamp());
    setSteps({Step::parse("crop:x=10")});
    pressKeys(Qt::Key_R);
    drag(sliceView(), pointOf({2, 2, 0}), pointOf({32, 42, 0}));
    click("Input");
    EXPECT_THAT(document().view().rulers, testing::IsEmpty());
    click("Show the final result");
    EXPECT_THAT(document().view().rulers, testing::SizeIs(1));
}

TEST_F(Layered, OneThatCannotBeLinedUp_IsRefused) {
    open(writeRamp());
    dropAsLayer(writeBall());
    EXPECT_THAT(notices(), Mentions("40 x 32 x 24"));
    EXPECT_EQ(document().layers().size(), 2);
}

TEST_F(Layered, AStage_FollowsItsStep_AndShowsIn3D_WithTheTablesColours) {
    open(writeBall());
    setSteps({Step::parse("threshold:above=500"), Step::parse("gaussian:from=input")});
    addLayer(document(), {1}, std::make_shared<const LabelTable>(LabelTable{{{1, "ball"}}, {{1, 0x102030}}}));
    settle();
    const auto drawn = [](DisplayVolume::Part part) {
        return find<VolumeView>("3D view")->shownScene().volumes.at(part);
    };
    ASSERT_TRUE(drawn(DisplayVolume::Objects));
    EXPECT_EQ(static_cast<std::uint32_t>(drawn(DisplayVolume::Objects)->codes.at({22, 18, 14})), 0xff302010);
    choose("Layer look", "Outlines");
    settle();
    EXPECT_TRUE(drawn(DisplayVolume::Shells) && !drawn(DisplayVolume::Objects));
    click("Step 1 remove");
    settle();
    EXPECT_FALSE(drawn(DisplayVolume::Shells));
    pressKeys(QKeySequence::Undo);
    settle();
    EXPECT_TRUE(drawn(DisplayVolume::Shells));
}

TEST_F(Layered, ASeries_Plays_AndPlotsTheCrosshairOrTheRegion) {
    open(write("series.npy", {.size = {20, 20, 3}, .times = 4},
               [](const Index3& at, Frame frame) { return at[0] + 10.0 * frame.time; }));
    click("Plot the time course");
    document().jumpTo({7, 3, 1});
    settle();
    EXPECT_THAT(find<ChartView>("Time course")->chart().series.at(0).y, testing::ElementsAre(7, 17, 27, 37));
    pressKeys(Qt::Key_B);
    drag(sliceView(), pointOf({2, 2, 1}), pointOf({5, 9, 1}));
    settle();
    EXPECT_THAT(find<ChartView>("Time course")->chart().series.at(0).y, testing::ElementsAre(3.5, 13.5, 23.5, 33.5));
    click("Play or pause");
    waitUntil([this] { return document().view().time == 3; }, "the last time point");
    waitUntil([this] { return document().view().time == 0; }, "the first again");
}

TEST_F(Layered, ObliqueSlices_ShowTheVoxelsInTheTurnedPlane) {
    const Geometry geometry{.spacing = {1, 1, 2}, .unit = Unit::Millimetre};
    open(write("depth.nrrd", {.size = {21, 21, 21}, .geometry = geometry},
               [](const Index3& at, Frame) { return 10.0 * at[2]; }));
    click("Oblique slices");
    find<QSlider>("Tilt x")->setValue(30);
    settle();
    // 8 mm down the slice is 4 mm deeper, which is two slices.
    moveTo(sliceView(), pointOf({10, 18, 10}));
    EXPECT_THAT(textOf("Value under the pointer").simplified(),
                testing::AllOf(Mentions("(10, 17, 12)"), Mentions("mm 120")));
    pressKeys(Qt::Key_B);
    EXPECT_FALSE(document().view().tilt.isOblique());
}

TEST_F(Layered, PolygonsAndCylinders_RestrictTheStatistics_AndTakeTheirDepthFromAnotherView) {
    open(writeBall());
    pickMenu({"Tools", "Polygon Region"});
    for (const Index3& corner : {Index3{4, 4, 12}, {14, 4, 12}, {4, 14, 12}, {4, 4, 12}}) {
        click(sliceView(), pointOf(corner));
    }
    settle();
    EXPECT_EQ(textOf("Count"), "1,584");
    drag(sliceView(2), pointOf({30, 16, 3}, 2), pointOf({36, 16, 7}, 2));
    settle();
    EXPECT_EQ(textOf("Count"), "330");
    addStep("flip");
    settle();
    EXPECT_EQ(textOf("Count"), "330");

    pressKeys(QString("Ctrl+Shift+A"));
    pickMenu({"Tools", "Cylinder Region"});
    drag(sliceView(), pointOf({10, 10, 12}), pointOf({14, 14, 12}));
    settle();
    EXPECT_EQ(textOf("Count"), "504");
}

TEST_F(Layered, Workspaces_KeepLayersRulersAndRegions) {
    open(writeRamp());
    dropAsLayer(writeAtlas());
    choose("Layer look", "Outlines");
    pressKeys(Qt::Key_R);
    drag(sliceView(), pointOf({2, 2, 0}), pointOf({32, 42, 0}));
    settle();
    pickMenu({"Tools", "Angle"});
    for (const Index3& point : {Index3{60, 10, 0}, {40, 10, 0}, {60, 30, 0}}) {
        click(sliceView(), pointOf(point));
    }
    click("Copy the rulers");
    EXPECT_EQ(QApplication::clipboard()->text(), "name\tvalue\tunit\nLength 1\t50\tpx\nAngle 1\t45\tdegrees\n");
    Roi roi{.box = {}, .axis = 2, .corners = {{1, 1, 0}, {9, 1, 0}, {1, 9, 0}}};
    roi.redraw(document().shown().info(), boxAround(roi.corners));
    document().setRoi(roi, "Test");
    const DocumentState saved = document().state();
    writeWorkspace(workspaceOf(window().session()), file("all.voxlens"));

    QFile::copy(GUI_FIXTURES "/version-3.voxlens", file("version-3.voxlens"));
    for (const char* name : {"all.voxlens", "version-3.voxlens"}) {
        open(file(name));
        ASSERT_EQ(document().layers().size(), 3) << name;
        const Layer& atlas = document().layers().back();
        EXPECT_TRUE(atlas.outlines && hasObjects(document(), atlas) && *atlas.table == *saved.layers.back().table)
            << name;
        EXPECT_EQ(document().view().rulers, saved.view.value_or(ViewState()).rulers) << name;
        EXPECT_EQ(textOf("Count"), "45") << name;
    }
}

}  // namespace

}  // namespace voxlens::gui
