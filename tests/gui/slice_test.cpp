#include <QImage>
#include <QKeySequence>
#include <QTest>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "tests/gui/window_fixture.h"

namespace voxlens::gui {

TEST_F(Window, Image_GetsOneView_AndAVolumeFourInTrueProportions) {
    open(writeRamp());
    EXPECT_EQ(lookFor("Slice view 2"), nullptr);
    EXPECT_EQ(lookFor("3D view"), nullptr);
    open(writeBall());
    const QRectF coronal = sliceView(2)->mapping().toPane(document().shown().info().region());
    EXPECT_NEAR(coronal.width() / coronal.height(), 20.0 / 24, 1e-9);
    EXPECT_NEAR(sliceView(0)->mapping().scale(), sliceView(2)->mapping().scale(), 0.1);
    EXPECT_NE(lookFor("3D view"), nullptr);
}

TEST_F(Window, OrientedVolume_IsShownUpright_HoweverItIsStored) {
    // Stored with x towards the feet, y to the right and z to the front. The bright corner is left, front, top.
    const Geometry geometry{.unit = Unit::Millimetre, .direction = {0, -1, 0, 0, 0, -1, -1, 0, 0}, .oriented = true};
    open(write("turned.nii", {.size = {16, 16, 16}, .geometry = geometry},
               [](const Index3& at, Frame) { return at[0] < 6 && at[1] < 6 && at[2] > 9 ? 200 : 0; }));
    const Index3 corner{2, 2, 13};
    document().jumpTo(corner);
    settle();
    const auto sideOf = [&](int plane) {
        const QPointF offset = pointOf(corner, plane) - sliceView(plane)->rect().center();
        EXPECT_GT(colourAt(corner, plane).red(), 200);
        return QString(offset.y() < 0 ? "top " : "bottom ") + (offset.x() < 0 ? "left" : "right");
    };
    EXPECT_EQ(sideOf(0), "top right");
    EXPECT_EQ(sideOf(1), "top left");
    EXPECT_EQ(sideOf(2), "top right");
    EXPECT_EQ(sideLetters(geometry, 0, false), "I");

    // Seen from the front, the patient's left is on the right. Mirrored storage must not mirror the picture.
    document().changeRendering([](Rendering& rendering) { rendering.camera = {0, 0}; });
    settle();
    const QImage front = picture("3D view");
    const int offset = front.height() / 6;
    EXPECT_GT(front.pixelColor(front.rect().center() + QPoint(offset, -offset)).red(), 60);
    EXPECT_LT(front.pixelColor(front.rect().center() + QPoint(-offset, -offset)).red(), 20);
}

TEST_F(Window, ClickWheelKeysAndSlider_MoveTheLinkedViews) {
    open(writeBall());
    click(sliceView(0), pointOf({5, 9, 12}));
    EXPECT_EQ(document().view().cursor, (Index3{5, 9, 12}));
    turnWheel(sliceView(0), {50, 50}, 2);
    pressKeys(Qt::Key_Right);
    dragSlider("Slice 3", 20);
    EXPECT_EQ(document().view().cursor, (Index3{6, 20, 14}));
    expectSlicesExact();
}

TEST_F(Window, Zoom_KeepsThePointUnderThePointer_AndComputesOnlyWhatIsInSight) {
    open(writeRamp());
    addStep("dilate");
    const QPointF at = pointOf({20, 30, 0}).toPoint();
    turnWheel(sliceView(), at, 6);
    EXPECT_EQ(sliceView()->mapping().voxelAt(at), (Index3{20, 30, 0}));
    drag(sliceView(), at, at + QPointF(90, -60));
    EXPECT_EQ(sliceView()->mapping().voxelAt(at + QPointF(90, -60)), (Index3{20, 30, 0}));
    expectSlicesExact();
    EXPECT_LT(results().preview().slice(0).result->region.voxelCount(), 64 * 48 / 4);
    pressKeys(QString("Ctrl+1"));
    EXPECT_DOUBLE_EQ(sliceView()->mapping().toPane(Region::whole({64, 48, 1})).width(), 64);
    click("Fit");
    EXPECT_GT(sliceView()->mapping().magnification(), 5);
}

TEST_F(Window, Pointer_ShowsTheValueBeforeAndAfter) {
    open(writeRamp());
    addStep("dilate");
    settle();
    moveTo(sliceView(), pointOf({10, 7, 0}));
    EXPECT_EQ(textOf("Value under the pointer").simplified(), "(10, 7) 26 before 24");
}

TEST_F(Window, Contrast_FollowsRightDragHandlesFieldsPresetsAndAuto) {
    open(writeRamp());
    const auto levels = [this] { return chosenStyle(document(), Aspect::Result).levels; };
    drag(sliceView(), {200, 200}, {300, 200}, Qt::RightButton);
    EXPECT_GT(levels().width(), 200);
    type("Lowest level", "0");
    type("Highest level", "100");
    EXPECT_EQ(colourAt({20, 10, 0}), QColor(102, 102, 102));
    auto* histogram = find<HistogramView>("Histogram");
    drag(histogram, {histogram->positionOf(100), 30}, {histogram->positionOf(60), 30});
    EXPECT_NEAR(levels().high, 60, 1);
    EXPECT_EQ(lookFor("CT window"), nullptr) << "this is no CT";

    open(write("ct.nii", {.size = {64, 48, 1}, .type = VoxelType::Int16, .geometry = {.unit = Unit::Millimetre}},
               [](const Index3& at, Frame) { return 20.0 * at[0] - 1000; }));
    choose("CT window", "Lung");
    addStep("gaussian");
    settle();
    EXPECT_EQ(levels(), (Levels{-1350, 150})) << "a chosen window outlasts a mild filter";
    click("Auto contrast");
    EXPECT_NEAR(levels().high, 250, 15);
}

TEST_F(Window, ColourMap_CanBeChosen_AndDivergesByItselfForSignedResults) {
    open(writeBall());
    addStep("laplacian");
    settle();
    const ChannelStyle style = chosenStyle(document(), Aspect::Result);
    EXPECT_EQ(style.map, ColourMap::Diverging);
    EXPECT_EQ(style.levels.low, -style.levels.high);
    click("Input");
    settle();
    EXPECT_EQ(chosenStyle(document(), Aspect::Result).map, ColourMap::Grey);
    choose("Colour map", "Viridis");
    type("Lowest level", "100");
    EXPECT_EQ(colourAt({3, 3, 12}), QColor(0x440154));
}

TEST_F(Window, SplitKeyAndDifference_CompareBeforeAndAfter) {
    open(writeRamp());
    const Index3 left{10, 10, 0};
    const Index3 right{50, 10, 0};
    const QList before{colourAt(left), colourAt(right)};
    addStep("dilate");
    type("Step 1 radius value", "6");
    settle();
    const QList after{colourAt(left), colourAt(right)};
    ASSERT_NE(before, after);

    click("Split");
    EXPECT_EQ((QList{colourAt(left), colourAt(right)}), (QList{before[0], after[1]}));
    drag(sliceView(), sliceView()->rect().center(), pointOf({3, 20, 0}));
    EXPECT_EQ(colourAt(left), after[0]);
    click("Split");

    QTest::keyPress(find("Step 1 radius value"), Qt::Key_O);
    EXPECT_EQ(colourAt(right), before[1]);
    QTest::keyRelease(find("Step 1 radius value"), Qt::Key_O);
    EXPECT_EQ(colourAt(right), after[1]);

    click("Difference");
    settle();
    EXPECT_EQ(results().preview().slice(0).difference->valueAt(0, left), 13);
    EXPECT_GT(colourAt(left).red(), colourAt(left).blue());
    EXPECT_FALSE(find("Colour map")->isEnabled());
}

TEST_F(Window, Slab_ShowsTheMaximumOfNeighbouringSlices) {
    open(write("dot.npy", {.size = {12, 12, 12}}, [](const Index3& at, Frame) {
        return at == Index3{3, 3, 8} ? 255 : 0;
    }));
    EXPECT_EQ(colourAt({3, 3, 6}), QColor(Qt::black));
    dragSlider("Slab", 3);
    settle();
    for (int plane = 0; plane < planeCount; ++plane) {
        EXPECT_EQ(colourAt({3, 3, 8}, plane), QColor(Qt::white)) << plane;
    }
    moveTo(sliceView(), pointOf({1, 1, 0}));
    EXPECT_THAT(textOf("Value under the pointer"), Mentions("maximum of the slab"));
}

TEST_F(Window, InterpolationCrosshairAndScaleBar_CanBeSwitched) {
    open(writeBall());
    QImage earlier = picture("Slice view 1");
    const auto changed = [&] { return std::exchange(earlier, picture("Slice view 1")) != picture("Slice view 1"); };
    EXPECT_FALSE(changed());
    click("Smooth interpolation");
    EXPECT_TRUE(changed());
    pressKeys(Qt::Key_C);
    EXPECT_TRUE(changed());
    pickMenu({"View", "Scale Bar"});
    EXPECT_TRUE(changed());
}

TEST_F(Window, AnyView_CanBeMaximised) {
    open(writeBall());
    const int width = sliceView(1)->width();
    click("Maximise or restore Slice view 2");
    settle();
    EXPECT_GT(sliceView(1)->width(), 2 * width - 2);
    EXPECT_EQ(lookFor("3D view"), nullptr);
    QTest::mouseDClick(sliceView(1), Qt::LeftButton);
    EXPECT_NE(lookFor("3D view"), nullptr);
}

TEST_F(Window, Photograph_KeepsItsColours) {
    open(write("photo.png", {.size = {8, 8, 1}, .channels = 3, .colours = ColourModel::Rgb},
               [](const Index3&, Frame frame) { return 200 - 80 * frame.channel; }));
    EXPECT_EQ(colourAt({2, 2, 0}), QColor(200, 120, 40));
}

TEST_F(Window, ChannelsBlendOrShowAlone_AtTheChosenTime) {
    open(write("series.npy", {.size = {16, 16, 1}, .channels = 2, .times = 3}, [](const Index3& at, Frame frame) {
        return (at[0] < 8) == (frame.channel == 0) ? 100 + frame.time + 10 * frame.channel : 0;
    }));
    EXPECT_EQ(colourAt({2, 2, 0}), QColor(Qt::green));
    EXPECT_EQ(colourAt({12, 2, 0}), QColor(Qt::magenta));
    choose("Channel", "Channel 1");
    click("Composite");
    dragSlider("Time", 2);
    settle();
    EXPECT_EQ(colourAt({2, 2, 0}), QColor(Qt::black));
    EXPECT_EQ(textOf("Maximum"), "112");
}

TEST_F(Window, Region_RestrictsTheStatistics_WhileItIsDrawnAndMoved) {
    open(writeRamp());
    click("Box Region");
    press(sliceView(), pointOf({10, 10, 0}));
    moveTo(sliceView(), pointOf({20, 14, 0}));
    settle();
    EXPECT_EQ(textOf("Count"), "55");
    EXPECT_EQ(textOf("Mean"), "39");
    release(sliceView(), pointOf({20, 14, 0}));
    drag(sliceView(), pointOf({15, 12, 0}), pointOf({25, 12, 0}));
    settle();
    EXPECT_EQ(textOf("Mean"), "49");

    giveFile("Export the statistics as CSV", file("figures.csv"));
    EXPECT_THAT(readText(file("figures.csv")), Mentions("\n0,0,55,0,40,58,49,"));

    click("Ellipsoid Region");
    drag(sliceView(), pointOf({40, 30, 0}), pointOf({44, 34, 0}));
    settle();
    EXPECT_EQ(textOf("Count"), "21");
    pressKeys(QKeySequence::Undo);
    settle();
    EXPECT_EQ(textOf("Count"), "55");
    click("Clear the region and mask");
    settle();
    EXPECT_EQ(textOf("Count"), "3,072");
}

TEST_F(Window, MaskFile_RestrictsTheStatistics_IfItHasTheImagesSize) {
    open(writeRamp());
    giveFile("Restrict to a mask file", writeBall());
    EXPECT_THAT(notices(), Mentions("ball.nii is 40 x 32 x 24 but the image is 64 x 48 x 1"));
    click("Restrict to a mask file");
    answerFileDialog(write("mask.npy", {.size = {64, 48, 1}}, [](const Index3& at, Frame) { return at[1] == 5; }));
    settle();
    EXPECT_EQ(textOf("Count"), "64");
    EXPECT_EQ(textOf("Minimum"), "10");
    click("Go to maximum");
    EXPECT_EQ(document().view().cursor, (Index3{63, 5, 0}));
}

TEST_F(Window, Ruler_MeasuresInTheImagesUnit_AndPlotsBeforeAndAfter) {
    open(writeBall());
    addStep("erode");
    pressKeys(Qt::Key_R);
    drag(sliceView(2), pointOf({10, 16, 10}, 2), pointOf({26, 16, 16}, 2));
    settle();
    const Profile& profile = results().preview().profile();
    EXPECT_DOUBLE_EQ(profile.length, 10);
    ASSERT_EQ(profile.after.size(), 17);
    EXPECT_EQ(profile.before.back(), voxelsOf(file("ball.nii")).at(Index3{26, 16, 16}));
    EXPECT_EQ(profile.after.back(), expectedResult().at(Index3{26, 16, 16}));
    EXPECT_NE(lookFor("Line profile"), nullptr);
    click("Remove the ruler");
    EXPECT_EQ(lookFor("Line profile"), nullptr);
}

TEST_F(Window, LargeImageZoomedOut_ShowsExactSamples) {
    open(write("wide.npy", {.size = {4001, 90, 1}, .type = VoxelType::UInt16},
               [](const Index3& at, Frame) { return at[0] + 100.0 * at[1]; }));
    const Tile& tile = *results().preview().slice(0).result;
    EXPECT_EQ(tile.planes.front().size(), (Index3{1001, 23, 1}));
    EXPECT_EQ(tile.nearestHeld({3999, 9, 0}), (Index3{3996, 8, 0}));
    EXPECT_EQ(tile.valueAt(0, {3999, 9, 0}), 4796);
}

TEST_F(Window, ValuesThatAreNotFinite_OrEnormous_LeaveUsableLevels) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    int count = 0;
    for (const auto& values : {std::array{endless, endless}, {std::nan(""), -endless}, {-1.7e308, 1.7e308}}) {
        open(write(QString("odd%1.npy").arg(++count), {.size = {8, 8, 8}, .type = VoxelType::Float64},
                   [&](const Index3& at, Frame) { return values[at[0] % 2]; }));
        const double width = chosenStyle(document(), Aspect::Result).levels.width();
        EXPECT_TRUE(std::isfinite(width) && width > 0) << count;
        EXPECT_FALSE(picture("Histogram").isNull());
    }
}

}  // namespace voxlens::gui
