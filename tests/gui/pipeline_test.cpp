#include <QAbstractItemModel>
#include <QApplication>
#include <QClipboard>
#include <QImage>
#include <QKeySequence>
#include <QListWidget>
#include <QProcess>
#include <QSlider>
#include <QTableView>
#include <QTest>
#include <algorithm>

#include "tests/gui/window_fixture.h"

namespace voxlens::gui {

TEST_F(Window, DropDragAndExport_GivesTheCommandLinesVoxels) {
    open(writeBall());
    addStep("erode");
    settle();
    const QStringList views{"Slice view 1", "Slice view 2", "Slice view 3", "3D view"};
    std::vector<QImage> earlier;
    std::ranges::transform(views, std::back_inserter(earlier), picture);

    dragSlider("Step 1 radius", 3);
    expectSlicesExact();
    EXPECT_EQ(stepsText(), "erode:radius=3");
    for (int view = 0; view < views.size(); ++view) {
        EXPECT_NE(picture(views[view]), earlier[view]) << views[view].toStdString();
    }
    EXPECT_THAT(textOf("Device"), Mentions("PU · "));
    EXPECT_THAT(textOf("Time taken"), Mentions("In view"));

    click("Input");  // Export writes the result, whatever is on show.
    giveFile("Export", file("window.nii"));
    ASSERT_EQ(
        QProcess::execute(VOXLENS_CLI, {"run", file("ball.nii"), "--step", "erode:radius=3", "-o", file("cli.nii")}),
        0);
    EXPECT_TRUE(sameVoxels(voxelsOf(file("window.nii")), voxelsOf(file("cli.nii"))));
    EXPECT_FALSE(sameVoxels(voxelsOf(file("window.nii")), voxelsOf(file("ball.nii"))));
}

TEST_F(Window, Drag_IsOneEdit_ToUndoAndRedo) {
    open(writeRamp());
    addStep("dilate");
    auto* slider = find<QSlider>("Step 1 radius");
    drag(slider, handleAt(slider, 25), handleAt(slider, 8));  // From the groove, which makes the handle jump first.
    EXPECT_EQ(stepsText(), "dilate:radius=8");
    pressKeys(QKeySequence::Undo);
    EXPECT_EQ(stepsText(), "dilate");
    pressKeys(QKeySequence::Undo);
    EXPECT_EQ(stepsText(), "");
    click("Redo");
    pressKeys(QString("Ctrl+Shift+Z"));
    EXPECT_EQ(textOf("Step 1 radius value"), "8");
    expectSlicesExact();
}

TEST_F(Window, Steps_CanBeReorderedSwitchedOffAndRemoved) {
    open(writeRamp());
    for (const char* name : {"erode", "dilate", "laplacian"}) {
        addStep(name);
    }
    click("Step 2 move up");
    EXPECT_EQ(stepsText(), "dilate erode laplacian");
    QWidget* card = find("Step 1");
    settle();
    drag(card, {60, 14}, {60.0, find("Step 2")->geometry().bottom() - card->y() + 0.0});
    EXPECT_EQ(stepsText(), "erode dilate laplacian");
    click("Step 3 on");
    click("Step 1 remove");
    EXPECT_EQ(stepsText(), "dilate (laplacian)");
    expectSlicesExact();
}

TEST_F(Window, ClickingAStep_ShowsItsOutput) {
    open(writeRamp());
    addStep("dilate");
    addStep("laplacian");
    click("Step 1 title");
    expectSlicesExact();
    EXPECT_EQ(results().preview().slice(0).result->valueAt(0, {10, 10, 0}), 32);
    click("Show the final result");
    EXPECT_EQ(document().stage(), 2);
}

TEST_F(Window, AddStepList_SearchesTheHelpToo) {
    open(writeRamp());
    pressKeys(QString("Ctrl+K"));
    EXPECT_GT(find<QListWidget>("Steps")->count(), std::ssize(operations()));
    type("Search steps", "fills dark gaps");
    EXPECT_EQ(stepsText(), "close");
    EXPECT_THAT(find("Step 1 title")->toolTip(), Mentions("Fills dark gaps"));
}

TEST_F(Window, EveryOperation_GetsAControlForEachParameterInUse) {
    open(writeRamp());
    results().setPaused(true);
    for (const Operation& operation : operations()) {
        setSteps({Step(operation.name)});
        results().setPaused(true);  // Only the form is of interest, and compiling every kernel takes long.
        find("Step 1");
        if (lookFor("Step 1 more") != nullptr) {
            click("Step 1 more");
        }
        for (const Parameter& parameter : operation.parameters) {
            EXPECT_EQ(lookFor("Step 1 " + qt(parameter.name)) != nullptr,
                      document().steps()[0].uses(parameter) && parameter.name != mainInputName)
                << operation.name << ' ' << parameter.name;
        }
    }
}

TEST_F(Window, Length_CanBePerAxisAndPhysical) {
    open(writeBall());
    addStep("erode");
    type("Step 1 radius value", "4");
    choose("Step 1 radius unit", "mm");
    EXPECT_EQ(stepsText(), "erode:radius=2mm");
    click("Step 1 radius linked");
    type("Step 1 radius z value", "0,5");
    EXPECT_EQ(stepsText(), "erode:radius=2x2x0.5mm");
    choose("Step 1 shape", "box");
    EXPECT_THAT(stepsText(), Mentions("shape=box"));
    expectSlicesExact();
}

TEST_F(Window, RefusedNumber_IsExplained_AndChangesNothing) {
    open(writeRamp());
    addStep("laplacian");
    type("Step 1 ksize value", "4");
    EXPECT_THAT(textOf("Step 1 problem"), Mentions("ksize"));
    EXPECT_EQ(textOf("Step 1 ksize value"), "1");
    type("Step 1 ksize value", "5");
    EXPECT_EQ(stepsText(), "laplacian:ksize=5");
    EXPECT_EQ(lookFor("Step 1 problem"), nullptr);
}

TEST_F(Window, StepThatDoesNotSuitItsInput_SaysSo_AndBlocksExport) {
    open(writeRamp());
    setSteps({Step("dilate"), Step::parse("erode:radius=2mm")});
    EXPECT_THAT(textOf("Step 2 problem"), Mentions("unit"));
    EXPECT_EQ(document().stage(), 1);
    click("Export");
    EXPECT_THAT(notices(), Mentions("Mend step 2"));
    choose("Step 2 radius unit", "pixels");
    EXPECT_EQ(document().stage(), 2);
}

TEST_F(Window, GridEditor_PastesEditsSavesAndLoads) {
    open(writeRamp());
    addStep("erode");
    click("Step 1 element");
    QApplication::clipboard()->setText("1\t0\r\n0\t1\r\n");
    click("Paste");
    EXPECT_EQ(stepsText(), "erode:element=[1 0;0 1]");
    auto* table = find<QTableView>("Cells");
    EXPECT_TRUE(table->model()->index(1, 1).data(Qt::UserRole).toBool());
    click(table->viewport(), table->visualRect(table->model()->index(0, 1)).center());
    click("Set to 1");
    click("Save…");
    answerFileDialog(file("element.txt"));
    type("Depth", "2");
    EXPECT_EQ(stepsText(), "erode:element=[0 0;0 0|1 1;0 1]");
    click("Load…");
    answerFileDialog(file("element.txt"));
    QApplication::clipboard()->setText("1 2\n3");
    click("Paste");
    EXPECT_THAT(textOf("Summary"), Mentions("line 2"));
    for (QWidget* view = sliceView(); QWidget * part : {find("Cells"), find("Paste"), find("Width")}) {
        EXPECT_EQ(part->window(), view->window());
        EXPECT_LT(part->mapToGlobal(part->rect().topRight()).x(), view->mapToGlobal(QPoint()).x())
            << "it covers no view";
    }
    click("Step 1 element");
    EXPECT_EQ(lookFor("Cells"), nullptr);
    EXPECT_EQ(stepsText(), "erode:element=[1 1;0 1]");
    expectSlicesExact();
}

TEST_F(Window, GridEditor_FollowsUndo) {
    open(writeRamp());
    addStep("erode");
    click("Step 1 element");
    type("Width", "5");
    EXPECT_THAT(stepsText(), Mentions("element="));
    pressKeys(QKeySequence::Undo);
    EXPECT_EQ(stepsText(), "erode");
    EXPECT_EQ(textOf("Width"), "3");
}

TEST_F(Window, Stencil_IsShownPlaneByPlane) {
    open(writeBall());
    addStep("laplacian");
    click("Step 1 show stencil");
    const QAbstractItemModel* cells = find<QTableView>("Cells")->model();
    EXPECT_EQ(cells->index(1, 1).data().toString(), "-6");
    dragSlider("Plane", 0);
    EXPECT_EQ(cells->index(1, 1).data().toString(), "1");
    EXPECT_FALSE(cells->flags(cells->index(1, 1)).testFlag(Qt::ItemIsEditable));
}

TEST_F(Window, ChoosingADevice_RecomputesOnIt) {
    open(writeRamp());
    addStep("dilate");
    const DeviceInfo device = listDevices().back();
    pickMenu({"Tools", "Device", (device.gpu ? "GPU · " : "CPU · ") + qt(device.name)});
    expectSlicesExact();
    EXPECT_EQ(results().preview().device(), device.name);
}

TEST_F(Window, EveryControl_HasAName_AndTabFollowsTheSteps) {
    open(writeBall());
    addStep("erode");
    addStep("gaussian");
    for (const QWidget* widget : window().findChildren<QWidget*>()) {
        const bool control =
            widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
        EXPECT_TRUE(!control || !widget->accessibleName().isEmpty()) << widget->metaObject()->className();
    }
    QStringList visited;
    find("Input")->setFocus();
    while (!visited.contains("Add step") && visited.size() < 60) {
        pressKeys(Qt::Key_Tab);
        visited << QApplication::focusWidget()->accessibleName();
    }
    EXPECT_EQ(visited.front(), "Step 1 fold");
    EXPECT_THAT(visited.join('|'), Mentions("Step 1 radius value|Step 1 radius|"));
    EXPECT_LT(visited.indexOf("Step 1 radius"), visited.indexOf("Step 2 on"));
    EXPECT_EQ(visited.back(), "Add step");
}

TEST_F(Window, HalfTypedNumber_GoesWithItsStep) {
    open(writeRamp());
    for (const char* follower : {"laplacian", "dilate"}) {
        setSteps({Step("erode"), Step(follower)});
        for (const QString& left : {QString(follower), QString()}) {
            if (QWidget* field = lookFor("Step 1 radius value")) {
                field->setFocus();
                QTest::keyClicks(field, "5");
            }
            click("Step 1 remove");
            EXPECT_EQ(stepsText(), left);
            settle();
        }
    }
}

TEST_F(Window, HalfTypedNumber_DoesNotCutIntoRedo) {
    open(writeRamp());
    addStep("erode");
    click("Step 1 on");
    click("Undo");
    find("Step 1 radius value")->setFocus();
    QTest::keyClicks(find("Step 1 radius value"), "5");
    click("Redo");
    EXPECT_EQ(stepsText(), "(erode)");
    click("Undo");
    EXPECT_EQ(stepsText(), "erode");
    EXPECT_EQ(textOf("Step 1 radius value"), "1");
}

TEST_F(Window, SlidingOffAStepsButton_LeavesTheStepsAlone) {
    open(writeRamp());
    addStep("erode");
    addStep("dilate");
    settle();
    drag(find("Step 1 remove"), {8, 8}, {8, 400});
    EXPECT_EQ(stepsText(), "erode dilate");
    drag(find("Step 1"), {60, 14}, {60, 400}, Qt::RightButton);
    EXPECT_EQ(stepsText(), "erode dilate");
}

TEST_F(Window, StepThatGoesInMidEdit_EndsTheEdit) {
    open(writeRamp());
    addStep("erode");
    click("Step 1 element");
    setSteps({Step("laplacian")});  // As when a recipe that was still being read arrives.
    settle();
    addStep("dilate");
    pressKeys(QKeySequence::Undo);
    EXPECT_EQ(stepsText(), "laplacian");
}

}  // namespace voxlens::gui
