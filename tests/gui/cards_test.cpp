#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QScrollArea>
#include <QSlider>
#include <QTableView>
#include <QTest>
#include <algorithm>

#include "gui/document/step_wording.h"
#include "gui/panels/slider_controls.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {

TEST_F(Window, Search_KnowsTheNamesThatOtherProgramsUse) {
    open(writeBall());
    for (const auto& [typed, name] : std::vector<std::pair<QString, std::string>>{{"denoise", "gaussian"},
                                                                                  {"Despeckle", "median"},
                                                                                  {"Subtract Background...", "tophat"},
                                                                                  {"max projection", "project"},
                                                                                  {"MIP", "project"},
                                                                                  {"Analyze Particles", "label"},
                                                                                  {"top hat", "tophat"},
                                                                                  {"keep largest", "removeobjects"}}) {
        click("Add step");
        QTest::keyClicks(find("Search steps"), typed);
        const QListWidgetItem* first = find<QListWidget>("Steps")->item(0);
        EXPECT_EQ(first != nullptr ? first->data(Qt::UserRole).toString() : "", qt(name)) << typed.toStdString();
        QTest::keyClick(find("Search steps"), Qt::Key_Escape);
    }
}

TEST_F(Window, Search_AddsTheVariantThatWasAskedFor_OrSaysThatNothingMatches) {
    open(writeBall());
    for (const auto& [typed, step] : {std::pair{"mean projection", "project:mode=mean"},
                                      {"min projection", "project:mode=min"},
                                      {"keep largest", "removeobjects:keep=1"},
                                      {"flip vertically", "flip:axis=y"}}) {
        setSteps({});
        click("Add step");
        QTest::keyClicks(find("Search steps"), typed);
        QTest::keyClick(find("Search steps"), Qt::Key_Return);
        EXPECT_EQ(stepsText(), step);
    }
    click("Add step");
    QTest::keyClicks(find("Search steps"), "zebra");
    EXPECT_EQ(find<QListWidget>("Steps")->item(0)->text(), "No step matches.");
    QTest::keyClick(find("Search steps"), Qt::Key_Escape);
}

TEST_F(Window, KernelEditor_ShowsWhatTheWeightsAreDividedBy) {
    open(writeRamp());
    addStep("convolve");
    click("Step 1 kernel");
    settle();
    EXPECT_EQ(find<QDoubleSpinBox>("Step 1 divisor value")->value(), 9);
    QAbstractItemModel* cells = find<QTableView>("Cells")->model();
    cells->setData(cells->index(1, 1), "-8");
    settle();
    EXPECT_EQ(find<QDoubleSpinBox>("Step 1 divisor value")->value(), 1);
}

TEST(Numbers, KeepEveryDigitOfAnAmount_AndTheirMagnitudeInANarrowField) {
    EXPECT_EQ(amountText(6965771), "6,965,771");
    EXPECT_EQ(shortNumberText(-60266578598, 9), "-6.027e10");
    EXPECT_EQ(shortNumberText(1234.5, 9), "1234.5");
}

TEST(Captions, AreWordsAndNotCodeNames_AndEveryOperationHasSynonyms) {
    const QStringList codeNames{"Ksize", "Delta", "Index", "Sigma2", "Op", "With", "By", "X", "Perobject", "Like"};
    for (const Operation& operation : operations()) {
        EXPECT_FALSE(operation.synonyms.empty()) << operation.name;
        for (const Synonym& synonym : operation.synonyms) {
            for (const auto& [name, value] : synonym.values) {
                EXPECT_NO_THROW(Step(operation.name).set(name, value)) << synonym.words;
            }
        }
        for (const Parameter& parameter : operation.parameters) {
            EXPECT_FALSE(codeNames.contains(captionOf(parameter))) << operation.name << ' ' << parameter.name;
            EXPECT_TRUE(parameter.choiceCaptions.empty() ||
                        parameter.choiceCaptions.size() == parameter.choices.size());
        }
    }
}

TEST_F(Window, Card_FoldsToASummary_WhichFollowsItsStep) {
    open(writeRamp());
    setSteps({Step::parse("open:shape=box,radius=3"), Step::parse("laplacian:ksize=5")});
    click("Step 1 fold");
    settle();
    EXPECT_EQ(lookFor("Step 1 radius"), nullptr);
    EXPECT_LT(find("Step 1")->height(), 40);
    EXPECT_EQ(textOf("Step 1 summary"), "radius 3 · box");
    click("Step 2 move up");
    EXPECT_EQ(textOf("Step 2 summary"), "radius 3 · box");
    click("Step 1 fold");
    EXPECT_EQ(textOf("Step 1 summary"), "kernel size 5");
    click("Step 2 fold");
    dragSlider("Step 2 radius", 5);
    EXPECT_THAT(stepsText(), Mentions("radius=5"));
}

TEST_F(Window, NewCard_OpensInSight) {
    open(writeRamp());
    for (const char* name : {"erode", "dilate", "laplacian", "gaussian", "threshold", "removeobjects"}) {
        addStep(name);
        settle();
        const QWidget* card = find(QString("Step %1").arg(document().steps().size()));
        EXPECT_EQ(card->visibleRegion().boundingRect(), card->rect()) << name;
    }
}

TEST_F(Window, Slider_ThatHasNoScaleYet_ChangesNothing) {
    open(writeBall());
    std::vector<double> committed;
    SliderField field("Level", document(), [&](double value) { committed.push_back(value); });
    auto* slider = field.findChild<QSlider*>();
    QTest::keyClick(slider, Qt::Key_End);
    field.setScale({1, 2, 5}, 1);
    QTest::keyClick(slider, Qt::Key_End);
    EXPECT_EQ(committed, std::vector{5.0});
}

TEST_F(Window, Slider_HasTheCardsWidth_AndGivesSmallSizesRoom) {
    open(writeBall());
    setSteps({Step("erode"), Step("gaussian")});
    settle();
    for (const auto& [name, useful] : {std::pair{"Step 1 radius", 10}, {"Step 2 sigma", 3}}) {
        const auto* slider = find<QSlider>(name);
        EXPECT_GT(slider->width(), find("Step 1")->width() - 30);
        EXPECT_GT(dynamic_cast<SliderField&>(*slider->parentWidget()).notchOf(useful), 0.3 * slider->maximum());
    }
}

TEST(SliderStops, RiseFromEndToEnd_AndFavourTheBulkOfAnImage) {
    Statistics spots{.min = 100, .max = 60'000, .histogram = {99.5, 60'099.5, std::vector<std::int64_t>(1000)}};
    std::fill_n(spots.histogram.counts.begin(), 20, 100'000);
    spots.histogram.counts[998] = 1;
    const Stops stops = intensityStops(spots, true);
    EXPECT_LT(stops[stops.size() / 2], 1500);
    for (const auto& [all, span] : {std::pair{stops, Range{100, 60'000}},
                                    {growingStops({-255, 255}, 0.1), {-255, 255}},
                                    {growingStops({0.25, 8}, 0.05), {0.25, 8}},
                                    {evenStops({1, 31}, 2), {1, 31}},
                                    {evenStops({0, 0}, 1), {0, 0}}}) {
        EXPECT_EQ(all.front(), span.low);
        EXPECT_EQ(all.back(), span.high);
        EXPECT_EQ(std::ranges::adjacent_find(all, std::greater_equal()), all.end());
        EXPECT_LT(all.size(), 400);
    }
    EXPECT_THAT(growingStops({-10, 10}, 0.05), testing::IsSupersetOf({-1.0, 0.0, 1.0, 2.0}));
}

TEST_F(Window, Drag_Ends_WhenADialogSwallowsTheRelease) {
    open(writeBall());
    addStep("erode");
    settle();
    auto* slider = find<QSlider>("Step 1 radius");
    for (const auto& [widget, at] :
         {std::pair<QWidget*, QPointF>{slider, handleAt(slider, 1)}, {sliceView(), pointOf({9, 9, 12})}}) {
        press(widget, at);
        ASSERT_TRUE(document().inGesture());
        QDialog dialog(&window());
        dialog.open();
        EXPECT_FALSE(document().inGesture());
        EXPECT_FALSE(slider->isSliderDown());
        QTest::mouseRelease(dialog.windowHandle(), Qt::LeftButton);
        dialog.reject();
        const Index3 cursor = document().view().cursor;
        moveTo(widget, at + QPointF(40, 0));
        EXPECT_EQ(document().view().cursor, cursor);
        EXPECT_EQ(stepsText(), "erode");
    }
}

TEST_F(Window, Card_StaysInItsPlace_WhenADialogInterruptsItsDrag) {
    open(writeRamp());
    addStep("erode");
    addStep("dilate");
    settle();
    QWidget* card = find("Step 1");
    press(card, {60, 14});
    moveTo(card, {60.0, find("Step 2")->geometry().center().y() - card->y() + 9.0});
    QDialog dialog(&window());
    dialog.open();
    QTest::mouseRelease(dialog.windowHandle(), Qt::LeftButton);
    dialog.reject();
    EXPECT_EQ(stepsText(), "erode dilate");
}

}  // namespace voxlens::gui
