#include "tests/gui/window_fixture.h"

#include <QProcess>
#include <cmath>

#include "io/image_writer.h"

namespace voxlens::gui {

QString Window::write(const QString& name, const ImageInfo& info, const VoxelFunction& value) const {
    std::vector<Volume> frames;
    for (const Frame frame : info.frames()) {
        std::vector<double> values(productOf(info.size));
        for (std::int64_t index = 0; index < std::ssize(values); ++index) {
            values[index] =
                value({index % info.size[0], index / info.size[0] % info.size[1], index / info.size[0] / info.size[1]},
                      frame);
        }
        frames.push_back(Volume::of(info.type, info.size, values));
    }
    writeImage(*makeImage(info, frames), pathOf(file(name)));
    return file(name);
}

QString Window::writeText(const QString& name, const QByteArray& text) const {
    writeWholeFile(file(name), text);
    return file(name);
}

QString Window::readText(const QString& path) {
    return qt(readTextFile(path, 1 << 26));
}

QString Window::writeBall(const QString& name) const {
    const Geometry geometry{.spacing = {0.5, 0.5, 1}, .unit = Unit::Millimetre, .oriented = true};
    return write(name, {.size = {40, 32, 24}, .type = VoxelType::UInt16, .geometry = geometry},
                 [](const Index3& at, Frame) {
                     const bool inside = std::hypot(at[0] - 20.0, at[1] - 16.0, 2 * (at[2] - 12.0)) < 13;
                     return (inside ? 900.0 : 10.0) + (at[0] * 7 + at[1] * 13 + at[2] * 29) % 50;
                 });
}

QString Window::writeRamp(const QString& name) const {
    return write(name, {.size = {64, 48, 1}}, [](const Index3& at, Frame) { return at[0] + 2.0 * at[1]; });
}

QColor Window::colourAt(const Index3& voxel, int plane) {
    return sliceView(plane)->grab().toImage().pixelColor(pointOf(voxel, plane).toPoint());
}

void Window::setSteps(const Recipe& steps) {
    document().changeRecipe("Test", [&](Recipe& recipe) { recipe = steps; });
}

QString Window::stepsText() {
    const Recipe recipe = document().recipe().renumbered();
    QStringList texts;
    for (const Step& step : recipe.steps()) {
        texts << (step.enabled ? qt(step.text()) : '(' + qt(step.text()) + ')');
    }
    return texts.join(' ');
}

Volume Window::voxelsOf(const QString& path) {
    const ImagePtr image = readImage({pathOf(path)}).image;
    return image->read({}, image->info().region());
}

Volume Window::expectedResult() {
    const Pipeline& pipeline = document().shown();
    return Engine().compute(pipeline, chosenFrame(pipeline.info(), document().view()), pipeline.info().region());
}

bool Window::sameVoxels(const Volume& a, const Volume& b) {
    return a.size() == b.size() && a.type() == b.type() && std::equal(a.data(), a.data() + a.byteCount(), b.data());
}

void Window::expectSlicesExact() {
    settle();
    const Volume whole = expectedResult();
    for (int plane = 0; plane < (isVolume(document().shown().info()) ? planeCount : 1); ++plane) {
        const TilePtr& tile = results().preview().slice(plane).result;
        ASSERT_TRUE(tile);
        EXPECT_EQ(tile->region, sliceView(plane)->mapping().visible());
        EXPECT_TRUE(sameVoxels(tile->planes.front(), whole.cropped(tile->region))) << "plane " << plane;
    }
}

Window::Outcome Window::runVoxlens(const QStringList& arguments, const QStringList& environment) const {
    QProcess process;
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const QString& setting : environment) {
        variables.insert(setting.section('=', 0, 0), setting.section('=', 1));
    }
    process.setProcessEnvironment(variables);
    process.setWorkingDirectory(scratch.path());
    process.start(VOXLENS_WINDOW, arguments);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardError()};
}

void Window::giveFile(const QString& button, const QString& path) {
    click(button);
    answerFileDialog(path);
    settle();
}

}  // namespace voxlens::gui
