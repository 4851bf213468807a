#include <QApplication>
#include <QByteArray>
#include <QClipboard>
#include <QDir>
#include <QFile>
#include <QImage>
#include <QKeySequence>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QProcessEnvironment>
#include <QScrollBar>
#include <QTextBrowser>

#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

QString fixture(const QString& name) {
    return QString(GUI_FIXTURES) + '/' + name;
}

}  // namespace

TEST_F(Window, Workspace_KeepsFilesStepsViewsAndRegions_WhenItsFolderMoves) {
    QDir(scratch.path()).mkdir("study");
    open(writeBall("study/ball.nii"));
    addStep("erode");
    settle();
    choose("Colour map", "Magma");
    type("Highest level", "500");
    click("Box Region");
    drag(sliceView(), pointOf({4, 4, 12}), pointOf({20, 20, 12}));
    click("Navigate");
    drag(find("3D view"), {50, 50}, {90, 60});
    turnWheel(sliceView(), {90, 90}, 2, Qt::ControlModifier);
    settle();
    const QImage views = picture("Views");
    const QString mean = textOf("Mean");
    pressKeys(QKeySequence::Save);
    answerFileDialog(file("study/work"));
    pressKeys(QString("Ctrl+W"));

    ASSERT_TRUE(QDir().rename(file("study"), file("moved")));
    open(file("moved/work.voxlens"));
    EXPECT_EQ(stepsText(), "erode");
    EXPECT_EQ(textOf("Mean"), mean);
    EXPECT_EQ(picture("Views").copy(0, 40, 300, 250), views.copy(0, 40, 300, 250));
    EXPECT_NE(document().rendering().camera, Camera());
}

TEST_F(Window, WorkspaceOfVersion1_StillOpens_WithoutItsMissingImage) {
    open(fixture("version-1.voxlens"));
    EXPECT_THAT(notices(), Mentions("gone.nii"));
    EXPECT_EQ(stepsText(), "open:radius=2");
    EXPECT_EQ(document().view().comparison, Comparison::Split);
    EXPECT_EQ(document().view().maps, std::vector{ColourMap::Magma});
    EXPECT_EQ(document().rendering().mode, RenderMode::Maximum);
    EXPECT_EQ(textOf("Count"), "600");
}

TEST_F(Window, WorkspaceOfVersion2_KeepsBranchesSettingsAndTheRegionsPlace) {
    open(fixture("version-2.voxlens"));
    EXPECT_EQ(stepsText(), "gaussian:sigma=2 flip:from=input");
    EXPECT_EQ(std::tuple(document().recipe().content, document().recipe().intensity),
              std::tuple(Content::Intensity, 1));
    EXPECT_EQ(document().selection().region, (Region{{954, 50, 0}, {30, 20, 1}}));
}

TEST_F(Window, WorkspaceThatIsNewerOrDamaged_IsRefused) {
    const QString good = readText(fixture("version-1.voxlens"));
    open(writeText("newer.voxlens", R"({"format": "voxlens-workspace", "version": 4, "images": []})"));
    EXPECT_THAT(notices(), Mentions("newer Voxlens"));
    open(writeText("cut.voxlens", good.left(200).toUtf8()));
    EXPECT_THAT(notices(), Mentions("damaged"));
    open(writeText("odd.voxlens", QString(good).replace("\"cursor\": [", "\"cursor\": [\"x\", ").toUtf8()));
    EXPECT_THAT(notices(), Mentions("image 1 is damaged"));
    EXPECT_TRUE(window().session().documents().empty());
}

TEST_F(Window, AfterACrash_TheWorkspaceIsOfferedBack_ButNotThatOfALivingWindow) {
    open(writeRamp());
    addStep("blackhat");
    const QDir copies(file("state/recovery"));
    const auto copy = [&] { return copies.filePath(copies.entryList({"*.voxlens"}).value(0, "none")); };
    waitUntil([&] { return QFile::exists(copy()) && readText(copy()).contains("blackhat"); }, "a recovery copy");
    EXPECT_EQ(WindowDriver(file("state")).notices(), "");

    QFile::copy(copy(), copies.filePath("running-crashed.voxlens"));
    WindowDriver next(file("state"));
    click("Notice action");
    next.settle();
    EXPECT_EQ(next.document().steps().at(0).text(), "blackhat");
}

TEST_F(Window, ThemeLayoutAndRecentFiles_AreRemembered) {
    window().hide();
    {
        WindowDriver first(file("other"));
        first.open(writeRamp("a & b.npy"));
        first.pickMenu({"View", "Light Theme"});
        first.pickMenu({"View", "Panels", "Statistics"});
    }
    applyTheme(Theme::Dark);
    WindowDriver second(file("other"));
    EXPECT_EQ(currentTheme(), Theme::Light);
    second.pickMenu({"File", "Open Recent", file("a ")});
    second.settle();
    EXPECT_EQ(second.document().name(), "a & b.npy");
    EXPECT_EQ(lookFor("Histogram"), nullptr);
    second.pickMenu({"View", "Panels", "Reset the Layout"});
    EXPECT_NE(lookFor("Histogram"), nullptr);
}

TEST(Settings, OfVersion1AreRead_AndNewerOnesAreLeftAlone) {
    const ScratchFolder folder;
    const QByteArray text = QByteArray::fromStdString(readTextFile(fixture("settings-version-1.ini"), 1000));
    writeWholeFile(folder.file("settings.ini"), text);
    EXPECT_EQ(Settings(folder.scratch.path()).theme(), Theme::Light);
    EXPECT_EQ(Settings(folder.scratch.path()).recentFiles(), (QStringList{"/data/a.nii", "/data/b.tif"}));

    const ScratchFolder other;
    const QByteArray newer = QByteArray(text).replace("version=1", "version=2");
    writeWholeFile(other.file("settings.ini"), newer);
    Settings(other.scratch.path()).addRecentFile("/data/c.png");
    EXPECT_EQ(Settings(other.scratch.path()).theme(), Theme::Dark);
    EXPECT_EQ(readTextFile(other.file("settings.ini"), 1000), newer.toStdString());
}

TEST_F(Window, SystemInformation_NamesTheDeviceAndTheOpenGlDriver) {
    pickMenu({"Help", "System Information"});
    const auto* report = find<QPlainTextEdit>("System information");
    waitUntil([&] { return !report->toPlainText().contains("looking"); }, "OpenGL");
    click("Copy");
    EXPECT_THAT(QApplication::clipboard()->text(), Mentions(qt(listDevices().front().name)));
}

TEST_F(Window, Program_SavesAScreenshot_EvenWithoutOpenGl) {
    const QStringList arguments{writeBall(), "--step", "erode:radius=2", "--screenshot"};
    ASSERT_EQ(runVoxlens(arguments + QStringList{file("with.png")}).status, 0);
    ASSERT_EQ(runVoxlens(arguments + QStringList{file("without.png")}, {"QT_XCB_GL_INTEGRATION=none"}).status, 0);
    const QImage with(file("with.png"));
    const QImage without(file("without.png"));
    const QRect slices(330, 110, 300, 700);
    const QRect volume(800, 550, 300, 250);
    EXPECT_EQ(with.copy(slices), without.copy(slices));
    EXPECT_NE(with.copy(volume), without.copy(volume));
}

TEST_F(Window, Program_FailsWithAMessage_WhereItCannotDoAsAsked) {
    const auto expectFailure = [](const Outcome& outcome, int status, const char* words) {
        EXPECT_EQ(outcome.status, status);
        EXPECT_THAT(outcome.errors, Mentions(words));
    };
    const QString ramp = writeRamp();
    expectFailure(runVoxlens({ramp, "--step", "erode:radios=2"}), 2, "radios");
    expectFailure(runVoxlens({file("gone.nii"), "--screenshot", file("a.png")}), 1, "gone.nii");
    expectFailure(runVoxlens({ramp, "--channel", "3", "--screenshot", file("a.png")}), 1, "channel 3");
    expectFailure(runVoxlens({ramp}, noDisplay()), 1, "no display");
    EXPECT_FALSE(QFile::exists(file("a.png")));
}

TEST_F(Window, Workspace_KeepsItsStepsAndItsCurrentImage_WhenAMaskOrAnotherImageIsGone) {
    open(writeRamp("gone.npy"));
    open(writeRamp("current.npy"));
    addStep("erode");
    window().opening().applyMask(writeRamp("mask.npy"));
    settle();
    open(writeRamp("last.npy"));
    window().session().setCurrent(1);
    writeWorkspace(workspaceOf(window().session()), file("work.voxlens"));
    ASSERT_TRUE(QFile::remove(file("gone.npy")) && QFile::remove(file("mask.npy")));

    open(file("work.voxlens"));
    EXPECT_THAT(notices(), testing::AllOf(Mentions("gone.npy"), Mentions("mask.npy")));
    EXPECT_EQ(window().session().documents().size(), 5);
    EXPECT_EQ(document().name(), "current.npy");
    EXPECT_EQ(stepsText(), "erode");
}

TEST_F(Window, MissingImages_CanBeLocated_AndComeBackWithTheirSteps) {
    open(writeRamp("first.npy"));
    addStep("erode");
    open(writeRamp("second.npy"));
    addStep("dilate");
    writeWorkspace(workspaceOf(window().session()), file("work.voxlens"));
    ASSERT_TRUE(QDir(scratch.path()).mkdir("moved") && QFile::rename(file("first.npy"), file("moved/renamed.npy")) &&
                QFile::rename(file("second.npy"), file("moved/second.npy")));
    open(file("work.voxlens"));
    EXPECT_THAT(notices(), testing::AllOf(Mentions("first.npy is missing"), Mentions("second.npy is missing")));

    giveFile("Notice action", writeText("wrong.npy", "not an image"));
    EXPECT_THAT(notices(), testing::AllOf(Mentions("wrong.npy"), Mentions("first.npy is missing")));
    giveFile("Notice action", file("moved/renamed.npy"));
    ASSERT_EQ(window().session().documents().size(), 4);
    EXPECT_EQ(stepsText(), "dilate");
    window().session().setCurrent(2);
    EXPECT_EQ(document().name(), "renamed.npy");
    EXPECT_EQ(stepsText(), "erode");
}

TEST_F(Window, Locating_NeverTakesOneImageForAnotherOfTheSameName) {
    const QDir root(scratch.path());
    for (const int patient : {1, 2, 3}) {
        const QString folder = "study/" + QString::number(patient);
        ASSERT_TRUE(root.mkpath(folder));
        open(write(folder + "/scan.npy", {.size = {8, 8, 1}}, [=](const Index3&, Frame) { return 10.0 * patient; }));
    }
    writeWorkspace(workspaceOf(window().session()), file("work.voxlens"));
    ASSERT_TRUE(QDir(root).rename("study/3", "elsewhere") && QDir(root).rename("study", "moved"));
    open(file("work.voxlens"));
    giveFile("Notice action", file("moved/1/scan.npy"));
    ASSERT_EQ(window().session().documents().size(), 5);
    EXPECT_EQ(textOf("Maximum"), "20");
    EXPECT_THAT(notices(), Mentions("3/scan.npy is missing"));
}

TEST_F(Window, Locating_NeverTakesOneFileOfAStackTwice) {
    const QDir root(scratch.path());
    ASSERT_TRUE(root.mkpath("study/1") && root.mkpath("study/2"));
    const QStringList slices{writeRamp("study/1/a.npy"), writeRamp("study/2/a.npy")};
    open(slices[0]);
    const DocumentState stack{"stack", {{{pathOf(slices[0]), pathOf(slices[1])}}, document().image()}};
    writeWorkspace({.documents = {stack}}, file("work.voxlens"));
    ASSERT_TRUE(QDir(root).rename("study", "moved"));
    const MissingImage missing = readWorkspace(file("work.voxlens"), 1 << 30, {}).missing.at(0);
    const Workspace wrong = missing.restore(file("moved/2/a.npy"), {});
    EXPECT_THAT(wrong.problems.join('\n'), Mentions("another file of the same stack"));
    EXPECT_EQ(wrong.missing.size(), 1);
    EXPECT_EQ(missing.restore(file("moved/1/a.npy"), {}).documents.at(0).edits.image->info().size[2], 2);
}

TEST_F(Window, Locating_AsksForAFileOrAFolder_AsTheImageWas) {
    const QDir root(scratch.path());
    ASSERT_TRUE(root.mkpath("study/scan.v2"));
    const QStringList slices{writeRamp("study/scan.v2/a1.npy"), writeRamp("study/scan.v2/a2.npy")};
    open(file("study/scan.v2"));
    window().session().add({"stack", {{{pathOf(slices[0]), pathOf(slices[1])}}, document().image()}});
    writeWorkspace(workspaceOf(window().session()), file("work.voxlens"));
    ASSERT_TRUE(QDir(root).rename("study", "moved"));
    const Workspace workspace = readWorkspace(file("work.voxlens"), 1 << 30, {});
    ASSERT_EQ(workspace.missing.size(), 2);
    EXPECT_TRUE(workspace.missing[0].isFolder);
    EXPECT_FALSE(workspace.missing[1].isFolder);
    const Workspace stack = workspace.missing[1].restore(file("moved/scan.v2/a2.npy"), {});
    EXPECT_EQ(stack.documents.at(0).edits.image->info().size[2], 2);
}

TEST_F(Window, SavingAWorkspace_WarnsOfAnImageThatIsGone) {
    open(writeRamp());
    QFile::remove(file("ramp.npy"));
    pickMenu({"File", "Save Workspace…"});
    answerFileDialog(file("a.voxlens"));
    EXPECT_THAT(notices(), Mentions("ramp.npy is no longer on disk"));
}

TEST_F(Window, WithoutAPlaceForRecoveryCopies_TheWindowSaysSo) {
    WindowDriver homeless(writeText("not a folder", "") + "/state");
    homeless.open(writeRamp());
    waitUntil([&] { return !homeless.notices().isEmpty(); }, "a notice");
    EXPECT_THAT(homeless.notices(), Mentions("Save Workspace"));
}

TEST_F(Window, Manual_OpensAtTheTutorial_AndFollowsLinks) {
    pickMenu({"Help", "Manual"});
    auto* text = find<QTextBrowser>("Manual text");
    EXPECT_THAT(text->toPlainText(), Mentions("Count nuclei"));
    text->setSource(QUrl("performance.md#beyond-memory"));
    EXPECT_EQ(find<QListWidget>("Manual pages")->currentItem()->text(), "Performance");
    EXPECT_GT(text->verticalScrollBar()->value(), text->verticalScrollBar()->maximum() / 2);
}

TEST_F(Window, TwoCrashedWindows_AreOfferedBackOneAfterTheOther) {
    for (const char* name : {"one", "two"}) {
        writeText(QString("state/recovery/running-%1.voxlens").arg(name), name);
    }
    Recovery recovery(window().session(), file("state/recovery"));
    QStringList offered;
    while (recovery.collectCrashed()) {
        offered << readText(recovery.lastWorkspace());
    }
    EXPECT_THAT(offered, testing::UnorderedElementsAre("one", "two"));
}

}  // namespace voxlens::gui
