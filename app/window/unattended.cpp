#include "app/window/unattended.h"

#include <QApplication>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTimer>
#include <iostream>

#include "compute/image/text.h"
#include "gui/display/wording.h"
#include "gui/document/files.h"
#include "gui/session/workspace.h"

namespace voxlens::gui {
namespace {

/// Runs the window until it has nothing left to do. Throws Error for what a user would be told or asked.
void settle(MainWindow& window, bool reports) {
    QString failure;
    const QObject scope;
    QObject::connect(&window.session(), &Session::noticed, &scope, [&](const Notice& notice) {
        if (notice.level == Notice::Level::Error) {
            failure = notice.text;
        } else if (reports) {
            for (const QString& line : notice.text.split('\n')) {  // Warnings may follow what has been saved.
                const bool warns = notice.level == Notice::Level::Warning && !line.startsWith("Saved ");
                (warns ? std::cerr << "voxlens: warning: " : std::cout) << line.toStdString() << '\n';
            }
        }
    });
    const auto refuseToAsk = [&] {
        failure = "the input needs a choice of series or layout; open it in the window, and give the saved workspace";
    };
    QObject::connect(&window.opening(), &Opening::partNeeded, &scope, refuseToAsk);
    QObject::connect(&window.opening(), &Opening::layoutNeeded, &scope, refuseToAsk);
    QEventLoop loop;
    QTimer poll;
    int settledPolls = 0;
    QObject::connect(&poll, &QTimer::timeout, &scope, [&] {
        settledPolls = window.settled() ? settledPolls + 1 : 0;
        if (settledPolls > 3 || !failure.isEmpty()) {
            loop.exit();
        }
    });
    poll.start(40);
    loop.exec();
    const Document* document = window.session().current();
    if (document != nullptr && document->problem()) {
        throw Error(document->problem()->what());
    }
    if (!failure.isEmpty()) {
        throw Error(failure.toStdString());
    }
}

Motion parseMotion(const std::string& text, Motion motion) {
    static const QRegularExpression sweep(R"(^step(\d{1,3}):(\w+)=([^:]+):([^:]+)$)");
    const QRegularExpressionMatch parts = sweep.match(qt(lowerCase(text)));
    const std::optional<double> from = parseNumber(parts.captured(3).toStdString());
    const std::optional<double> to = parseNumber(parts.captured(4).toStdString());
    if (const auto kind = enumNamed<Motion::Kind>(std::array{"turn", "slices", "time"}, text)) {
        motion.kind = *kind;
    } else if (from && to && parts.captured(1).toInt() > 0) {
        motion = {Motion::Kind::Sweep,
                  motion.frames,
                  motion.framesPerSecond,
                  parts.captured(1).toULong() - 1,
                  parts.captured(2).toStdString(),
                  {*from, *to}};
    } else {
        throw UsageError("--motion is turn, slices, time, or a sweep such as step1:sigma=0.5:4");
    }
    return motion;
}

/// Width and height in millimetres; the height is 0 unless it is given.
QSizeF parseFigureSize(const std::string& text) {
    const std::string plain = qt(lowerCase(text)).remove("mm").toStdString();
    const std::vector<std::string_view> words = split(plain, 'x');
    const std::optional<double> width = parseNumber(trimmed(words.front()));
    const std::optional<double> height = words.size() > 1 ? parseNumber(trimmed(words.back())) : 0;
    return width && height && words.size() <= 2 && *height >= 0
               ? QSizeF(*width, *height)
               : throw UsageError("--size is a width in millimetres, or a width and a height such as 85x60");
}

int paneNamed(const std::string& view, const ImageInfo& info) {
    const auto nameOfPlane = [&](int plane) { return std::array{"yz", "xz", "xy"}.at(axesOf(info, plane).normal); };
    if (!isVolume(info) && view != "all" && view != nameOfPlane(0)) {
        throw Error("a 2D image has no " + view + " view");
    }
    for (int plane = 0; plane < planeCount && isVolume(info); ++plane) {
        if (view == nameOfPlane(plane)) {
            return plane;
        }
    }
    return view == "3d" ? volumePane : FigureSpec::allPanes;
}

}  // namespace

Unattended::Unattended(CLI::App& parser, CLI::Option* inputs) {
    parser.option_defaults()->group("Saving without a person");
    parser.add_option("--screenshot", screenshot_, "Save a picture of the settled window, and quit");
    addFigureFlags(parser, inputs);
    addMeshFlags(parser, inputs);
    parser.add_flag("--overwrite", overwrite_, "Replace a figure, movie or mesh that exists");
}

void Unattended::addFigureFlags(CLI::App& parser, CLI::Option* inputs) {
    parser.add_option("--figure", figure_, "Save a figure as PNG or JPEG, and quit")->needs(inputs);
    CLI::Option* movie =
        parser.add_option("--movie", movie_, "Save a movie as MP4 or numbered PNGs, and quit")->needs(inputs);
    movie->needs(parser.add_option("--motion", motion_, "turn, slices, time, or a sweep such as step1:sigma=0.5:4")
                     ->needs(movie));
    parser.add_option("--frames", pace_.frames, "Of a turn or a sweep; 72 by default")
        ->check(CLI::Range(2, movieFrameLimit))
        ->needs(movie);
    parser.add_option("--rate", pace_.framesPerSecond, "Frames a second; 24 by default")
        ->check(CLI::Range(0.1, 120.0))
        ->needs(movie);
    parser.add_option("--view", view_, "Which to draw; the window's layout by default")
        ->transform(CLI::IsMember({"xy", "xz", "yz", "3d", "all"}, CLI::ignore_case));
    parser.add_option("--size", size_, "In millimetres, such as 85 or 85x60; 170 wide by default");
    parser.add_option("--dpi", resolution_, "Dots an inch; 300 for a figure and 150 for a movie by default");
    parser.add_option("--without", without_, "Leave these out")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->transform(CLI::IsMember({"scale-bar", "colour-bar", "channel-names"}, CLI::ignore_case));
    parser.add_option("--like", like_, "Take the colours, contrast and 3D view of this workspace");
}

void Unattended::addMeshFlags(CLI::App& parser, CLI::Option* inputs) {
    CLI::Option* mesh =
        parser.add_option("--mesh", mesh_, "Save the surface as STL, PLY or OBJ, and quit")->needs(inputs);
    parser.add_option("--level", meshSpec_.level, "Where the surface of a grey image lies")->needs(mesh);
    parser.add_option("--smooth", meshSpec_.smoothing, "How much; 0 by default")->check(CLI::Range(0, 10))->needs(mesh);
    parser
        .add_option_function<double>(
            "--decimate", [this](double percent) { meshSpec_.decimation = percent / 100; },
            "The percentage of triangles to do without")
        ->check(CLI::Range(0.0, 99.0))
        ->needs(mesh);
    parser.add_flag("--per-label", meshSpec_.perLabel, "A file for each object, as NAME-LABEL")->needs(mesh);
    parser.add_flag("--ras", meshSpec_.ras, "In RAS rather than LPS coordinates")->needs(mesh);
}

void Unattended::check() const {
    if (figure_.empty() && movie_.empty() && (resolution_ || !without_.empty() || !(view_ + size_ + like_).empty())) {
        throw UsageError("--view, --size, --dpi, --without and --like need --figure or --movie");
    }
    if (!motion_.empty()) {
        parseMotion(motion_, pace_);
    }
    if (!size_.empty()) {
        parseFigureSize(size_);
    }
    for (const std::string& path : {figure_, movie_, mesh_}) {
        if (!overwrite_ && !path.empty() && QFileInfo::exists(qtPath(path))) {
            throw Error(path + " exists; use --overwrite to replace it");
        }
    }
}

void Unattended::publish(MainWindow& window) const {
    const Document& document = *window.session().current();
    const ImageInfo& info = document.shown().info();
    for (const std::string& warning : document.shown().warnings()) {
        std::cerr << "voxlens: warning: " << warning << '\n';
    }
    const QSizeF size = size_.empty() ? QSizeF(FigureSpec().widthMm, 0) : parseFigureSize(size_);
    const auto has = [this](const char* mark) { return std::ranges::count(without_, mark) == 0; };
    FigureSpec spec{view_.empty() ? document.view().maximised : paneNamed(view_, info),
                    size.width(),
                    size.height(),
                    resolution_.value_or(300),
                    has("scale-bar"),
                    has("colour-bar"),
                    has("channel-names"),
                    window.publish().sliceRoom()};
    Publishing& publishing = window.publish().publishing();
    if (!figure_.empty()) {
        publishing.saveFigure(document, spec, qtPath(figure_));
    }
    if (!movie_.empty()) {
        const Motion motion = parseMotion(motion_, pace_);
        spec.dotsPerInch = resolution_.value_or(150);
        spec.pane = !view_.empty()                        ? spec.pane
                    : motion.kind == Motion::Kind::Turn   ? volumePane
                    : motion.kind == Motion::Kind::Slices ? 0
                                                          : spec.pane;
        publishing.saveMovie(document, spec, motion, qtPath(movie_), overwrite_);
    }
    if (!mesh_.empty()) {
        publishing.saveMeshes(document, meshSpec_, qtPath(mesh_), overwrite_);
    }
}

void Unattended::run(MainWindow& window) const {
    settle(window, publishes());
    Session& session = window.session();
    if (publishes() && session.current() == nullptr) {
        throw Error("no image has been opened");
    }
    if (!like_.empty()) {
        DocumentState state = session.current()->state();
        takeLooksFrom(qtPath(like_), state);
        session.close(session.currentIndex());
        session.add(state);
        settle(window, true);
    }
    if (takesScreenshot()) {
        writePicture(window.grab().toImage(), qtPath(screenshot_));
    }
    if (publishes()) {
        publish(window);
        settle(window, true);
    }
}

}  // namespace voxlens::gui
