#include <QAbstractButton>
#include <QComboBox>
#include <QDir>
#include <QProcess>
#include <QTableView>
#include <QTest>
#include <random>

#include "compute/pipeline/recipe_json.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

double twoBlocks(const Index3& at, Frame /*frame*/) {
    return at[1] < 4 || at[1] > 11 || at[0] < 2 || at[0] > 17 ? 0 : at[0] < 10 ? 2 : 40;
}

Recipe parsedSteps(const QStringList& steps) {
    Recipe recipe;
    for (const QString& step : steps) {
        recipe.add(Step::parse(step.toStdString()));
    }
    return recipe;
}

}  // namespace

TEST_F(Window, ObjectTable_IsThatOfTheCommandLine_WhateverTheStepsAndTheChosenStage) {
    std::mt19937 random(qEnvironmentVariableIntValue("VOXLENS_TEST_SEED"));
    const QStringList moves{"flip", "rotate:angle=90", "rotate:angle=17", "crop:x=3,y=1", "bin", "resample", "project"};
    const ImageInfo info{.size = {30, 22, 6},
                         .channels = 2,
                         .type = VoxelType::UInt16,
                         .geometry = {.spacing = {1, 1, 2}, .unit = Unit::Micrometre}};
    open(write("cells.ome.tif", info,
               [&](const Index3& at, Frame) { return (at[0] % 9 < 5 && at[1] % 8 < 5 ? 900 : 0) + random() % 99; }));
    for (int round = 0; round < 5; ++round) {
        const auto anyMove = [&] { return moves[static_cast<qsizetype>(random() % moves.size())]; };
        setSteps(parsedSteps({"gaussian:sigma=0.6", anyMove(), "threshold:above=400", anyMove(), "label"}));
        EXPECT_EQ(find<QComboBox>("Intensities from")->currentText(), "Input");
        if (round % 2 == 1) {
            choose("Intensities from", "1 · Gaussian");
        }
        settle();
        const QString name = file(QString::number(round));
        giveFile("Export the objects as CSV", name + "-window.csv");
        writeWholeFile(name + ".json", QByteArray::fromStdString(formatRecipe(document().recipe())));
        ASSERT_EQ(QProcess::execute(
                      VOXLENS_CLI, {"measure", file("cells.ome.tif"), "--recipe", name + ".json", "-o", name + ".csv"}),
                  0);
        EXPECT_EQ(readText(name + "-window.csv"), readText(name + ".csv")) << stepsText().toStdString();
        EXPECT_THAT(readText(name + ".csv"), Mentions("mean_c1"));
        EXPECT_EQ(readText(name + ".json").contains("\"intensity\": \"step1\""), round % 2 == 1);
    }
}

TEST_F(Window, ACard_ChoosesItsInput_WhichFollowsMovesAndRemovals) {
    open(writeRamp());
    setSteps(parsedSteps({"erode", "median", "dilate"}));
    EXPECT_EQ(lookFor("Step 1 from"), nullptr);
    EXPECT_EQ(find<QComboBox>("Step 3 from")->currentText(), "The step before");
    choose("Step 3 from", "1 · Erode");
    click("Step 1 move down");
    EXPECT_EQ(stepsText(), "median erode dilate:from=step2");
    click("Step 3 move up");
    EXPECT_THAT(textOf("Step 2 problem"), Mentions("does not come before"));
    click("Step 3 remove");
    expectSlicesExact();
    EXPECT_EQ(lookFor("Step 2 problem"), nullptr);
}

TEST_F(Window, Corrections_SetContentAndTimeStep_AndCardsWarnOfLabels) {
    open(write("atlas.npy", {.size = {20, 16, 1}, .times = 2}, twoBlocks));
    setSteps(parsedSteps({"rotate:angle=10"}));
    EXPECT_THAT(textOf("Step 1 warning"), Mentions("looks like labels"));
    pickMenu({"Edit", "Spacing and Axes"});
    choose("Content", "labels");
    type("Time step", "500 ms");
    type("Spacing x", "0.5um");
    click("Apply");
    settle();
    const ImageInfo info = document().shown().info();
    EXPECT_EQ(std::tuple(info.content, info.acquisition.timeStep, info.geometry.unit),
              std::tuple(Content::Labels, 0.5, Unit::Micrometre));
    EXPECT_EQ(lookFor("Step 1 warning"), nullptr);
    EXPECT_THAT(textOf("Object count"), Mentions("2 objects"));

    giveFile("Export", file("turned.nii"));
    open(write("other.npy", {.size = {20, 16, 1}}, twoBlocks));
    drop({file("turned.nii")}, find("Pipeline"));
    settle();
    EXPECT_EQ(document().image()->info().content, Content::Labels);
    pressKeys(QKeySequence::Undo);
    EXPECT_EQ(document().image()->info().content, Content::Intensity);
}

TEST_F(Window, IntensitiesThatCoverOnlyAPart_AreWarnedOf_BesideTheTable) {
    open(writeRamp());
    setSteps(parsedSteps({"crop:width=5", "threshold:from=input", "label"}));
    EXPECT_EQ(lookFor("Intensity warning"), nullptr);
    choose("Intensities from", "1 · Crop");
    EXPECT_THAT(textOf("Intensity warning"), Mentions("covers only a part"));
}

TEST_F(Window, Channels_HaveTheNamesAndColoursOfTheFile) {
    open(write(
        "two.ome.tif",
        {.size = {20, 16, 1}, .channels = 2, .acquisition = {.channels = {{"<b>DAPI", 0xff8000}, {"GFP", 0x00ff00}}}},
        [](const Index3& at, Frame frame) { return frame.channel == 0 && at[0] < 10 ? 200 : 0; }));
    EXPECT_EQ(find<QComboBox>("Channel")->currentText(), "<b>DAPI");
    EXPECT_EQ(colourAt({4, 8, 0}), QColor(0xff8000));
}

TEST_F(Window, ALengthField_TakesAUnit_AndNeverTheDigitsAlone) {
    open(writeBall());
    addStep("erode");
    type("Step 1 radius value", "2mm");
    EXPECT_EQ(stepsText(), "erode:radius=2mm");
    type("Step 1 radius value", "3 furlongs");
    EXPECT_EQ(stepsText(), "erode:radius=2mm");
    type("Step 1 radius value", "1x1x2");
    EXPECT_EQ(stepsText(), "erode:radius=1x1x2mm");
    type("Step 1 radius z value", "1500um");
    EXPECT_EQ(stepsText(), "erode:radius=1000x1000x1500um");
}

TEST_F(Window, EditingTheMeanKernel_KeepsItAMean) {
    open(writeRamp());
    addStep("convolve");
    const Volume mean = expectedResult();
    click("Step 1 kernel");
    type("Width", "5");  // The new weights are 0.
    EXPECT_THAT(stepsText(), Mentions("kernel="));
    EXPECT_TRUE(sameVoxels(expectedResult(), mean));
}

TEST_F(Window, ReplayOnAnImageThatWasClosed_ChangesNoOther) {
    open(writeBall());
    addStep("close");
    giveFile("Export", file("closed.nii"));
    open(writeRamp());
    open(file("closed.nii"));
    window().session().close(1);
    click("Notice action");
    settle();
    EXPECT_THAT(notices(), Mentions("ramp.npy has been closed"));
    EXPECT_EQ(stepsText(), "");
}

TEST_F(Window, Workspace_FindsAStepsFile_FromAnotherFolder_AndWarnsIfItHasChanged) {
    QDir(scratch.path()).mkpath("study/dark");
    write("study/dark/ref.npy", {.size = {64, 48, 1}}, twoBlocks);
    const QString before = QDir::currentPath();
    QDir::setCurrent(file("study"));
    window().opening().open({{{pathOf(writeRamp("study/ramp.npy"))}}, {}, {"arithmetic:with=dark/ref.npy"}});
    settle();
    QDir::setCurrent(before);
    const Volume sum = expectedResult();
    pressKeys(QKeySequence::Save);
    answerFileDialog(file("study/work"));
    ASSERT_TRUE(QDir().rename(file("study"), file("moved")));
    open(file("moved/work.voxlens"));
    EXPECT_EQ(window().session().documents().size(), 2);
    EXPECT_TRUE(sameVoxels(expectedResult(), sum));
    EXPECT_THAT(notices(), testing::Not(Mentions("is not the image")));

    QFile::remove(file("moved/dark/ref.npy"));
    writeRamp("moved/dark/ref.npy");
    open(file("moved/work.voxlens"));
    EXPECT_THAT(notices(), Mentions("ref.npy is not the image"));
}

TEST_F(Window, MaskAndDrawnRegion_StayInTheirPlace_AfterAFlip) {
    const ImageInfo info{.size = {20, 16, 2}, .geometry = {.unit = Unit::Millimetre, .oriented = true}};
    open(write("ramp.nii", info, [](const Index3& at, Frame) { return at[0]; }));
    click("Restrict to a mask file");
    answerFileDialog(write("left.nii", info, [](const Index3& at, Frame) { return at[0] < 6; }));
    settle();
    Roi roi = document().roi();
    roi.redraw(info, Region{{3, 0, 0}, {9, 4, 2}});
    document().setRoi(roi, "Test");
    addStep("flip");
    settle();
    EXPECT_EQ(textOf("Mean"), "4");
    EXPECT_EQ(lookFor("Mask warning"), nullptr);

    ImageInfo shifted = info;
    shifted.geometry.origin[0] = 2;
    giveFile("Restrict to a mask file", write("shifted.nii", shifted, twoBlocks));
    EXPECT_THAT(textOf("Mask warning"), Mentions("elsewhere in space"));
}

TEST(Rulers, AreTrueInAShearedVolume) {
    Geometry geometry;
    geometry.setStep(2, {0, -3, 4});
    EXPECT_DOUBLE_EQ((Ruler{{0, 0, 0}, {0, 30, 10}}.length(geometry)), 40);
}

}  // namespace voxlens::gui
