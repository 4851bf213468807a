#include <QVector3D>

#include <QByteArray>
#include <QImage>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QSurfaceFormat>
#include <QTabBar>
// qFromLittleEndian
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "gui/render/ray_caster.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

int litPixels(const QImage& picture) {
    const auto* pixels = reinterpret_cast<const QRgb*>(picture.constBits());
    return static_cast<int>(
        std::count_if(pixels, pixels + picture.sizeInBytes() / 4, [](QRgb pixel) { return qRed(pixel) > 40; }));
}

/// The summed difference of two pictures, as a share of the second's light.
double differenceOf(const QImage& first, const QImage& second) {
    double difference = 0;
    double light = 0;
    for (qsizetype index = 0; index < second.sizeInBytes(); ++index) {
        difference += std::abs(first.constBits()[index] - second.constBits()[index]);
        light += index % 4 == 3 ? 0 : second.constBits()[index];
    }
    return difference / light;
}

/// Draws a scene in an OpenGL context of its own.
QImage castRays(const Scene& scene, bool onCpu) {
    QSurfaceFormat format;
    format.setVersion(3, 2);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QOffscreenSurface surface;
    surface.setFormat(format);
    surface.create();
    QOpenGLContext context;
    context.setFormat(format);
    const RenderControl control;
    return context.create() && context.makeCurrent(&surface) ? RayCaster(onCpu, control).draw(scene, false) : QImage();
}

void showRenderingPanel() {
    auto* pages = WindowDriver::find<QTabBar>("Display pages");
    WindowDriver::click(pages, pages->tabRect(1).center());
}

}  // namespace

TEST_F(Window, VolumeView_FollowsEachOfItsControls) {
    open(writeBall());
    showRenderingPanel();
    QImage earlier = picture("3D view");
    EXPECT_GT(litPixels(earlier), 5000);
    const auto changed = [&] {
        settle();
        return std::exchange(earlier, picture("3D view")) != picture("3D view");
    };
    drag(find("3D view"), {100, 100}, {160, 120});
    EXPECT_TRUE(changed());
    click("Shading");
    EXPECT_TRUE(changed());
    click("Axes");
    EXPECT_TRUE(changed());
    choose("Transfer function preset", "Translucent");
    EXPECT_TRUE(changed());
    drag(find("Transfer function"), {180, 20}, {190, 10});
    EXPECT_TRUE(changed());
    EXPECT_EQ(document().rendering().opacity.size(), 5);
    click(find("Transfer function"), {190, 10}, Qt::RightButton);
    EXPECT_EQ(document().rendering().opacity.size(), 4);
    choose("Rendering mode", "Maximum");
    EXPECT_TRUE(changed());
    choose("Rendering mode", "Isosurface");
    EXPECT_TRUE(changed());
    dragSlider("Isosurface level", 160);
    EXPECT_TRUE(changed());

    const int whole = litPixels(earlier);
    QWidget* clip = find("Clip z");
    drag(clip, {clip->width() - 6.0, 9}, {clip->width() * 0.4, 9});
    EXPECT_TRUE(changed());
    EXPECT_LT(litPixels(earlier), 0.8 * whole);
    click("Reset the 3D view");
    turnWheel(find("3D view"), {100, 100}, 2);
    EXPECT_TRUE(changed());
    EXPECT_GT(litPixels(earlier), 1.3 * whole);
}

TEST_F(Window, VolumeTooLargeForTheRenderer_IsReduced) {
    open(writeBall());
    results().wholeFrame().setVolumeLimits({.still = 8000, .live = 1000});
    settle();
    EXPECT_EQ(find<VolumeView>("3D view")->shownScene().subject()->size, (Index3{20, 16, 24}));
    EXPECT_GT(litPixels(picture("3D view")), 5000);
}

TEST_F(Window, OpenGlRayCaster_DrawsWhatTheCpuDoes_InEveryMode) {
    open(writeBall());
    Scene scene = find<VolumeView>("3D view")->shownScene();
    scene.pixels = {96, 96};
    std::vector<QImage> drawn;
    const auto expectAlikeAndNew = [&](const char* what, const Scene& tried) {
        const QImage onCpu = castRays(tried, true);
        const QImage byOpenGl = castRays(tried, false);
        EXPECT_GT(litPixels(byOpenGl), 200) << what;
        EXPECT_LT(differenceOf(byOpenGl, onCpu), 0.12) << what;
        for (const QImage& other : drawn) {
            EXPECT_GT(differenceOf(byOpenGl, other), 0.03) << what;
        }
        drawn.push_back(byOpenGl);
    };
    expectAlikeAndNew("shaded", scene);
    scene.rendering.shaded = false;
    expectAlikeAndNew("unshaded", scene);
    scene.rendering.mode = RenderMode::Maximum;
    expectAlikeAndNew("maximum", scene);
    scene.rendering.mode = RenderMode::Isosurface;
    scene.rendering.camera.zoom = 1.3;
    expectAlikeAndNew("isosurface", scene);
    scene.rendering.mode = RenderMode::Maximum;
    scene.rendering.clip[1] = 0.5;
    expectAlikeAndNew("clipped", scene);

    const auto shownNow = [&] {
        settle();
        Scene shown = find<VolumeView>("3D view")->shownScene();
        shown.pixels = scene.pixels;
        return shown;
    };
    setSteps({Step::parse("threshold:above=500"), Step("label")});
    expectAlikeAndNew("objects", shownNow());
    document().changeRendering([](Rendering& rendering) { rendering.clip[3] = 0.5; });
    expectAlikeAndNew("cut objects", shownNow());
    document().changeView([](ViewState& view) { view.chosenLabel = 1; });
    expectAlikeAndNew("chosen object", shownNow());
}

TEST_F(Window, Objects_AreSmoothAndLit_WithSolidCutFaces_AndTheImageAroundThemIfWanted) {
    open(writeBall());
    setSteps({Step::parse("threshold:above=500")});
    showRenderingPanel();
    click("Axes");
    click("Image around the objects");
    document().changeRendering([](Rendering& rendering) { rendering.camera = {0, 0}; });
    const auto redsAcross = [&] {
        settle();
        const QImage view = picture("3D view");
        std::vector<int> reds;
        for (int x = -view.height() / 8; x <= view.height() / 8; ++x) {
            reds.push_back(view.pixelColor(view.width() / 2 + x, view.height() / 2).red());
        }
        return reds;
    };
    const std::vector<int> round = redsAcross();
    EXPECT_GT(std::ranges::max(round) - std::ranges::min(round), 8) << "it is lit";
    EXPECT_EQ(std::ranges::adjacent_find(round, [](int a, int b) { return std::abs(a - b) > 12; }), round.end());

    document().changeRendering([](Rendering& rendering) { rendering.clip = {0, 1, 0.45, 0.55, 0, 1}; });
    const std::vector<int> cut = redsAcross();
    EXPECT_GT(std::ranges::min(cut), 200);
    EXPECT_LT(std::ranges::max(cut) - std::ranges::min(cut), 4);

    setSteps({Step::parse("threshold:above=500"), Step::parse("erode:radius=5")});
    document().changeRendering([](Rendering& rendering) { rendering.clip = Rendering().clip; });
    settle();
    const QImage alone = picture("3D view");
    click("Image around the objects");
    settle();
    EXPECT_GT(litPixels(picture("3D view")), 1.5 * litPixels(alone));
}

TEST(RayCaster, ReadsNothingBeyondAThinVolumeOfSeveralChannels) {
    // A stray read crashes only by chance, but it does make the shading depend on what lies behind the codes.
    const auto drawnBefore = [](std::int64_t depth, std::uint16_t beyond) {
        constexpr std::uint16_t flat = 8000;
        auto volume = std::make_shared<DisplayVolume>();
        volume->size = volume->info.size = {16, 16, depth};
        volume->channels = {0, 1};
        volume->ranges.resize(2);
        volume->codes = Volume(VoxelType::UInt16, {32, 16, depth});
        const std::span<std::uint16_t> codes = volume->codes.values<std::uint16_t>();
        std::fill_n(codes.data(), codes.size() + voxelSlack / 2, beyond);
        std::ranges::fill(codes, flat);
        codes.front() = 0;
        return castRays({{volume}, {.camera = {.azimuth = 180}}, std::vector<ChannelStyle>(2), {64, 64}}, true);
    };
    for (const std::int64_t depth : {2, 5}) {
        const QImage drawn = drawnBefore(depth, 0);
        EXPECT_GT(litPixels(drawn), 100);
        EXPECT_TRUE(drawn == drawnBefore(depth, 8000)) << depth;
    }
}

TEST_F(Window, ZoomKeysAndFit_ActOnTheMaximised3dView) {
    open(writeBall());
    click("Maximise or restore 3D view");
    pressKeys(QKeySequence::ZoomOut);
    EXPECT_LT(document().rendering().camera.zoom, 1);
    drag(find("3D view"), {100, 100}, {160, 120}, Qt::RightButton);
    click("Fit");
    EXPECT_EQ(document().rendering().camera, Camera());
}

}  // namespace voxlens::gui
