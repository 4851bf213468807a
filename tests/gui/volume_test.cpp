#include <QVector3D>

#include <QByteArray>
#include <QImage>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QSurfaceFormat>
#include <QTabBar>
#include <QtEndian>  // qFromLittleEndian
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "gui/render/isosurface.h"
#include "gui/render/ray_caster.h"
#include "tests/gui/window_fixture.h"

namespace voxlens::gui {
namespace {

/// The volume that a binary STL file encloses: positive when its triangles face outwards.
double enclosedVolume(const QByteArray& stl) {
    double volume = 0;
    for (qsizetype at = 84; at < stl.size(); at += 50) {
        std::array<QVector3D, 4> vectors;
        qFromLittleEndian<float>(stl.data() + at, 12, vectors.data());
        volume += QVector3D::dotProduct(vectors[1], QVector3D::crossProduct(vectors[2], vectors[3])) / 6;
    }
    return volume;
}

int litPixels(const QImage& picture) {
    const auto* pixels = reinterpret_cast<const QRgb*>(picture.constBits());
    return static_cast<int>(
        std::count_if(pixels, pixels + picture.sizeInBytes() / 4, [](QRgb pixel) { return qRed(pixel) > 40; }));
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
    const std::atomic<bool> abandoned = false;
    return context.create() && context.makeCurrent(&surface) ? RayCaster(onCpu, abandoned).draw(scene) : QImage();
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
    results().survey().setVolumeLimit(8000);
    settle();
    EXPECT_EQ(find<VolumeView>("3D view")->shownScene().volume->size, (Index3{20, 16, 24}));
    EXPECT_GT(litPixels(picture("3D view")), 5000);
}

TEST_F(Window, OpenGlRayCaster_DrawsTheSameShape) {
    open(writeBall());
    Scene scene = find<VolumeView>("3D view")->shownScene();
    scene.pixels = {96, 96};
    const int expected = litPixels(castRays(scene, true));
    EXPECT_GT(expected, 500);
    EXPECT_NEAR(litPixels(castRays(scene, false)), expected, 0.15 * expected);
}

TEST(RayCaster, ReadsNothingBeyondAThinVolumeOfSeveralChannels) {
    // A stray read crashes only by chance, but it does make the shading depend on what lies behind the codes.
    const auto drawnBefore = [](std::int64_t depth, std::uint16_t beyond) {
        constexpr std::uint16_t flat = 8000;
        auto volume = std::make_shared<DisplayVolume>();
        volume->size = volume->info.size = {16, 16, depth};
        volume->channels = {0, 1};
        volume->ranges.resize(2);
        const std::size_t count = 2 * productOf(volume->size);
        volume->codes.assign(4 * count, beyond);
        volume->codes.resize(count);
        std::ranges::fill(volume->codes, flat);
        volume->codes.front() = 0;
        return castRays({volume, {.camera = {.azimuth = 180}}, std::vector<ChannelStyle>(2), {64, 64}}, true);
    };
    for (const std::int64_t depth : {2, 5}) {
        const QImage drawn = drawnBefore(depth, 0);
        EXPECT_GT(litPixels(drawn), 100);
        EXPECT_TRUE(drawn == drawnBefore(depth, 8000)) << depth;
    }
}

TEST_F(Window, Isosurface_IsExportedInPhysicalUnits) {
    open(writeBall());
    pickMenu({"File", "Export Isosurface"});
    answerFileDialog(file("ball.stl"));
    settle();
    const double ball = 4.0 / 3 * std::numbers::pi * std::pow(6.5, 3);
    EXPECT_NEAR(enclosedVolume(QByteArray::fromStdString(readTextFile(file("ball.stl"), 1 << 26))), ball, 0.1 * ball);
}

TEST(Isosurface, IsClosedAtTheBorder_AndFacesOutwardsInMirroredAxes) {
    const Volume full = Volume::of(VoxelType::UInt8, {3, 3, 3}, std::vector(27, 9.0));
    const Geometry mirrored{.spacing = {1, 2, 3}, .direction = {-1, 0, 0, 0, 1, 0, 0, 0, 1}};
    EXPECT_NEAR(enclosedVolume(isosurfaceAsStl(full, mirrored, 5)), 2 * 4 * 6, 1e-3);
    EXPECT_THROW(isosurfaceAsStl(full, {}, 9), Error);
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
