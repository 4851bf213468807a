#include <QByteArray>
#include <QImage>
#include <QKeySequence>
#include <QLabel>
#include <QListWidget>
#include <QProgressBar>
#include <QPushButton>
#include <QTabBar>
#include <QTest>
#include <QThread>
#include <QWindow>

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

TEST_F(Window, SeveralDatasets_AreOfferedInAChooser) {
    drop({QString(GUI_FIXTURES) + "/two-datasets.h5"});
    auto* list = find<QListWidget>("Images");
    ASSERT_EQ(list->count(), 2);
    EXPECT_THAT(list->item(1)->text().toStdString(), testing::HasSubstr(" uint"));
    const auto showsVoxels = [list] {
        return list->item(1)->icon().pixmap(72).toImage().pixelColor(36, 36) != Qt::black;
    };
    waitUntil(showsVoxels, "the second thumbnail");
    click(list->viewport(), list->visualItemRect(list->item(1)).center());
    QTest::keyClick(list->window(), Qt::Key_Return);
    settle();
    EXPECT_EQ(textOf("Maximum"), "2");
    EXPECT_THAT(document().name().toStdString(), testing::MatchesRegex(R"(two-datasets \(.+\)\.h5)"));
}

TEST_F(Window, FileName_AppearsAsItIs_InTheTitleAndTheTab) {
    open(writeRamp());
    open(writeRamp("a[*]&b.npy"));
    EXPECT_EQ(window().windowHandle()->title(), "a[*]&b.npy — Voxlens");
    EXPECT_EQ(find<QTabBar>("Open images")->tabText(1), "a[*]&&b.npy");
}

}  // namespace voxlens::gui
