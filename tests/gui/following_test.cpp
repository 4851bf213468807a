// What follows a slider beside the slices: the contrast, the statistics and the 3D view.

#include <QLabel>
#include <QSlider>
#include <QTableView>
#include <algorithm>
#include <cmath>

#include "compute/ops/node.h"
#include "gui/panels/slider_controls.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

double wavyNoise(const Index3& at, Frame /*frame*/) {
    return 2000 + 1500 * std::cos(at[0] / 9.0) * std::cos(at[1] / 11.0) * std::cos(at[2] / 7.0) +
           static_cast<double>((at[0] * 7919 + at[1] * 104729 + at[2] * 1299709) % 211);
}

ImagePtr wavyImage(const Index3& size) {
    std::vector<double> values;
    for (const Region& voxel : tilesOf(Region::whole(size), {1, 1, 1})) {
        values.push_back(wavyNoise(voxel.start, {}));
    }
    return makeImage(Volume::of(VoxelType::UInt16, size, values));
}

}  // namespace

class Following : public Window {
protected:
    void hold(const QString& name) {
        held = find<QSlider>(name);
        press(held, handleAt(held, held->value()));
    }

    void slideTo(double value) {
        moveTo(held, handleAt(held, dynamic_cast<SliderField&>(*held->parentWidget()).notchOf(value)));
        waitUntil([this] { return !results().preview().lane().busy(); }, "the slices");
    }

    void letGo() { release(held, handleAt(held, held->value())); }
    Levels levels() { return chosenStyle(document(), Aspect::Result).levels; }

    QSlider* held = nullptr;
};

TEST_F(Following, AutomaticContrast_KeepsUpWithALaplacian_AndDoesNotJumpOnRelease) {
    open(write("waves.npy", {.size = {48, 40, 32}, .type = VoxelType::UInt16}, wavyNoise));
    addStep("laplacian");
    settle();
    hold("Step 1 ksize");
    for (const double size : {3, 5, 9, 15, 7}) {
        slideTo(size);
        const Spread shown = spreadOf(results().preview().slice(0).result->planes);
        const double reach = std::max(-shown.low, shown.high);
        EXPECT_GT(levels().high, reach / 2) << size;
        EXPECT_LT(levels().high, reach * 2) << size;
        EXPECT_EQ(chosenStyle(document(), Aspect::Result).map, ColourMap::Diverging);
    }
    const Levels dragged = levels();
    letGo();
    settle();
    EXPECT_EQ(levels(), dragged);

    hold("Step 1 scale");
    for (const double scale : {1.2, 1.4, 2.0}) {
        slideTo(scale);
        EXPECT_NEAR(levels().high / dragged.high, scale, 0.01) << "it moves with each notch, not in jumps";
    }
    letGo();
}

TEST_F(Following, Contrast_OfAStageThatWasMeasuredEarlier_OwesNothingToTheStageShownBefore) {
    open(write("waves.npy", {.size = {48, 40, 1}, .type = VoxelType::UInt16}, wavyNoise));
    document().addStep(Step::parse("tophat:radius=5"));
    document().addStep(Step::parse("threshold"));
    settle();
    document().showStage(1);
    settle();
    EXPECT_NEAR(levels().high / spreadOf(results().preview().slice(0).result->planes).high, 1, 0.5);
}

TEST_F(Following, DilatedCt_StaysGrey_ThoughItsValuesComeToStraddleZero) {
    open(write("ct.npy", {.size = {64, 48, 1}, .type = VoxelType::Int16}, [](const Index3& at, Frame) {
        return at[0] < 24 ? -1000.0 : at[0] == 60 && at[1] == 0 ? 1500.0 : 0.0;
    }));
    addStep("dilate");
    settle();
    hold("Step 1 radius");
    for (const double radius : {2, 5, 9}) {
        slideTo(radius);
        EXPECT_EQ(chosenStyle(document(), Aspect::Result).map, ColourMap::Grey) << radius;
    }
    letGo();
    settle();
    EXPECT_EQ(chosenStyle(document(), Aspect::Result).map, ColourMap::Grey);
}

TEST(ContrastMemory, OtherSteps_DoNotInheritALooseAutomaticContrast_ButDoTheUsers) {
    ContrastMemory memory;
    memory.follow(Aspect::Before, {1000, 2000, 3000}, false);
    const auto showOtherSteps = [&](const Spread& spread) {
        memory.release(Aspect::Result);
        memory.follow(Aspect::Result, spread, false);
        return memory.of(Aspect::Result).levels;
    };
    EXPECT_EQ(showOtherSteps({0, 50, 100}), (Levels{0, 100}));
    EXPECT_EQ(showOtherSteps({0, 50, 95}), (Levels{0, 100}));
    EXPECT_EQ(showOtherSteps({0, 30, 60}), (Levels{0, 60}));
    memory.setLevels(Aspect::Result, {5, 20});
    EXPECT_EQ(showOtherSteps({0, 20, 40}), (Levels{5, 20}));
    EXPECT_EQ(showOtherSteps({1300, 2000, 2500}), (Levels{1000, 3000}));
}

TEST(ContrastMemory, Results_OfAnUnsignedInput_AreCentredOnceTheyStraddleZero) {
    ContrastMemory memory;
    memory.follow(Aspect::Before, {0, 20, 200}, false);
    memory.follow(Aspect::Result, {0, 20, 200}, true);
    memory.track(Aspect::Result, {-55, 0, 48});
    memory.follow(Aspect::Result, {-55, 0, 48}, true);
    EXPECT_TRUE(memory.of(Aspect::Result).centred);
}

TEST_F(Following, AutomaticContrast_KeepsUpWithAKernelsWeight) {
    open(writeRamp());
    addStep("convolve");
    choose("Step 1 preset", "sharpen");
    click("Step 1 kernel");
    settle();
    const double before = levels().high;
    QAbstractItemModel* cells = find<QTableView>("Cells")->model();
    cells->setData(cells->index(1, 1), "104");
    waitUntil([this] { return !results().preview().lane().busy(); }, "the slices");
    EXPECT_NEAR(levels().high / before, 100, 10);
}

TEST_F(Following, Contrast_StaysUnderAMildFilter_AndWheneverTheUserHasSetIt) {
    open(writeBall());
    addStep("gaussian");
    settle();
    const Levels automatic = levels();
    hold("Step 1 sigma");
    slideTo(1.5);
    expectSlicesExact();
    EXPECT_EQ(levels(), automatic);
    letGo();

    type("Highest level", "1234");
    hold("Step 1 sigma");
    slideTo(20);
    letGo();
    settle();
    EXPECT_EQ(levels().high, 1234);
    click("Auto contrast");
    EXPECT_LT(levels().high, 500);
}

TEST_F(Following, VolumeEstimate_IsMarked_AndGivesWayWhileTheSliderIsHeld) {
    open(writeBall());
    addStep("erode");
    results().wholeFrame().setVolumeLimits({.still = 1 << 24, .live = 4000});
    settle();
    auto* view = find<VolumeView>("3D view");

    const auto marked = [] {
        const QImage corner = picture("3D view").copy(0, 0, 90, 34);
        const auto* pixels = reinterpret_cast<const QRgb*>(corner.constBits());
        return std::any_of(pixels, pixels + corner.sizeInBytes() / 4,
                           [](QRgb pixel) { return qRed(pixel) > qBlue(pixel) + 100; });
    };
    EXPECT_FALSE(marked());
    hold("Step 1 radius");
    slideTo(4);
    const std::string key = volumeRequestsOf(document()).front().key();
    waitUntil([&] { return view->shownScene().subject()->key == key; }, "a 3D frame of this value");
    EXPECT_TRUE(view->shownScene().isEstimate());
    EXPECT_TRUE(marked());

    settle();
    EXPECT_TRUE(document().inGesture());
    EXPECT_FALSE(view->shownScene().isEstimate());
    EXPECT_EQ(view->shownScene().subject()->size, document().shown().info().size);
    EXPECT_FALSE(marked());
    letGo();
}

TEST_F(Following, StatisticsEstimate_IsMarked_CannotBeCopiedOrExported_AndIsReplaced) {
    window().session().add({"waves", {{{"waves"}}, wavyImage({160, 160, 160})}});
    setSteps({Step::parse("median:radius=2")});
    WholeFrameResults& wholeFrame = results().wholeFrame();
    bool seen = false;
    const QObject scope;
    QObject::connect(&wholeFrame, &WholeFrameResults::changed, &scope, [&] {
        const auto* mean = qobject_cast<QLabel*>(lookFor("Mean"));
        if (wholeFrame.statisticsFreshness() == Freshness::Estimate && mean != nullptr) {
            seen = true;
            EXPECT_THAT(textOf("Statistics scope"), Mentions("Estimate"));
            EXPECT_THAT(mean->text(), Mentions("≈"));
            EXPECT_EQ(mean->textInteractionFlags(), Qt::NoTextInteraction);
            EXPECT_EQ(lookFor("Go to maximum"), nullptr);
        }
    });
    // An estimate comes whenever the exact result takes a while, which a larger radius makes sure of.
    for (int radius = 2; !seen && radius <= 12; ++radius) {
        setSteps({Step::parse("median:radius=" + std::to_string(radius))});
        waitUntil([&] { return wholeFrame.statisticsFreshness() != Freshness::Stale; }, "statistics");
    }
    ASSERT_TRUE(seen);
    giveFile("Export the statistics as CSV", file("statistics.csv"));
    const Statistics exact = Engine().statistics(document().shown(), {});
    EXPECT_EQ(wholeFrame.statisticsFreshness(), Freshness::Exact);
    EXPECT_EQ(textOf("Mean"), numberText(exact.mean, 6));
    EXPECT_EQ(textOf("Statistics scope"), "Whole volume");
    EXPECT_NEAR(readText(file("statistics.csv")).split('\n').at(1).split(',').at(6).toDouble(), exact.mean, 1e-9);
}

TEST(LiveUpdate, Estimates_ResembleTheExactResult) {
    Engine engine;
    for (const char* step : {"erode:radius=2", "gaussian:sigma=6", "median:radius=3", "crop:x=20,width=50"}) {
        SCOPED_TRACE(step);
        const Pipeline pipeline(wavyImage({96, 96, 96}), {Step::parse(step)});
        const Selection round{.region = Region{{4, 8, 8}, {40, 80, 80}}, .ellipsoid = true};
        const LiveUpdate update{.measuredVoxels = MeasuredVoxels{pipeline.result(), {}, round},
                                .volumes = {{DisplayVolume::Image, pipeline, {0}}},
                                .limits = {.live = 40'000},
                                .expectedMs = 1e6};
        const Statistics exact = engine.statistics(pipeline, {}, round);
        const Statistics whole = engine.statistics(pipeline, {});
        int heard = 0;
        update.run(
            engine, {},
            [&](const LiveUpdate::Figures& figures) {
                ++heard;
                EXPECT_EQ(figures.estimate, !engine.device().gpu);
                EXPECT_GE(figures.statistics.min, exact.min);
                EXPECT_LE(figures.statistics.max, exact.max);
                EXPECT_NEAR(figures.statistics.mean, exact.mean, 0.5 * exact.deviation);
                EXPECT_NEAR(figures.statistics.count, exact.count, 0.25 * exact.count);
            },
            [&](DisplayVolume::Part /*part*/, const DisplayVolumePtr& volume) {
                ++heard;
                EXPECT_TRUE(volume->estimate);
                EXPECT_NEAR(volume->ranges.at(0).high, whole.max, 0.15 * whole.max);
                for (int axis = 0; axis < 3; ++axis) {
                    EXPECT_NEAR(volume->size[axis] * volume->stride[axis], pipeline.info().size[axis],
                                volume->stride[axis] + 1);
                }
            });
        EXPECT_EQ(heard, 2);
    }
}

}  // namespace voxlens::gui
