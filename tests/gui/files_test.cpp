#include <QApplication>
#include <QByteArray>
#include <QClipboard>
#include <QDir>
#include <QFile>
#include <QFileDialog>
#include <QFileInfo>
#include <QImage>
#include <QKeySequence>
#include <QLabel>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProcess>
#include <QProgressBar>
#include <QPushButton>
#include <QTabBar>
#include <QTest>
#include <QThread>
#include <QTimer>
#include <QWindow>
#include <memory>
#include <stdexcept>

#include "compute/pipeline/recipe.h"
#include "gui/results/sampling.h"
#include "gui/session/command_line.h"
#include "io/samples.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {

TEST_F(Window, EmptyWindow_OffersSamples_AndOpensFromTheMenu) {
    click(qt(samples().front().title));
    settle();
    EXPECT_EQ(lookFor("Welcome"), nullptr);
    pressKeys(QKeySequence::Open);
    answerFileDialog(writeRamp());
    settle();
    EXPECT_EQ(document().name(), "ramp.npy");
}

TEST_F(Window, BadFile_IsNamedAsPlainText_AndTheOpenImageStays) {
    open(writeRamp());
    addStep("erode");
    open(writeText("<b>bad & worse.nii", "no image"));
    EXPECT_THAT(notices(), Mentions("<b>bad & worse.nii"));
    EXPECT_EQ(find("Notice")->findChild<QLabel*>()->textFormat(), Qt::PlainText);
    open(writeText("bad.json", "{"));
    EXPECT_THAT(notices(), Mentions("bad.json"));
    EXPECT_EQ(stepsText(), "erode");
    EXPECT_EQ(window().session().documents().size(), 1);
}

TEST_F(Window, OpeningASample_TakesAwayAnEarlierError) {
    open(writeText("bad.nii", "no image"));
    waitUntil([] { return find("Notice")->property("old").toBool(); }, "time to read the error");
    click(qt(samples().front().title));
    settle();
    EXPECT_EQ(notices(), "");
}

TEST_F(Window, LongTask_ShowsProgress_AndCanBeCancelled) {
    window().session().tasks().read("Opening something endless", [](const Progress& progress) -> Delivery {
        while (true) {
            progress.report(0.25);
            QThread::msleep(2);
        }
    });
    waitUntil([] { return find<QProgressBar>("Progress")->value() == 25; }, "progress");
    click("Cancel or resume");
    settle();
    EXPECT_EQ(notices(), "");
    EXPECT_EQ(lookFor("Progress"), nullptr);
}

TEST_F(Window, OpenImages_EachKeepTheirSteps_AndAClosedOneCanBeReopened) {
    open(writeRamp("first.npy"));
    addStep("erode");
    open(writeRamp("second.npy"));
    EXPECT_EQ(stepsText(), "");
    auto* tabs = find<QTabBar>("Open images");
    click(tabs, tabs->tabRect(0).center());
    EXPECT_EQ(stepsText(), "erode");
    expectSlicesExact();
    pressKeys(QString("Ctrl+W"));
    EXPECT_EQ(document().name(), "second.npy");
    click("Notice action");
    EXPECT_EQ(stepsText(), "erode");
}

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
    document().setSteps({Step::parse("erode:element=[1 0;1 1]"), Step("dilate"), Step("laplacian")}, "Test");
    click("Step 2 on");
    pickMenu({"Recipe", "Copy as Command Line"});
    QProcess shell;
    shell.setWorkingDirectory(scratch.path());
    shell.start("sh", {"-c", shellQuoted(QFileInfo(VOXLENS_CLI).path()) + '/' + QApplication::clipboard()->text()});
    ASSERT_TRUE(shell.waitForFinished(-1));
    ASSERT_EQ(shell.exitCode(), 0) << shell.readAllStandardError().toStdString();
    EXPECT_TRUE(sameVoxels(voxelsOf(file("it's $(a) ramp-result.tif")), expectedResult()));
}

TEST_F(Window, Export_RecordsItsRecipe_WhichADropReplays) {
    open(writeBall());
    addStep("close");
    exportTo(file("closed.nii"));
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
    exportTo(file("flat.png"));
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
    exportTo(file("ball.unknown"));
    EXPECT_THAT(notices(), Mentions("ball.unknown"));
    waitUntil([] { return find("Notice")->property("old").toBool(); }, "time to read the error");
    exportTo(file("ball.nrrd"));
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

TEST_F(Window, RawFile_IsDescribedInADialog_WithALivePreview) {
    QByteArray bytes;
    for (int voxel = 0; voxel < 12 * 10 * 2; ++voxel) {
        bytes.append(char(1)).append(char(voxel % 12));
    }
    drop({writeText("scan.raw", "HEAD" + bytes)});
    const QImage guessed = picture("Preview");
    choose("Voxel type", "uint16");
    choose("Byte order", "big");
    type("Width", "12");
    type("Height", "10");
    type("Depth", "3");
    type("Header bytes", "4");
    EXPECT_FALSE(find("Size check")->window()->findChild<QPushButton*>("primary")->isEnabled());
    type("Depth", "2");
    EXPECT_THAT(textOf("Size check"), Mentions("whole file"));
    EXPECT_NE(picture("Preview"), guessed);
    QTest::keyClick(find("Depth"), Qt::Key_Return);
    settle();
    EXPECT_EQ(textOf("Maximum"), "267");
}

TEST_F(Window, SpacingUnitAndAxes_CanBeCorrected_AndUndone) {
    open(write("stack.npy", {.size = {8, 8, 5}}, [](const Index3& at, Frame) { return at[2]; }));
    pickMenu({"Edit", "Spacing and Axes"});
    type("Spacing x", "0.25");
    choose("Unit", "µm");
    choose("Axes", "time, y");
    click("Apply");
    settle();
    const ImageInfo corrected = document().shown().info();
    EXPECT_EQ(corrected.geometry.spacing[0], 0.25);
    EXPECT_EQ(corrected.geometry.unit, Unit::Micrometre);
    EXPECT_EQ(corrected.times, 5);
    pressKeys(QKeySequence::Undo);
    EXPECT_EQ(document().shown().info().size[2], 5);
    expectSlicesExact();
}

TEST_F(Window, SlicesDroppedTogether_FormAStack_AndAGapIsReported) {
    drop({writeRamp("s1.png"), writeRamp("s2.png"), writeRamp("s4.png")});
    settle();
    EXPECT_EQ(document().shown().info().size[2], 3);
    EXPECT_EQ(find("Notice")->property("level"), "warning");
}

TEST_F(Window, SystemInformation_NamesTheDeviceAndTheOpenGlDriver) {
    pickMenu({"Help", "System Information"});
    const auto* report = find<QPlainTextEdit>("System information");
    waitUntil([&] { return !report->toPlainText().contains("looking"); }, "OpenGL");
    click("Copy");
    EXPECT_THAT(QApplication::clipboard()->text(), Mentions(qt(listDevices().front().name)));
}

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
                const Volume sampled = Sampler{engine, pipeline, {}, limit}.sample(region, stride, {});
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

TEST_F(Window, SeveralDatasets_AreOfferedInAChooser) {
    drop({QString(GUI_FIXTURES) + "/two-datasets.h5"});
    auto* list = find<QListWidget>("Images");
    ASSERT_EQ(list->count(), 2);
    click(list->viewport(), list->visualItemRect(list->item(1)).center());
    QTest::keyClick(list->window(), Qt::Key_Return);
    settle();
    EXPECT_EQ(textOf("Maximum"), "2");
}

TEST_F(Window, ExportThatDoesNotFit_IsRetriedAsItWasAskedFor_WhateverIsOnShowByThen) {
    open(write("signed.npy", {.size = {8, 8, 1}, .type = VoxelType::Float32},
               [](const Index3& at, Frame) { return at[0] - 3.5; }));
    exportTo(file("signed.png"));
    window().opening().openFiles({writeRamp()});
    settle();
    click("Choose Another Format…");
    answerFileDialog(file("signed.nii"));
    settle();
    EXPECT_TRUE(sameVoxels(voxelsOf(file("signed.nii")), voxelsOf(file("signed.npy"))));
}

TEST_F(Window, ExportOfNumberedSlices_ReplacesNoFileUnasked) {
    open(write("stack.npy", {.size = {8, 8, 3}}, [](const Index3& at, Frame) { return at[2]; }));
    writeText("s01.png", "precious");
    exportTo(file("s##.png"));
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
    exportTo(file("old.npy"));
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

TEST_F(Window, FileName_AppearsAsItIs_InTheTitleAndTheTab) {
    open(writeRamp());
    open(writeRamp("a[*]&b.npy"));
    EXPECT_EQ(window().windowHandle()->title(), "a[*]&b.npy — Voxlens");
    EXPECT_EQ(find<QTabBar>("Open images")->tabText(1), "a[*]&&b.npy");
}

}  // namespace voxlens::gui
