#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTableView>
#include <numeric>

#include "gui/charts/chart_view.h"
#include "gui/dialogs/batch_plot_dialog.h"
#include "gui/document/layer_images.h"
#include "gui/document/object_choice.h"
#include "gui/session/workspace.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

class Measured : public Window {
protected:
    /// Squares with sides of 3, 5, 7 and 9, whose values fall from 200 to 80.
    QString writeSquares(const QString& name = "squares.npy") {
        return write(name, {.size = {64, 20, 1}}, [](const Index3& at, Frame) {
            const std::int64_t index = at[0] / 16;
            return Region{{16 * index + 2, 4, 0}, {3 + 2 * index, 3 + 2 * index, 1}}.contains(at) ? 200 - 40 * index
                                                                                                  : at[1] % 3;
        });
    }

    void openSquares() {
        open(writeSquares());
        setSteps({Step::parse("threshold:above=50"), Step("label")});
        settle();
    }

    void pickColumns(const QStringList& path) {
        QMenu* menu = find<QPushButton>("Choose columns")->menu();
        emit menu->aboutToShow();
        for (const QString& text : path) {
            const QList<QAction*> actions = menu->actions();
            const auto found = std::ranges::find(actions, text, &QAction::text);
            ASSERT_NE(found, actions.end()) << text.toStdString();
            (*found)->menu() != nullptr ? void(menu = (*found)->menu()) : (*found)->trigger();
        }
        settle();
    }
};

TEST_F(Measured, AnObject_IsChosenInThePlotTheTableAndTheImageAlike) {
    openSquares();
    click("Plot the objects");
    choose("Plot up", "Median");
    settle();
    auto* plot = find<ChartView>("Plot");
    auto* table = find<QTableView>("Objects");
    EXPECT_THAT(plot->chart().x, testing::ElementsAre(9, 25, 49, 81));
    EXPECT_THAT(plot->chart().series.at(0).y, testing::ElementsAre(200, 160, 120, 80));
    click(plot, plot->placeOf({49, 120}));
    EXPECT_EQ(document().view().chosenLabel, 3);
    EXPECT_EQ(table->currentIndex().row(), 2);
    settle();
    click(sliceView(), pointOf({20, 6, 0}));
    EXPECT_EQ(plot->marked(), QPointF(25, 160));
    click(table->viewport(), table->visualRect(table->model()->index(0, 1)).center());
    EXPECT_EQ(plot->marked(), QPointF(9, 200));
}

TEST_F(Measured, ARangeInThePlot_BecomesAStep_AndThePlotAVectorFile) {
    openSquares();
    pickMenu({"Measure", "Plot Objects"});
    settle();
    auto* plot = find<ChartView>("Plot");
    const std::vector<double> counts = plot->chart().series.at(0).y;
    EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0.0), 4);
    drag(plot, plot->placeOf({17, 0.5}), plot->placeOf({60, 0.5}));
    settle();
    EXPECT_THAT(stepsText(), Mentions("label selectobjects:above="));
    EXPECT_THAT((*results().wholeFrame().objects())["label"], testing::ElementsAre(2, 3));
    for (const auto& [name, part] : {std::pair{"plot.svg", "Area (px²)"}, {"plot.pdf", "%PDF"}}) {
        giveFile("Save the plot", file(name));
        EXPECT_THAT(readText(file(name)), Mentions(part));
    }
    pressKeys(QKeySequence::Undo);
    EXPECT_EQ(stepsText(), "threshold:above=50 label");
}

TEST_F(Measured, ColumnsAndColours_AreChosen_AndKeptInTheWorkspace) {
    openSquares();
    pickColumns({"Perimeter"});
    pickColumns({"Colour By", "Mean"});

    EXPECT_EQ(colourAt({3, 5, 0}), QColor(tableOf(ColourMap::Viridis).back()));
    EXPECT_EQ(colourAt({53, 8, 0}), QColor(tableOf(ColourMap::Viridis).front()));
    pickColumns({"Count within Each", "1 · Threshold"});
    EXPECT_THAT((*results().wholeFrame().objects())["children"], testing::ElementsAre(1, 1, 1, 1));
    giveFile("Export the objects as CSV", file("objects.csv"));
    EXPECT_THAT(readText(file("objects.csv")), Mentions("mean,unit,surface,children\n"));
    writeWorkspace(workspaceOf(window().session()), file("kept.voxlens"));
    EXPECT_EQ(readWorkspace(file("kept.voxlens"), 0, {}).documents.at(0).view.value_or(ViewState()).colourBy, "mean");
}

TEST_F(Measured, ANewLayer_IsNotCounted_InPlaceOfARemovedOne) {
    openSquares();
    pickColumns({"Count within Each", "1 · Threshold"});
    click("Remove the layer");
    addLayer(document(), {document().recipe().idOf(1)});
    settle();
    EXPECT_EQ(results().wholeFrame().objects()->find("children"), nullptr);
}

TEST_F(Measured, ABatchsPlot_BringsSizesToOneUnit_AndSaysWhatItLeavesOut) {
    const auto fileIn = [](Unit unit) { return std::pair{std::string("a"), Table{unit, {{"volume", 2, {4e6}}}}}; };
    const std::vector files{fileIn(Unit::Millimetre), fileIn(Unit::Micrometre), fileIn(Unit::None)};
    showBatchPlot(&window(), std::make_shared<BatchTables::element_type>(files), {.size = {9, 9, 1}}, {});
    choose("Batch plot up", "Area");
    const ChartView* plot = find<ChartView>("Batch plot");
    EXPECT_THAT(plot->chart().x, testing::ElementsAre(4e6, testing::DoubleEq(4), testing::IsNan()));
    EXPECT_THAT(plot->window()->findChild<QLabel*>()->text(), Mentions("without a unit"));
}

TEST_F(Measured, TheAnalysis_FollowsTheStepsAndTheRegion) {
    open(writeSquares());
    pickMenu({"Measure", "Summary"});
    settle();
    EXPECT_THAT(textOf("Analysis note"), Mentions("such as a threshold"));
    setSteps({Step::parse("threshold:above=50")});
    settle();
    EXPECT_EQ(textOf("BV"), "164 px²");
    Roi roi;
    roi.redraw(document().shown().info(), Region{{0, 0, 0}, {10, 10, 1}});
    document().setRoi(roi, "Test");
    choose("The mask is", "of pores");
    settle();
    EXPECT_EQ(textOf("Porosity"), "0.09");
    choose("Analysis", "Slices");
    choose("Slices along", "along x");
    settle();
    EXPECT_THAT(find<ChartView>("Analysis plot")->chart().series.at(0).y,
                testing::ElementsAre(0, 0, 3, 3, 3, 0, 0, 0, 0, 0));
}

TEST_F(Measured, ABatch_MeasuresAFolderIntoOneTable) {
    openSquares();
    pickColumns({"Feret"});
    QDir(scratch.path()).mkdir("more");
    writeSquares("more/a.npy");
    writeSquares("more/b.npy");
    writeText("more/notes.txt", "");
    pickMenu({"File", "Batch"});
    click("Add a folder's images");
    answerFileDialog(file("more"));
    choose("Batch product", "One table, objects");
    find<QLineEdit>("Output folder")->setText(scratch.path());
    click("Run");
    settle();
    const QStringList lines = readText(file("objects.csv")).trimmed().split('\n');
    ASSERT_EQ(lines.size(), 9);
    EXPECT_TRUE(lines[0].startsWith("file,label,") && lines[0].endsWith(",feret"));
    EXPECT_TRUE(lines[8].startsWith(file("more/b.npy") + ",4,81,"));
    click("Notice action");
    EXPECT_THAT(find<ChartView>("Batch plot")->chart().x, testing::ElementsAre(9, 25, 49, 81, 9, 25, 49, 81));
}

}  // namespace
}  // namespace voxlens::gui
