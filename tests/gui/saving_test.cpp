#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QFile>
#include <QFileDialog>
#include <QFileInfo>
#include <QKeySequence>
#include <QMessageBox>
#include <QProcess>
#include <QThread>
#include <QTimer>

#include "tests/gui/window_fixture.h"
#include "workflow/script_text.h"

namespace voxlens::gui {

TEST_F(Window, Recipe_IsSavedLoadedAndDropped) {
    open(writeRamp());
    addStep("tophat");
    pickMenu({"Recipe", "Save Recipe"});
    answerFileDialog(file("steps.json"));
    pickMenu({"Edit", "Remove All Steps"});
    EXPECT_EQ(stepsText(), "");
    open(file("steps.json"));
    EXPECT_EQ(stepsText(), "tophat");
    open(writeBall());
    pickMenu({"Recipe", "Load Recipe"});
    answerFileDialog(file("steps.json"));
    settle();
    EXPECT_EQ(stepsText(), "tophat");
}

TEST_F(Window, CopiedCommandLine_RunsInAShell_WhateverTheFileIsCalled) {
    open(writeRamp("it's $(a) ramp.npy"));
    setSteps({Step::parse("erode:element=[1 0;1 1]"), Step("dilate"), Step("laplacian")});
    click("Step 2 on");
    pickMenu({"Recipe", "Copy as Command Line"});
    QProcess shell;
    shell.setWorkingDirectory(scratch.path());
    shell.start("sh", {"-c", QString::fromStdString(shellQuoted(QFileInfo(VOXLENS_CLI).path().toStdString())) + '/' +
                                 QApplication::clipboard()->text()});
    ASSERT_TRUE(shell.waitForFinished(-1));
    ASSERT_EQ(shell.exitCode(), 0) << shell.readAllStandardError().toStdString();
    EXPECT_TRUE(sameVoxels(voxelsOf(file("it's $(a) ramp-result.tif")), expectedResult()));
}

#ifdef VOXLENS_PYTHON
TEST_F(Window, CopiedPython_Runs_WhateverTheFileIsCalled) {
    open(writeRamp("it's \"a\" \\n\nramp.npy"));
    setSteps({Step::parse("erode:element=[1 0;1 1]"), Step("dilate"), Step("laplacian")});
    click("Step 2 on");
    pickMenu({"Recipe", "Copy as Python"});
    QProcess python;
    python.setWorkingDirectory(scratch.path());
    python.start("env", {"PYTHONPATH=" VOXLENS_PYTHON_PATH, VOXLENS_PYTHON, "-c", QApplication::clipboard()->text()});
    ASSERT_TRUE(python.waitForFinished(-1));
    ASSERT_EQ(python.exitCode(), 0) << python.readAllStandardError().toStdString();
    EXPECT_TRUE(sameVoxels(voxelsOf(file("it's \"a\" \\n\nramp-result.tif")), expectedResult()));
}
#endif

TEST_F(Window, Export_RecordsItsRecipe_WhichADropReplays) {
    open(writeBall());
    addStep("close");
    giveFile("Export", file("closed.nii"));
    open(writeRamp());
    open(file("closed.nii"));
    click("Notice action");
    settle();
    EXPECT_EQ(document().name(), "ramp.npy");
    EXPECT_EQ(stepsText(), "close");
    pressKeys(QKeySequence::Undo);
    drop({file("closed.nii")}, find("Pipeline"));
    settle();
    EXPECT_EQ(document().name(), "ramp.npy");
    EXPECT_EQ(stepsText(), "close");
}

TEST_F(Window, Export_OffersToScale_WhatAFormatCannotHold_AndTellsWhatWasLost) {
    open(write(
        "flat.nii",
        {.size = {8, 8, 1}, .type = VoxelType::Float32, .geometry = {.unit = Unit::Millimetre, .origin = {5, 0, 0}}},
        [](const Index3& at, Frame) { return at[0] - 3.5; }));
    giveFile("Export", file("flat.png"));
    EXPECT_FALSE(QFile::exists(file("flat.png")));
    click("Scale to Fit");
    settle();
    const Volume scaled = voxelsOf(file("flat.png"));
    EXPECT_EQ(scaled.at(0), 0);
    EXPECT_EQ(scaled.at(7), highestOf(scaled.type()));
    EXPECT_EQ(find("Notice")->property("level"), "warning");
}

TEST_F(Window, Saving_StartsBesideTheImage_OrAtHomeIfThatCannotBeWritten) {
    const auto offeredPath = [this] {
        pressKeys(QString("Ctrl+E"));
        QFileDialog* dialog = fileDialog();
        QString path = dialog->selectedFiles().value(0);
        dialog->reject();
        return path;
    };
    ASSERT_TRUE(QDir().mkdir(file("disc")));
    open(writeBall("disc/ball.nii"));
    EXPECT_THAT(offeredPath(), Mentions(file("disc/ball-result.")));
    ASSERT_TRUE(QDir(file("disc")).removeRecursively());  // Permissions would not stop root.
    EXPECT_THAT(offeredPath(), Mentions(QDir::home().filePath("ball-result.")));
}

TEST_F(Window, SavingAgain_TakesAwayTheErrorOfTheLastTry) {
    open(writeBall());
    giveFile("Export", file("ball.unknown"));
    EXPECT_THAT(notices(), Mentions("ball.unknown"));
    waitUntil([] { return find("Notice")->property("old").toBool(); }, "time to read the error");
    giveFile("Export", file("ball.nrrd"));
    EXPECT_THAT(notices(), testing::AllOf(Mentions("ball.nrrd"), testing::Not(Mentions("ball.unknown"))));
}

TEST_F(Window, Batch_NamesTheBadFile_AndDoesTheRest) {
    open(writeRamp("a.npy"));
    addStep("dilate");
    ASSERT_TRUE(QFile::copy(file("a.npy"), file("b##.npy")));
    pickMenu({"File", "Batch"});
    for (const QString& input : {writeText("bad.npy", "no image"), file("a.npy"), file("b##.npy")}) {
        click("Add files");
        answerFileDialog(input);
    }
    type("Output folder", scratch.path());
    choose("Format", "NumPy");
    click("Run");
    settle();
    EXPECT_THAT(notices(), testing::AllOf(Mentions("Saved 2 of 3"), Mentions("bad.npy: ")));
    EXPECT_TRUE(sameVoxels(voxelsOf(file("a-result.npy")), expectedResult()));
    EXPECT_TRUE(QFile::exists(file("b---result.npy"))) << "the marks in its name do not ask for numbered slices";
}

TEST_F(Window, ExportThatDoesNotFit_IsRetriedAsItWasAskedFor_WhateverIsOnShowByThen) {
    open(write("signed.npy", {.size = {8, 8, 1}, .type = VoxelType::Float32},
               [](const Index3& at, Frame) { return at[0] - 3.5; }));
    giveFile("Export", file("signed.png"));
    window().opening().openFiles({writeRamp()});
    settle();
    giveFile("Choose Another Format…", file("signed.nii"));
    EXPECT_TRUE(sameVoxels(voxelsOf(file("signed.nii")), voxelsOf(file("signed.npy"))));
}

TEST_F(Window, ExportOfNumberedSlices_ReplacesNoFileUnasked) {
    open(write("stack.npy", {.size = {8, 8, 3}}, [](const Index3& at, Frame) { return at[2]; }));
    writeText("s01.png", "precious");
    giveFile("Export", file("s##.png"));
    EXPECT_THAT(notices(), Mentions("exists already"));
    EXPECT_TRUE(readText(file("s01.png")) == "precious");
}

TEST_F(Window, Export_ReplacesAFile_OnceTheUserHasAgreed) {
    open(writeRamp());
    writeText("old.npy", "stale");
    QTimer agree;
    QObject::connect(&agree, &QTimer::timeout, [] {
        if (auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            question->button(QMessageBox::Yes)->click();
        }
    });
    agree.start(20);
    giveFile("Export", file("old.npy"));
    EXPECT_TRUE(sameVoxels(voxelsOf(file("old.npy")), expectedResult()));
}

TEST_F(Window, Cancel_StopsTheExportUnderWay_AndThenTheOneThatWaits) {
    for (const char* title : {"First", "Second"}) {
        window().session().tasks().write(title, [](Engine& /*engine*/, const Progress& progress) -> Delivery {
            while (true) {
                progress.report(0.25);
                QThread::msleep(2);
            }
        });
    }
    for (const char* title : {"First", "Second"}) {
        ASSERT_THAT(textOf("Activity"), Mentions(title));
        click("Cancel or resume");
    }
    settle();
    EXPECT_EQ(notices(), "");
}

}  // namespace voxlens::gui
