#include <QClipboard>
#include <QtEndian>
#include <numbers>
#include <set>

#include "gui/document/files.h"
#include "gui/document/object_choice.h"
#include "gui/render/mesh.h"
#include "gui/render/movie.h"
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

class Published : public Window {
protected:
    double volumeIn(const QString& name) {
        return enclosedVolume(QByteArray::fromStdString(readTextFile(file(name), 1 << 26)));
    }

    /// Runs the program without a display. Gives what it has complained of.
    QString unattended(const QStringList& arguments) {
        const Outcome outcome = runVoxlens(arguments, noDisplay());
        return outcome.status == 0 ? "" : "failed: " + outcome.errors;
    }
};

TEST_F(Published, AFigure_HasItsSizeAndResolution_AndOnlyTheVoxelsOwnColours) {
    open(write("checks.npy", {.size = {16, 16, 1}},
               [](const Index3& at, Frame) { return (at[0] + at[1]) % 2 * 100 + at[0] / 8 * 50; }));
    document().changeView([](ViewState& view) { view.smooth = true; });
    click("Save a figure of Slice view 1");
    type("Figure width", "127");
    type("Figure resolution", "200");
    click("Scale bar");
    click("Colour bar");
    giveFile("Save…", file("figure"));
    const QImage figure(file("figure.png"));
    EXPECT_EQ(figure.size(), QSize(1000, 1000));
    EXPECT_EQ(qRound(figure.dotsPerMeterX() * 0.0254), 200);
    const auto* pixels = reinterpret_cast<const QRgb*>(figure.constBits());
    EXPECT_EQ(std::set(pixels, pixels + figure.sizeInBytes() / 4).size(), 5);  // Four values, and the margin.
}

TEST_F(Published, AFigureOfTheLayout_HasTheSolidInTheColoursOfItsBar) {
    open(writeBall());
    setSteps({Step("threshold"), Step("thickness")});
    settle();
    document().changeView([](ViewState& view) { view.maps = {ColourMap::Green}; });
    document().changeRendering([](Rendering& rendering) { rendering.mode = RenderMode::Painted; });
    pickMenu({"Publish", "Figure"});
    type("Figure resolution", "96");
    giveFile("Save…", file("layout.png"));
    const QImage figure(file("layout.png"));
    const auto isGreen = [&](int x, int y) {
        return figure.pixelColor(x, y).green() > figure.pixelColor(x, y).red() + 60;
    };
    const int views = figure.width() - 78;
    for (int pane = 0; pane < 4; ++pane) {
        EXPECT_TRUE(isGreen(views * (1 + 2 * (pane % 2)) / 4, figure.height() * (1 + 2 * (pane / 2)) / 4)) << pane;
    }
    EXPECT_TRUE(isGreen(views + 11, figure.height() / 2 - 60));
}

TEST_F(Published, AMovie_SweepsASlider_AndLeavesTheDocumentAndOtherFilesAlone) {
    open(writeRamp());
    setSteps({Step::parse("threshold:above=60")});
    for (const char* outcome : {"Saved", "exists"}) {
        pickMenu({"Publish", "Movie"});
        type("Movie frames", "3");
        giveFile("Save…", file("sweep.png"));
        EXPECT_THAT(notices(), Mentions(outcome));
    }
    EXPECT_EQ(QDir(scratch.path()).entryList({"sweep*", ".voxlens*"}, QDir::AllEntries | QDir::Hidden),
              QStringList({"sweep-0000.png", "sweep-0001.png", "sweep-0002.png"}));
    const auto covered = [&](const QString& name) { return QImage(file(name)).pixelColor(450, 330).saturation() > 0; };
    EXPECT_TRUE(covered("sweep-0000.png"));
    EXPECT_FALSE(covered("sweep-0002.png"));
    EXPECT_EQ(stepsText(), "threshold:above=60");
}

TEST_F(Published, InAMovie_TheColoursOfAColumn_SpanAllFrames) {
    open(write("growing.npy", {.size = {40, 40, 1}, .times = 2}, [](const Index3& at, Frame frame) {
        return at[0] + at[1] == 0 || std::max(std::abs(at[0] - 20), std::abs(at[1] - 20)) < 4 + 8 * frame.time;
    }));
    setSteps({Step::parse("threshold:above=0"), Step("label")});
    colourObjectsBy(document(), "volume");
    settle();
    pickMenu({"Publish", "Movie"});
    giveFile("Save…", file("time.png"));
    const auto middleOf = [&](const QString& name) { return QImage(file(name)).pixelColor(440, 440); };
    EXPECT_LT(middleOf("time-0000.png").green(), 80);
    EXPECT_GT(middleOf("time-0001.png").green(), 200);
}

TEST_F(Published, AMesh_LiesAtTheLevelInItsDialog_WhateverTheContrast) {
    open(write("cone.nii",
               {.size = {31, 31, 31},
                .type = VoxelType::Float32,
                .geometry = {.spacing = {0.5, 0.5, 0.5}, .unit = Unit::Millimetre}},
               [](const Index3& at, Frame) { return 30 - std::hypot(at[0] - 15.0, at[1] - 15.0, at[2] - 15.0); }));
    const double ball = 4.0 / 3 * std::numbers::pi * std::pow(6, 3);
    for (const QString name : {"plain.stl", "light.stl"}) {
        pickMenu({"Publish", "Mesh"});
        type("Mesh level", "18");
        type("Mesh smoothing", name == "light.stl" ? "5" : "0");
        type("Mesh decimation", name == "light.stl" ? "60" : "0");
        giveFile("Save…", file(name));
        EXPECT_NEAR(volumeIn(name), ball, 0.02 * ball);
        EXPECT_THAT(notices(), Mentions("at the level 18"));
    }
    EXPECT_LT(QFileInfo(file("light.stl")).size(), 0.45 * QFileInfo(file("plain.stl")).size());
}

TEST(Meshes, CloseAtTheBorder_AndFaceOutwardsInMirroredAxesAndInRas) {
    const Volume full = Volume::of(VoxelType::UInt8, {20, 20, 20}, std::vector(8000, 9.0));
    const Geometry mirrored{.spacing = {1, 2, 3}, .origin = {100, 200, 300}, .direction = {-1, 0, 0, 0, 1, 0, 0, 0, 1}};
    const Mesh lps = meshOf(full, mirrored, {5});
    const Mesh ras = meshOf(full, mirrored, {.level = 5, .ras = true});
    EXPECT_NEAR(lps.volume(), 48000, 240);
    EXPECT_DOUBLE_EQ(ras.volume(), lps.volume());
    EXPECT_EQ(ras.points[0], (Vector3{-lps.points[0][0], -lps.points[0][1], lps.points[0][2]}));
    EXPECT_EQ(std::ranges::max(lps.points)[0], 100.5);
    EXPECT_TRUE(meshOf(full, {}, {9}).triangles.empty());
}

TEST(Meshes, AtAWholeLevel_ShareNoPlaceBetweenTwoPoints_AndTellWhatSmoothingCosts) {
    std::vector<double> values(125);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<double>(index * index % 7);
    }
    const Volume noise = Volume::of(VoxelType::UInt8, {5, 5, 5}, values);
    const Mesh mesh = meshOf(noise, {}, {2});
    EXPECT_EQ(std::set(mesh.points.begin(), mesh.points.end()).size(), mesh.points.size());
    const Mesh smooth = meshOf(noise, {}, {.level = 2, .smoothing = 5});
    EXPECT_DOUBLE_EQ(smooth.growth, smooth.volume() / mesh.volume() - 1);
    EXPECT_LT(smooth.growth, -0.05);
}

TEST_F(Published, FiguresMoviesAndMeshes_NeedNoPersonAndNoDisplay) {
    write("two.nii", {.size = {20, 12, 6}}, [](const Index3& at, Frame) { return at[0] < 5 ? 0 : at[0] < 10 ? 4 : 7; });
    const QStringList labels{"two.nii", "--content", "labels"};
    EXPECT_EQ(unattended(labels + QStringList{"--mesh", "part.stl", "--per-label", "--figure", "f.png", "--view", "XY",
                                              "--size", "50.8x50.8mm", "--movie", "m.mp4", "--motion", "slices"}),
              "");
    EXPECT_NEAR(volumeIn("part-4.stl"), 360, 15);
    EXPECT_NEAR(volumeIn("part-7.stl"), 720, 18);
    EXPECT_EQ(QImage(file("f.png")).size(), QSize(600, 600));
    EXPECT_GT(QFileInfo(file(canWriteMp4() ? "m.mp4" : "m-0005.png")).size(), 500);
    EXPECT_THAT(unattended(labels + QStringList{"--figure", "f.png"}), Mentions("--overwrite"));
    EXPECT_THAT(unattended(labels + QStringList{"--figure", "g.png", "--view", "3d"}), Mentions("xvfb-run"));
    EXPECT_THAT(
        runVoxlens({"sample:phantom", "--figure", "h.png", "--view", "xy", "--size", "40", "--dpi", "48"}).errors,
        Mentions("voxlens: warning: the figure has fewer pixels"));
    EXPECT_THAT(unattended({writeBall(), "--mesh", "ball.obj"}), Mentions("needs a level"));
    EXPECT_EQ(unattended(labels + QStringList{"--mesh", "all.obj", "--ras"}), "");
    EXPECT_TRUE(readText(file("all.obj")).startsWith("# Voxlens SPACE=RAS"));
}

TEST_F(Published, TheMethodsText_GivesTheStepsInEffect_WithWhatTheyFound) {
    open(write("step.nii", {.size = {8, 4, 4}, .geometry = {.spacing = {0.5, 0.5, 1}, .unit = Unit::Millimetre}},
               [](const Index3& at, Frame) { return at[0] / 4 * 10; }));
    Step off("invert");
    off.enabled = false;
    setSteps({off, Step::parse("threshold:method=mean"), Step::parse("open:radius=1mm")});
    pickMenu({"Publish", "Copy as Methods Text"});
    settle();
    EXPECT_THAT(QApplication::clipboard()->text(),
                Mentions("Images with voxels of 0.5 × 0.5 × 1 mm were processed in Voxlens " VOXLENS_VERSION
                         " as follows: (1) Threshold (method = mean; above = 5, found automatically); (2) Open"));
    EXPECT_THAT(QApplication::clipboard()->text(), Mentions("radius = 1 mm"));
}

}  // namespace
}  // namespace voxlens::gui
