#include "gui/render/movie.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>

#include "gui/display/wording.h"
#include "gui/document/files.h"

namespace voxlens::gui {
namespace {

/// Gives the parameter its value at `share` of the way, and says what that is.
QString sweepTo(Document& document, Step step, const Motion& motion, double share) {
    const Parameter& parameter = step.operation().parameter(motion.parameter);
    const double digit = std::pow(
        10,
        std::floor(std::log10(std::max(std::abs(motion.range.high - motion.range.low), 1e-30) / motion.frames)) - 1);
    double value =
        roundedToDigits(std::round(std::lerp(motion.range.low, motion.range.high, share) / digit) * digit, 12);
    if (parameter.kind == Parameter::Kind::Integer) {
        value = parameter.limits.low +
                parameter.increment * std::round((value - parameter.limits.low) / parameter.increment);
    }
    const auto* length = std::get_if<Length>(&step.value(parameter.name));
    const Unit unit = length != nullptr ? length->unit : Unit::None;
    Length swept{{value, value, value}, unit};
    for (int axis = 1; axis < 3 && length != nullptr && length->values[0] > 0; ++axis) {
        swept.values[axis] *= length->values[axis] / length->values[0];
    }
    step.set(parameter.name, parameter.kind == Parameter::Kind::Length ? Value(swept) : Value(value));
    if (!step.uses(parameter)) {
        throw Error(parameter.name + " has no effect with the step's other settings");
    }
    document.changeRecipe({}, [&](Recipe& recipe) { recipe.step(motion.step) = step; });
    return qt(parameter.name) + " = " + numberText(value, 10) + (unit == Unit::None ? "" : ' ' + unitText(unit));
}

/// Sets the document to each frame in turn.
struct Script {
    int frames;
    std::function<QString(int frame)> goTo;  ///< Gives the caption.
};

Script scriptOf(Document& document, const Motion& motion, int plane) {
    const ImageInfo info = document.shown().info();
    if (motion.kind == Motion::Kind::Sweep) {
        if (motion.step >= document.stage() || !document.steps()[motion.step].enabled) {
            throw Error("step " + std::to_string(motion.step + 1) + " is not among the steps on show");
        }
        const Step step = document.steps()[motion.step];
        sweepTo(document, step, motion, 1);  // A value that is out of range fails at once.
        return {motion.frames, [&document, step, motion](int frame) {
                    return sweepTo(document, step, motion, frame / (motion.frames - 1.0));
                }};
    }
    if (motion.kind == Motion::Kind::Time) {
        if (info.times == 1) {
            throw Error("the image has one time point");
        }
        return {info.times, [&document, step = info.acquisition.timeStep](int frame) {
                    document.changeView([frame](ViewState& view) { view.time = frame; });
                    return step ? numberText(frame * *step, 4) + " s" : QString("t = %1").arg(frame);
                }};
    }
    if (!isVolume(info)) {
        throw Error("a 2D image has no slices to pass through, and no 3D view to turn");
    }
    if (motion.kind == Motion::Kind::Slices) {
        const int axis = axesOf(info, plane).normal;
        return {static_cast<int>(info.size[axis]), [&document, axis](int frame) {
                    document.changeView([=](ViewState& view) { view.cursor[axis] = frame; });
                    return QString("%1 = %2").arg("xyz"[axis]).arg(frame);
                }};
    }
    return {motion.frames, [&document, start = document.rendering().camera.azimuth, count = motion.frames](int frame) {
                document.changeRendering(
                    [&](Rendering& rendering) { rendering.camera.azimuth = start + 360.0 * frame / count; });
                return QString();
            }};
}

/// Feeds pictures of one size to ffmpeg.
class Mp4Encoder {
public:
    Mp4Encoder(const QString& path, const QSize& size, double framesPerSecond) {
        process_.setStandardOutputFile(QProcess::nullDevice());
        process_.start(QStandardPaths::findExecutable("ffmpeg"), {"-loglevel",
                                                                  "error",
                                                                  "-f",
                                                                  "rawvideo",
                                                                  "-pixel_format",
                                                                  "rgb0",
                                                                  "-video_size",
                                                                  QString("%1x%2").arg(size.width()).arg(size.height()),
                                                                  "-framerate",
                                                                  QString::number(framesPerSecond),
                                                                  "-i",
                                                                  "pipe:0",
                                                                  "-vf",
                                                                  "pad=ceil(iw/2)*2:ceil(ih/2)*2",
                                                                  "-pix_fmt",
                                                                  "yuv420p",
                                                                  "-crf",
                                                                  "16",
                                                                  "-movflags",
                                                                  "+faststart",
                                                                  "file:" + path});
        process_.waitForStarted();
    }

    ~Mp4Encoder() {
        process_.kill();
        process_.waitForFinished();
    }

    Mp4Encoder(const Mp4Encoder&) = delete;
    Mp4Encoder& operator=(const Mp4Encoder&) = delete;

    void add(const QImage& picture, const Progress& progress) {
        const QImage bytes = picture.convertToFormat(QImage::Format_RGBX8888);
        process_.write(reinterpret_cast<const char*>(bytes.constBits()), bytes.sizeInBytes());
        while (process_.bytesToWrite() > 0 && process_.state() == QProcess::Running) {
            process_.waitForBytesWritten(20);
            progress.report(1);
        }
        if (process_.state() != QProcess::Running) {
            fail();
        }
    }

    void finish(const Progress& progress) {
        process_.closeWriteChannel();
        while (process_.state() == QProcess::Running && !process_.waitForFinished(20)) {
            progress.report(1);
        }
        if (process_.exitStatus() != QProcess::NormalExit || process_.exitCode() != 0) {
            fail();
        }
    }

private:
    [[noreturn]] void fail() {
        throw Error("ffmpeg could not write the movie: " +
                    process_.readAllStandardError().simplified().left(300).toStdString() +
                    "; save numbered PNGs instead");
    }

    QProcess process_;
};

}  // namespace

bool canWriteMp4() {
    return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

QString writeMovie(FigureMaker& maker, const Motion& motion, int plane, const QString& path, bool overwrite,
                   const Warn& warn, const Progress& progress) {
    const QFileInfo file(path);
    const QString extension = file.suffix().toLower();
    if (extension != "mp4" && extension != "png") {
        throw Error(path.toStdString() + ": a movie's name ends in .mp4, or in .png for numbered pictures");
    }
    const Script script = scriptOf(maker.document(), motion, plane);
    if (script.frames < 2 || script.frames > movieFrameLimit) {
        throw Error("a movie has from 2 to " + std::to_string(movieFrameLimit) + " frames");
    }
    const bool mp4 = extension == "mp4" && canWriteMp4();
    if (extension == "mp4" && !mp4) {
        warn("ffmpeg is not installed, so the frames are numbered PNGs");
    }
    QStringList names(mp4 ? 1 : 0, file.fileName());
    for (int frame = 0; !mp4 && frame < script.frames; ++frame) {
        names << file.completeBaseName() + QString("-%1.png").arg(frame, 4, 10, QChar('0'));
    }
    StagedFiles files(file.absolutePath(), names, overwrite || mp4);
    const bool changesObjects = motion.kind == Motion::Kind::Time || motion.kind == Motion::Kind::Sweep;
    const double measuring = changesObjects && !maker.document().wantedColours().empty() ? 0.3 : 0;
    for (int frame = 0; measuring > 0 && frame < script.frames; ++frame) {
        script.goTo(frame);
        maker.widenObjectLevels(progress.part(0, measuring).share(frame, script.frames));
    }
    std::optional<Mp4Encoder> encoder;
    for (int frame = 0; frame < script.frames; ++frame) {
        const Progress part = progress.part(measuring, 1).share(frame, script.frames);
        const QImage picture = maker.draw(script.goTo(frame), part);
        if (mp4) {
            (encoder ? *encoder : encoder.emplace(files.pathOf(0), picture.size(), motion.framesPerSecond))
                .add(picture, part);
        } else {
            writePicture(picture, files.pathOf(frame));
        }
    }
    if (encoder) {
        encoder->finish(progress);
    }
    return files.commit() + (mp4 ? "" : " to " + names.back());
}

}  // namespace voxlens::gui
