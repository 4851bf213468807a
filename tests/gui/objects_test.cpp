#include <QComboBox>
#include <QHeaderView>
#include <QImage>
#include <QKeySequence>
#include <QProcess>
#include <QTableView>
#include <QTest>
#include <QThread>
#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>

#include "gui/panels/object_model.h"
#include "gui/session/shipped_recipes.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

/// Squares of side 4, 8 and 6, with values 100, 150 and 200, on a background of 10.
double threeSquares(const Index3& at, Frame /*frame*/) {
    const auto within = [&](std::int64_t x, std::int64_t y, std::int64_t side) {
        return Region{{x, y, 0}, {side, side, 99}}.contains(at);
    };
    return within(4, 4, 4) ? 100 : within(20, 10, 8) ? 150 : within(40, 30, 6) ? 200 : 10;
}

bool isColoured(const QColor& colour) {
    return colour.saturation() > 20;
}

}  // namespace

TEST_F(Window, Threshold_FollowsAHandleOnTheHistogram_AsAColouredOverlay) {
    open(write("squares.npy", {.size = {64, 48, 1}}, threeSquares));
    addStep("threshold");
    settle();
    EXPECT_TRUE(isColoured(colourAt({22, 12, 0})));
    auto* histogram = find<HistogramView>("Step 1 histogram");
    drag(histogram, {histogram->positionOf(60), 30}, {histogram->positionOf(175), 30});
    expectSlicesExact();
    EXPECT_NEAR(std::get<double>(document().steps()[0].value("above")), 175, 2);
    EXPECT_FALSE(isColoured(colourAt({22, 12, 0})));
    EXPECT_GT(colourAt({22, 12, 0}).red(), 150) << "the source shows beneath";
    EXPECT_TRUE(isColoured(colourAt({42, 32, 0})));
    dragSlider("Overlay opacity", 0);
    EXPECT_FALSE(isColoured(colourAt({42, 32, 0})));
    pressKeys(QKeySequence::Undo);
    EXPECT_EQ(stepsText(), "threshold");
}

TEST_F(Window, Threshold_ShowsOtsusLevel_AndStartsFromItWhenSetByHand) {
    open(writeRamp());
    addStep("threshold");
    settle();
    const Volume automatic = expectedResult();
    const QString level = textOf("Step 1 above value");
    EXPECT_EQ(textOf("Step 1 below value"), "");
    click(find("Use Step 1 above"), {6, 8});
    EXPECT_EQ(stepsText(), "threshold:above=" + level);
    EXPECT_TRUE(sameVoxels(expectedResult(), automatic));
}

TEST_F(Window, ApplyMask_AfterASegmentation_KeepsTheImageWithinIt) {
    open(writeRamp());
    addStep("threshold");
    addStep("apply mask");
    const Volume masked = expectedResult();
    EXPECT_EQ(masked.at({1, 1, 0}), 0);
    EXPECT_EQ(masked.at({60, 40, 0}), 140);
}

TEST_F(Window, NumberBeingTyped_OutlastsNewResults_AndLeavesTheMenusTheirKeys) {
    open(writeRamp());
    addStep("rescale");
    click(find("Use Step 1 high"), {6, 8});
    settle();
    QWidget* field = find("Step 1 high value");
    const int narrow = field->width();
    field->setFocus();
    pressKeys(QKeySequence::SelectAll);
    QTest::keyClicks(field, "100000000");
    emit results().wholeFrame().changed();
    QTest::keyClick(field, Qt::Key_Return);
    EXPECT_EQ(std::get<double>(document().steps()[0].value("high")), 1e8);
    EXPECT_GT(field->width(), narrow);

    pressKeys(QKeySequence::Undo);
    EXPECT_LT(std::get<double>(document().steps()[0].value("high")), 1000);
    pressKeys(QString("Ctrl+E"));
    answerFileDialog(file("out.npy"));
    settle();
    EXPECT_TRUE(sameVoxels(voxelsOf(file("out.npy")), expectedResult()));
}

TEST_F(Window, ObjectTable_SortsJumpsBothWays_AndExports) {
    open(write("squares.nii", {.size = {64, 48, 1}, .geometry = {.spacing = {0.5, 0.5, 1}, .unit = Unit::Millimetre}},
               threeSquares));
    setSteps({Step::parse("threshold:above=50")});
    addStep("label");
    settle();
    EXPECT_THAT(textOf("Object count"), Mentions("3 objects · 29 mm²"));
    auto* table = find<QTableView>("Objects");
    const auto cell = [&](int row, int column) { return table->model()->index(row, column); };
    for (int turn = 0; turn < 2; ++turn) {
        click(table->horizontalHeader()->viewport(), QPointF(table->columnViewportPosition(1) + 20, 8));
    }
    EXPECT_EQ(cell(0, 1).data(), "64");
    EXPECT_EQ(cell(2, 1).data(), "16");

    click(table->viewport(), table->visualRect(cell(1, 1)).center());
    EXPECT_EQ(document().view().cursor, (Index3{43, 33, 0}));
    EXPECT_EQ(document().view().chosenLabel, 3);
    click(sliceView(), pointOf({5, 5, 0}));
    EXPECT_EQ(table->currentIndex().row(), 2);

    click("Export the objects as CSV");
    answerFileDialog(file("window.csv"));
    giveFile("Export", file("labels.nii"));
    ASSERT_EQ(QProcess::execute(VOXLENS_CLI, {"measure", file("labels.nii"), "--intensity", file("squares.nii"), "-o",
                                              file("cli.csv")}),
              0);
    EXPECT_EQ(readText(file("window.csv")), readText(file("cli.csv")));
    click("Step 2 remove");
    EXPECT_EQ(lookFor("Objects"), nullptr);
}

TEST_F(Window, StatisticsOfObjects_AreTheirCountSizeAndIntensities_AndARegionRestrictsTheTable) {
    open(write("squares.nii", {.size = {64, 48, 1}, .geometry = {.spacing = {0.5, 0.5, 1}, .unit = Unit::Millimetre}},
               threeSquares));
    for (const Recipe& steps :
         {Recipe{Step::parse("threshold:above=50")}, Recipe{Step::parse("threshold:above=50"), Step("label")}}) {
        setSteps(steps);
        settle();
        EXPECT_EQ(textOf("Number of objects"), "3");
        EXPECT_EQ(textOf("Total size"), "29 mm²");
        EXPECT_EQ(textOf("Minimum"), "100");
        EXPECT_EQ(textOf("Mean"), numberText((16 * 100 + 64 * 150 + 36 * 200) / 116.0, 6));
    }
    const QAbstractItemModel* table = find<QTableView>("Objects")->model();
    EXPECT_EQ(table->headerData(1, Qt::Horizontal), "Pixels");

    Roi roi;
    roi.redraw(document().shown().info(), Region{{24, 8, 0}, {30, 36, 1}});  // Half of the second, and the third.
    document().setRoi(roi, "Draw Region");
    settle();
    EXPECT_EQ(textOf("Number of objects"), "2");
    EXPECT_EQ(textOf("Total size"), "17 mm²");
    EXPECT_THAT(textOf("Object count"), Mentions("2 objects in the region, cut at its edge · 17 mm², 6.3% of the box"));
    giveFile("Export the objects as CSV", file("region.csv"));
    EXPECT_THAT(readText(file("region.csv")),
                testing::AllOf(Mentions("label,voxels,volume,"), Mentions("\n2,32,8,"), Mentions("\n3,36,9,")));
    EXPECT_THAT(notices(), Mentions("within the region"));
    giveFile("Export the statistics as CSV", file("under.csv"));
    EXPECT_THAT(readText(file("under.csv")), Mentions("\n0,0,68,0,150,200,"));
}

TEST_F(Window, StatisticsOfALabelFile_CountOnlyTheObjects_InThePanelAndInTheExport) {
    open(write("labels.nii", {.size = {64, 48, 1}, .content = Content::Labels},
               [](const Index3& at, Frame frame) { return threeSquares(at, frame) - 10; }));
    EXPECT_EQ(textOf("Count"), "116");
    giveFile("Export the statistics as CSV", file("labels.csv"));
    EXPECT_THAT(readText(file("labels.csv")), Mentions("\n0,0,116,0,90,190,"));
    EXPECT_THAT(notices(), Mentions("Only the objects"));
}

TEST_F(Window, StatisticsOfIntensities_NeverStandForThoseOfObjects) {
    open(write("squares.nii", {.size = {64, 48, 1}}, threeSquares));
    document().addStep(Step::parse("threshold:above=50"));
    EXPECT_EQ(textOf("Total size"), "—");
    EXPECT_EQ(textOf("Mean"), "—");
    settle();
    EXPECT_EQ(textOf("Count"), "116");
}

TEST_F(Window, Labels_HaveTheirColoursInThe3dView) {
    open(write("columns.npy", {.size = {64, 48, 8}}, threeSquares));
    setSteps({Step::parse("threshold:above=50"), Step("label")});
    document().changeRendering([](Rendering& rendering) { rendering.axes = false; });
    settle();
    const QImage view = picture("3D view");
    const auto* pixels = reinterpret_cast<const QRgb*>(view.constBits());
    for (const std::uint32_t label : {1, 2, 3}) {
        const auto matches = [hue = QColor(labelColour(label)).hue()](QRgb pixel) {
            return QColor(pixel).saturation() > 80 && std::abs(QColor(pixel).hue() - hue) < 6;
        };
        EXPECT_GT(std::count_if(pixels, pixels + view.sizeInBytes() / 4, matches), 20) << label;
    }
}

TEST_F(Window, Crop_TakesTheDrawnRegion) {
    open(writeRamp());
    click("Box Region");
    drag(sliceView(), pointOf({10, 5, 0}), pointOf({29, 14, 0}));
    addStep("crop");
    expectSlicesExact();
    EXPECT_EQ(textOf("Minimum"), "20");
    EXPECT_EQ(document().shown().info().size, (Index3{20, 10, 1}));
    click("Input");
    drag(sliceView(), pointOf({40, 30, 0}), pointOf({44, 33, 0}));
    click("Step 1 take region");
    expectSlicesExact();
    EXPECT_EQ(document().shown().info().size, (Index3{5, 4, 1}));
}

TEST_F(Window, Projection_TurnsFourViewsIntoOne_UntilItIsSwitchedOff) {
    open(writeBall());
    addStep("project");
    expectSlicesExact();
    EXPECT_EQ(lookFor("3D view"), nullptr);
    choose("Step 1 axis", "y");
    expectSlicesExact();
    click("Step 1 on");
    expectSlicesExact();
    EXPECT_NE(lookFor("3D view"), nullptr);
}

TEST_F(Window, Operand_IsAnEarlierStepOrAFile_AndFollowsItsStep) {
    open(writeRamp());
    for (const char* name : {"erode", "dilate", "arithmetic"}) {
        addStep(name);
    }
    choose("Step 3 with", "2 · Dilate");
    click("Step 1 remove");
    EXPECT_EQ(stepsText(), "dilate arithmetic:with=step1");
    choose("Step 2 with", "A file");
    answerFileDialog(write("other.npy", {.size = {64, 48, 1}}, threeSquares));
    expectSlicesExact();
    EXPECT_EQ(find<QComboBox>("Step 2 with")->currentText(), "other.npy");
}

TEST_F(Window, Computing_CanBeCancelledAndResumed_AndIsMarkedMeanwhile) {
    // An image that cannot be read until the test allows it, as if a step took very long.
    struct Slow final : ImageSource {
        explicit Slow(ImagePtr image) : ImageSource(image->info()), inner(std::move(image)) {}

        Volume read(Frame frame, const Region& region, const Progress& progress) const override {
            for (; held; QThread::msleep(2)) {
                progress.report(0.5);
            }
            return inner->read(frame, region);
        }

        ImagePtr inner;
        std::atomic<bool> held = true;
    };
    const auto image = std::make_shared<Slow>(readImage({pathOf(writeRamp())}).image);
    window().session().add({"slow", {{{"slow"}}, image, {Step("threshold")}}});
    find("Progress");
    const QImage updating = picture("Slice view 1");
    click("Cancel or resume");
    EXPECT_NE(picture("Slice view 1"), updating) << "its badge has changed";
    EXPECT_EQ(textOf("Activity"), "Stopped");
    EXPECT_EQ(textOf("Statistics scope"), "Out of date");
    image->held = false;
    click("Cancel or resume");
    expectSlicesExact();
    EXPECT_EQ(textOf("Maximum"), "157");
}

TEST_F(Window, ShippedRecipes_OpenWithTheirSample_OrApplyToTheOpenImage) {
    const std::vector<ShippedRecipe> recipes = shippedRecipes();
    ASSERT_EQ(recipes.size(), 6);
    const auto nuclei = std::ranges::find(recipes, "sample:cells", &ShippedRecipe::sample);
    ASSERT_NE(nuclei, recipes.end());
    pickMenu({"Recipe", nuclei->title});
    settle();
    EXPECT_THAT(textOf("Object count"), Mentions(" objects"));
    const QString steps = stepsText();
    pickMenu({"Edit", "Remove All Steps"});
    pickMenu({"Recipe", nuclei->title});
    settle();
    EXPECT_EQ(stepsText(), steps);
    EXPECT_EQ(window().session().documents().size(), 1);
}

TEST_F(Window, TheRecipeForSpots_OffersToCountThemInEachCell) {
    pickMenu({"Recipe", "Spots in cells"});
    settle();
    click("Notice action");
    settle();
    EXPECT_GT(std::ranges::max((*results().wholeFrame().objects())["children"]), 1);
}

TEST_F(Window, HundredThousandObjects_AreListedAndSorted) {
    open(write("dots.npy", {.size = {800, 500, 1}},
               [](const Index3& at, Frame) { return at[0] % 2 + at[1] % 2 == 0 ? 1 + at[1] / 2 : 0; }));
    addStep("label");
    settle();
    EXPECT_THAT(textOf("Object count"), Mentions("100,000 objects"));
    auto* table = find<QTableView>("Objects");
    click(table->horizontalHeader()->viewport(), {20, 8});
    EXPECT_EQ(table->model()->index(0, 0).data(), "100000");
}

TEST_F(Window, HistogramHandle_GivesNumbersAsShortAsTypedOnes) {
    open(write("shares.npy", {.size = {64, 2, 1}, .type = VoxelType::Float32},
               [](const Index3& at, Frame) { return at[0] / 50.0; }));
    addStep("threshold");
    settle();
    auto* histogram = find<HistogramView>("Step 1 histogram");
    for (const double value : {0.35, 0.57, 0.7, 0.82, 0.94}) {
        click(histogram, {histogram->positionOf(value), 30});
        EXPECT_THAT(stepsText().toStdString(), testing::MatchesRegex("threshold:above=0\\...?"));
    }
}

}  // namespace voxlens::gui
