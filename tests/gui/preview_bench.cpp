// Times the real window, from a mouse event on a slider to what it paints. docs/performance.md explains the figures.

#include <nlohmann/json.hpp>

#include <QApplication>
#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QFile>
#include <QRegularExpression>
#include <QSlider>
#include <QTemporaryDir>
#include <QTimer>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iostream>
#include <random>
#include <set>

#include "gui/display/wording.h"
#include "gui/panels/slider_controls.h"
#include "tests/gui/window_driver.h"

namespace voxlens::gui {
namespace {

using Times = std::vector<double>;

double percentile(Times times, double share) {
    std::ranges::sort(times);
    return times.at(static_cast<std::size_t>(std::ceil(share * times.size())) - 1);
}

double tenths(double value) {
    return std::round(10 * value) / 10;
}

/// Noisy blobs in a ball, so that the 3D view has both surfaces and empty space to cross.
ImagePtr benchImage(const Index3& size) {
    Volume volume(VoxelType::UInt16, size);
    std::array<std::vector<float>, 3> waves;
    std::array<std::vector<float>, 3> squares;
    for (int axis = 0; axis < 3; ++axis) {
        for (std::int64_t index = 0; index < size[axis]; ++index) {
            waves[axis].push_back(std::cos(index * (0.06 + 0.01 * axis)));
            squares[axis].push_back(std::pow(2 * (index + 0.5) / size[axis] - 1, 2));
        }
    }
    std::uint32_t noise = 1;
    std::uint16_t* out = volume.values<std::uint16_t>().data();
    for (std::int64_t row = 0; row < size[1] * size[2]; ++row) {
        const std::int64_t y = row % size[1];
        const std::int64_t z = row / size[1];
        for (std::int64_t x = 0; x < size[0]; ++x) {
            noise = noise * 1664525 + 1013904223;
            const bool inside = squares[0][x] + squares[1][y] + squares[2][z] < 0.9F;
            const float blob = inside ? std::max(0.0F, waves[0][x] * waves[1][y] * waves[2][z]) : 0;
            *out++ = static_cast<std::uint16_t>(1000 + 30000 * blob + (noise >> 21));
        }
    }
    return makeImage(volume);
}

std::vector<double> valuesFrom(double first, double last, double step) {
    std::vector<double> values(std::lround((last - first) / step) + 1);
    std::ranges::generate(values, [&, index = 0]() mutable { return first + step * index++; });
    return values;
}

class PaintWatcher final : public QObject {
public:
    PaintWatcher(QWidget* widget, std::function<void()> painting) : painting_(std::move(painting)) {
        widget->installEventFilter(this);
    }

    bool eventFilter(QObject* /*widget*/, QEvent* event) override {
        if (event->type() == QEvent::Paint) {
            painting_();
        }
        return false;
    }

private:
    std::function<void()> painting_;
};

/// What a move is timed to.
enum class Goal { Slices, Statistics, Volume };

class Bench {
public:
    explicit Bench(const QString& folder) : driver_(folder, {1920, 1080}) {
        beat_.setTimerType(Qt::PreciseTimer);
        QObject::connect(&beat_, &QTimer::timeout, [this] {
            longestStall_ = std::max(longestStall_, sinceBeat_.nsecsElapsed() / 1e6);
            sinceBeat_.start();
        });
    }

    /// Shows an image with steps, and waits for their first result only.
    void show(const ImagePtr& image, const std::vector<std::string>& steps, double magnification = 0) {
        Session& session = driver_.window().session();
        beat_.stop();
        if (session.current() != nullptr) {
            session.close(0);
        }
        session.add({"bench", {{{"bench"}}, image}});
        zoomTo(driver_.document(), magnification);
        driver_.settle();
        timeUntilPainted([&] {
            for (const std::string& step : steps) {
                driver_.document().addStep(Step::parse(step));
            }
        });
        sinceBeat_.start();
        beat_.start(2);
    }

    /// Drags a slider up and down through values of its parameter. After each pass the hand rests for `restMs`, so that
    /// the next moves find whole-volume work under way, and `vary` changes something else, so that they find no result
    /// in the cache.
    Times sweep(const QString& name, const std::vector<double>& values, int passes, int restMs,
                const std::function<void(int pass)>& vary, Goal goal = Goal::Slices) {
        auto* slider = WindowDriver::find<QSlider>(name);
        const auto& field = dynamic_cast<SliderField&>(*slider->parentWidget());
        Times times;
        WindowDriver::press(slider, WindowDriver::handleAt(slider, slider->value()));
        for (int pass = 0; pass < passes; ++pass) {
            for (std::size_t move = 1; move < values.size(); ++move) {
                const int notch = field.notchOf(values[pass % 2 == 0 ? move : values.size() - 1 - move]);
                const int earlier = slider->value();
                times.push_back(timeUntil(goal, [&] {
                    WindowDriver::moveTo(slider, WindowDriver::handleAt(slider, notch));
                    if (slider->value() == earlier || std::abs(slider->value() - notch) > slider->maximum() / 100) {
                        throw std::runtime_error("the slider did not go to " + std::to_string(field.valueAt(notch)));
                    }
                }));
            }
            timeUntilPainted([&] { vary(pass); });
            rest(restMs);
        }
        WindowDriver::release(slider, WindowDriver::handleAt(slider, slider->value()));
        return times;
    }

    /// Paints wavy strokes across the first view. It times each move until that view shows it or, with `toResult`, each
    /// stroke's end until it shows the new result. The strokes take the labels 1 and 2 in turn.
    Times paint(int strokes, bool toResult) {
        driver_.document().changeView([](ViewState& view) { view.tool = Tool::Brush; });
        rest(300);
        auto* view = WindowDriver::find<SliceView>("Slice view 1");
        const Index3 size = driver_.document().shown().info().size;
        Preview& preview = driver_.results().preview();
        const auto timed = [&](const std::function<void()>& act, bool marks) {
            const auto shown = [&] { return marks ? preview.marks().tile(0) : preview.slice(0).result; };
            const TilePtr earlier = shown();
            bool painted = false;
            const PaintWatcher watcher(view, [&] { painted |= shown() != earlier && (marks || preview.isCurrent(0)); });
            QElapsedTimer timer;
            timer.start();
            act();
            WindowDriver::waitUntil([&] { return painted; }, "the stroke");
            return timer.nsecsElapsed() / 1e6;
        };
        Times times;
        for (int stroke = 0; stroke < strokes; ++stroke) {
            const auto pointAt = [&](int move) {
                return view->mapping().centreOf(
                    {size[0] * (10 + 2 * move) / 100, size[1] * (10 + 5 * stroke + move % 2) / 100, 0});
            };
            driver_.document().changeView([stroke](ViewState& state) { state.brush.number = 1 + stroke % 2; });
            const bool marks = driver_.document().marks() != nullptr;
            timed([&] { WindowDriver::press(view, pointAt(0)); }, marks);
            for (int move = 1; move <= (toResult ? 4 : 40); ++move) {
                times.push_back(timed([&] { WindowDriver::moveTo(view, pointAt(move)); }, marks));
                times.resize(times.size() - (toResult ? 1 : 0));
            }
            const auto lift = [&] { WindowDriver::release(view, pointAt(toResult ? 4 : 40)); };
            toResult ? times.push_back(timed(lift, false)) : lift();
            rest(400);
        }
        return times;
    }

    Times orbit() {
        driver_.settle();
        auto* view = WindowDriver::find<VolumeView>("3D view");
        Camera painted;
        const QObject scope;
        QObject::connect(view, &VolumeView::painted, &scope, [&] { painted = view->shownScene().rendering.camera; });
        Times times;
        const QPointF start(20, view->height() / 2.0);
        WindowDriver::press(view, start);
        for (int move = 1; move <= 80; ++move) {
            QElapsedTimer timer;
            timer.start();
            WindowDriver::moveTo(view, start + QPointF(7 * move, 60 * std::sin(move / 10.0)));
            WindowDriver::waitUntil([&] { return painted == driver_.document().rendering().camera; }, "a 3D frame");
            times.push_back(timer.nsecsElapsed() / 1e6);
        }
        WindowDriver::release(view, start);
        return times;
    }

    /// Lets the whole volume and the 3D view finish, and stops watching for stalls.
    void finish() {
        driver_.settle();
        beat_.stop();
        if (!driver_.notices().isEmpty()) {
            throw std::runtime_error(driver_.notices().toStdString());
        }
    }

    /// Moves every slice, or pans a 2D image, to voxels that have not been in sight.
    std::function<void(int)> lookElsewhere() {
        return [this](int pass) {
            const ImageInfo& info = driver_.document().shown().info();
            const std::int64_t offset = (pass + 1) * std::int64_t{37} % (info.size[0] / 4);
            driver_.document().jumpTo(
                {info.size[0] / 2 + offset, info.size[1] / 2 + offset, info.size[2] / 2 + offset});
        };
    }

    /// Gives the last step another result without touching what it is given.
    std::function<void(int)> rescaleLastStep() {
        return [this](int pass) {
            driver_.document().changeRecipe("Change Scale", [&](Recipe& recipe) {
                recipe.step(recipe.steps().size() - 1).set("scale", 1 + (pass + 1) / 100.0);
            });
        };
    }

    /// Gives the first step another value beyond the border, and so results that are in no cache.
    std::function<void(int)> changeBorderValue() {
        return [this](int /*pass*/) {
            driver_.document().changeRecipe("Change Border", [&](Recipe& recipe) {
                recipe.step(0).set("border", "constant");
                recipe.step(0).set("value", --borderValue_);
            });
        };
    }

    double longestStall() const { return longestStall_; }

    /// The share of the timed statistics that were exact.
    double exactShare() const { return 1.0 * exactStatistics_ / timedStatistics_; }

    static void rest(int milliseconds) {
        const QDeadlineTimer end(milliseconds);
        WindowDriver::waitUntil([&] { return end.hasExpired(); }, "a rest");
    }

private:
    /// From just before `act` until the goal has been painted with the value that it sets.
    double timeUntil(Goal goal, const std::function<void()>& act) {
        if (goal == Goal::Slices) {
            return timeUntilPainted(act);
        }
        const WholeFrameResults& wholeFrame = driver_.results().wholeFrame();
        auto* view = WindowDriver::find<VolumeView>("3D view");
        bool painted = false;
        PaintWatcher watcher(WindowDriver::find("Histogram"), [&] {
            painted |= goal == Goal::Statistics && wholeFrame.statisticsFreshness() != Freshness::Stale;
        });
        QObject::connect(view, &VolumeView::painted, &watcher, [&] {
            painted |= goal == Goal::Volume &&
                       view->shownScene().subject()->key == volumeRequestsOf(driver_.document()).front().key();
        });
        QElapsedTimer timer;
        timer.start();
        act();
        WindowDriver::waitUntil([&] { return painted; }, goal == Goal::Volume ? "a 3D frame" : "the histogram");
        const double taken = timer.nsecsElapsed() / 1e6;
        if (goal == Goal::Statistics) {
            ++timedStatistics_;
            exactStatistics_ += wholeFrame.statisticsFreshness() == Freshness::Exact ? 1 : 0;
        }
        return taken;
    }

    /// From just before `act` until every slice view has painted the result of the change that it makes.
    double timeUntilPainted(const std::function<void()>& act) {
        const std::string earlier = driver_.results().preview().slice(0).key;
        std::set<SliceView*> waiting;
        const QObject scope;
        for (SliceView* view : driver_.window().findChildren<SliceView*>()) {
            if (view->isVisible()) {
                waiting.insert(view);
                QObject::connect(view, &SliceView::paintedCurrent, &scope, [&, view] {
                    if (driver_.results().preview().slice(0).key != earlier) {
                        waiting.erase(view);
                    }
                });
            }
        }
        QElapsedTimer timer;
        timer.start();
        act();
        WindowDriver::waitUntil([&] { return waiting.empty(); }, "the slices");
        return timer.nsecsElapsed() / 1e6;
    }

    WindowDriver driver_;
    QTimer beat_;
    QElapsedTimer sinceBeat_;
    double longestStall_ = 0;
    double borderValue_ = 65535;
    int timedStatistics_ = 0;
    int exactStatistics_ = 0;
};

/// Strokes of 20 points all through a volume, with `clicks` every fifth one a click that deletes the one before.
std::string manyStrokes(std::int64_t side, int count, bool clicks) {
    Strokes strokes(Sheet{{side, side, side}});
    std::mt19937 random(1);
    const auto anywhere = [&] { return static_cast<std::int64_t>(random() % (side - 20)); };
    for (int index = 0; index < count; ++index) {
        Stroke stroke{.ink = Stroke::Ink::New, .radii = {4, 4, 4}, .points = {{anywhere(), anywhere(), anywhere()}}};
        for (Index3 at = stroke.points[0]; stroke.points.size() < 20; stroke.points.push_back(at)) {
            at = {at[0] + 1, at[1] + static_cast<int>(random() % 2), at[2]};
        }
        strokes = strokes.with(index % 5 < 4 || !clicks ? stroke
                                                        : Stroke{.kind = Stroke::Kind::Delete,
                                                                 .points = {strokes[index - 1].stroke.points[0]}});
    }
    return strokes.text();
}

/// Dabs on the bright blobs and on the rest of the middle slice, over 20,000 voxels in all if it has room.
std::string scribblesOn(const ImageSource& image) {
    const ImageInfo& info = image.info();
    const std::int64_t z = info.size[2] / 2;
    const Volume slice = image.read({}, info.region().slab(2, z));
    Strokes strokes(Sheet{info.size});
    for (const Region& cell : tilesOf(Region::whole(slice.size()).grown({-2, -2, 0}), {13, 13, 1})) {
        const Index3& at = cell.start;
        strokes = strokes.with(
            {.number = slice.at(at) > 3000 ? 1 : 2, .normal = 2, .radii = {2, 2, 0}, .points = {{at[0], at[1], z}}});
    }
    return strokes.text();
}

nlohmann::ordered_json runBench(const QString& folder, std::int64_t side) {
    nlohmann::ordered_json figures;
    const auto record = [&](const std::string& name, const Times& times, bool worst = false) {
        if (QApplication::arguments().contains("--each")) {
            std::ranges::for_each(times, [](double time) { std::cout << std::lround(time) << ' '; });
            std::cout << '\n';
        }
        figures[name + (worst ? "_max_ms" : "_p95_ms")] = tenths(percentile(times, worst ? 1 : 0.95));
        std::cout << name << ": " << times.size() << " moves, median " << tenths(percentile(times, 0.5)) << " ms, 95% "
                  << tenths(percentile(times, 0.95)) << " ms, worst " << tenths(percentile(times, 1)) << " ms"
                  << std::endl;
    };
    Bench bench(folder);
    const ImagePtr volume = benchImage({side, side, side});
    const std::vector<double> radii = valuesFrom(1, 10, 1);
    const QStringList only = QApplication::arguments().mid(2).filter(QRegularExpression("^\\w"));
    const auto runs = [&](const QString& part) { return only.isEmpty() || only.contains(part); };
    if (runs("slider") || runs("memory") || runs("live")) {
        bench.show(volume, {"erode:shape=ball,radius=1"});
    }
    if (runs("slider")) {
        record("slider", bench.sweep("Step 1 radius", radii, 12, 500, bench.lookElsewhere()));
        record("orbit", bench.orbit());
        bench.finish();
    }
    if (runs("memory")) {
        const double before = residentMiB();
        bench.sweep("Step 1 radius", radii, 112, 0, bench.lookElsewhere());
        bench.finish();
        figures["memory_growth_mib"] = tenths(residentMiB() - before);
    }
    if (runs("live")) {
        record("volume", bench.sweep("Step 1 radius", radii, 8, 500, bench.changeBorderValue(), Goal::Volume));
        record("statistics", bench.sweep("Step 1 radius", radii, 8, 500, bench.changeBorderValue(), Goal::Statistics));
        figures["statistics_exact_share"] = bench.exactShare();
        bench.finish();
    }
    if (runs("threshold")) {
        bench.show(volume, {"threshold:above=5000"});
        record("threshold", bench.sweep("Step 1 above", valuesFrom(5000, 25000, 2000), 8, 500, bench.lookElsewhere()));
        bench.finish();
    }
    if (runs("chain")) {
        bench.show(volume, {"gaussian:sigma=1.5", "open:radius=3", "laplacian"});
        record("chain", bench.sweep("Step 3 ksize", valuesFrom(1, 11, 2), 20, 500, bench.rescaleLastStep()));
        WindowDriver::type("Step 1 sigma value", "0.5");
        record("chain_first", bench.sweep("Step 1 sigma", valuesFrom(0.5, 3, 0.5), 8, 500, bench.lookElsewhere()));
        bench.finish();
    }
    if (runs("image")) {
        bench.show(benchImage({16 * side, 16 * side, 1}), {"erode:shape=ball,radius=1"}, 1);
        record("image", bench.sweep("Step 1 radius", radii, 12, 500, bench.lookElsewhere()));
        bench.finish();
    }
    if (runs("brush")) {
        bench.show(volume, {"threshold:above=5000", "label"});
        bench.finish();
        record("brush", bench.paint(8, false));
        bench.show(volume, {"threshold:above=5000", "label", "edit:strokes=" + manyStrokes(side, 1000, true)});
        bench.finish();
        record("brush_after_1000", bench.paint(8, false));
        bench.show(volume, {"threshold:above=5000", "edit:strokes=" + manyStrokes(side, 1000, false)});
        record("threshold_under_strokes",
               bench.sweep("Step 1 above", valuesFrom(5000, 25000, 2000), 8, 500, bench.lookElsewhere()));
        bench.finish();
    }
    if (runs("classify")) {
        const ImagePtr flat = benchImage({side, side, 1});
        bench.show(flat, {"classify:strokes=" + scribblesOn(*flat)});
        record("prediction_2d", bench.paint(12, true));
        bench.show(volume, {"classify:strokes=" + scribblesOn(*volume)});
        record("prediction_3d", bench.paint(12, true));
        bench.show(volume, {"classify:strokes=" + scribblesOn(*volume)});
        record("scribble", bench.paint(4, false));
    }
    if (runs("cold")) {  // Nothing so far has needed the programs that these two reach.
        constexpr int standingMs = 5000;
        bench.show(volume, {"median:radius=1"});
        Bench::rest(standingMs);
        record("cold_median", bench.sweep("Step 1 radius", valuesFrom(1, 3, 1), 4, 500, bench.lookElsewhere()), true);
        const std::vector<double> wide = valuesFrom(3, 10, 1);
        record("cold_wide_median", bench.sweep("Step 1 radius", wide, 1, 0, bench.lookElsewhere()), true);
        bench.show(volume, {"erode:shape=box,radius=1"});
        Bench::rest(standingMs);
        const std::vector<double> reaches{1, 2, 4, 8, 12, 16, 20, 24, 30, 40, 50};
        record("cold_box", bench.sweep("Step 1 radius", reaches, 2, 500, bench.lookElsewhere()), true);
        bench.finish();
    }
    figures["stall_max_ms"] = tenths(bench.longestStall());
    return figures;
}

}  // namespace

}  // namespace voxlens::gui

int main(int argc, char** argv) {
    const QTemporaryDir folder;
    for (const char* cache : {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"}) {
        qputenv(cache, QFile::encodeName(folder.filePath(cache)));
    }
    const QApplication application(argc, argv);
    try {
        const int side = QApplication::arguments().value(1, "512").toInt();
        if (side < 32) {
            throw std::runtime_error(
                "usage: preview-bench [SIDE [--each] [PART...]], with a side of at least 32, and parts among slider, "
                "memory, live, threshold, chain, image, brush, classify and cold");
        }
        const std::string figures = voxlens::gui::runBench(folder.path(), side).dump();
        std::cout << figures << '\n';
    } catch (const std::exception& error) {
        std::cerr << "preview-bench: " << error.what() << '\n';
        return 1;
    }
}
