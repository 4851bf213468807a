// Looks for cliffs: times every operation along its sliders and on awkward images, and lists what is out of line.

#include <CLI/CLI.hpp>

#include <cmath>
#include <fstream>
#include <iostream>
#include <regex>

#include "compute/device/stopwatch.h"
#include "compute/image/text.h"
#include "compute/pipeline/engine.h"
#include "compute/pipeline/evaluator.h"
#include "tests/bench/awkward_images.h"

namespace voxlens {
namespace {

/// A step, and those that make its input.
struct Subject {
    std::string name;
    std::vector<Step> steps;
};

/// Every operation, each shape of erosion, and each step that can take objects one by one.
std::vector<Subject> allSubjects() {
    std::vector<Subject> subjects;
    const auto add = [&](const std::string& text, const std::string& before = {}) {
        std::vector<Step>& steps = subjects.emplace_back(Subject{text, {Step::parse(text)}}).steps;
        if (!before.empty()) {
            steps.insert(steps.begin(), Step::parse(before));
        }
    };
    for (const Operation& operation : operations()) {
        if (operation.has(strokesName)) {  // preview-bench draws on these.
            continue;
        }
        add(operation.name, operation.name == "reconstruct"     ? "threshold:above=65534"
                            : operation.name == "selectobjects" ? "label"
                                                                : "");
        if (std::ranges::count(operation.parameters, "perobject", &Parameter::name) != 0) {
            add(operation.name + ":perobject=true", "label");
        }
    }
    for (const char* shape : {"box", "diamond", "cross"}) {
        add(std::string("erode:shape=") + shape);
    }
    return subjects;
}

/// The power of a window's width that the time may grow with, as docs/performance.md states it.
double statedGrowth(const Step& step, const Parameter& parameter, int dimensions) {
    if (parameter.name == "iterations" || parameter.name == "scales") {
        return 1;
    }
    const bool box = step.operation().name == "median" || step.operation().name == "nlmeans" ||
                     (step.text().starts_with("close:") && step.text().find("perobject=true") != std::string::npos);
    const bool round = step.operation().family == "Morphology" && step.text().find("shape=") == std::string::npos;
    const bool widens = step.operation().family != "Geometry" &&
                        (parameter.kind == Parameter::Kind::Length || parameter.name == "ksize");
    return !widens ? 0 : box ? dimensions : round ? dimensions - 1 : 1;
}

/// Every notch at first, then steps of a sixth.
std::vector<double> notchesOf(const Parameter& parameter) {
    const double last = std::floor((parameter.slider.high - parameter.slider.low) / parameter.increment + 1e-6);
    const double leastStep = std::max(1.0, std::floor(last / 50));
    std::vector<double> values;
    for (double notch = parameter.slider.low == 0 ? leastStep : 0; notch < last;) {
        values.push_back(parameter.slider.low + notch * parameter.increment);
        notch += std::max(leastStep, std::floor(notch / 6));
    }
    values.push_back(parameter.slider.low + last * parameter.increment);
    return values;
}

Step setTo(Step step, const Parameter& parameter, double at) {
    step.set(parameter.name, parameter.kind == Parameter::Kind::Length ? Value(Length{{at, at, at}}) : Value(at));
    return step;
}

bool slides(const Step& step, const Parameter& parameter) {
    using enum Parameter::Kind;
    return (parameter.kind == Length || parameter.kind == Integer || parameter.kind == Number) &&
           step.uses(parameter) && parameter.scale == Parameter::Scale::Fixed &&
           parameter.slider.high > parameter.slider.low;
}

class CliffSearch {
public:
    CliffSearch(const std::string& device, const std::string& table) : engine_({.device = device}), table_(table) {
        table_ << "device,step,parameter,image,value,ms\n";
    }

    bool onGpu() const { return engine_.device().gpu; }
    const std::vector<std::string>& findings() const { return findings_; }

    void alongSlider(Subject subject, const Parameter& parameter, const AwkwardImage& kind, const ImagePtr& image) {
        const std::string title = subject.name + ", " + parameter.name + ", " + kind.name;
        const double growth = statedGrowth(subject.steps.back(), parameter, kind.dimensions);
        std::cout << title << ':';
        double lastValue = 0;
        double lastMs = INFINITY;
        for (const double value : notchesOf(parameter)) {
            subject.steps.back() = setTo(subject.steps.back(), parameter, value);
            const std::string here = title + " at " + rounded(value);
            const double allowed = 2 * lastMs * std::pow(std::abs((2 * value + 1) / (2 * lastValue + 1)), growth);
            const std::optional<double> ms = time(here, subject, image, allowed);
            if (!ms || (parameter.name == "angle" && std::fmod(value, 90) == 0)) {  // Right angles do not interpolate.
                continue;
            }
            std::cout << ' ' << rounded(value) << '=' << rounded(*ms) << std::flush;
            table_ << (onGpu() ? "gpu," : "cpu,") << subject.name << ',' << parameter.name << ',' << kind.name << ','
                   << value << ',' << *ms << '\n';
            if (*ms > allowed && *ms <= patienceMs) {
                findings_.push_back(here + " takes " + rounded(*ms / lastMs) + " times the notch before");
            }
            if (*ms > patienceMs) {
                findings_.push_back(here + " was stopped after 3 s, and the rest of the slider left out");
                break;
            }
            lastValue = value;
            lastMs = *ms;
        }
        std::cout << '\n';
    }

    /// The time for the larger of two images, which has ten times the voxels.
    std::optional<double> withTenTimesTheVoxels(const std::string& title, const Subject& subject,
                                                const std::array<ImagePtr, 2>& images) {
        const std::optional<double> small = time(title, subject, images[0], 0);
        const std::optional<double> large =
            small && *small < patienceMs ? time(title, subject, images[1], 15 * *small) : std::nullopt;
        if (small && large.value_or(patienceMs) >= patienceMs) {
            findings_.push_back(title + " was stopped after 3 s");
        } else if (large && *large > 15 * *small) {
            findings_.push_back(title + " takes " + rounded(*large / *small) +
                                " times as long for ten times the voxels");
        }
        return large;
    }

    static std::string rounded(double value) {
        std::ostringstream text;
        text << std::setprecision(value < 1000 ? 3 : 6) << (value < 1000 ? value : std::round(value));
        return text.str();
    }

private:
    static constexpr double patienceMs = 3000;

    /// The best of a few runs, and of more while it is over `suspicious`. Nothing if the image does not suit the step.
    std::optional<double> time(const std::string& title, const Subject& subject, const ImagePtr& image,
                               double suspicious) {
        std::optional<StepError> problem;
        const Pipeline pipeline(image, subject.steps, problem);
        if (problem || pipeline.info().region().voxelCount() > 4 * image->info().region().voxelCount()) {
            return std::nullopt;
        }
        Evaluator& evaluator = engine_.evaluator();
        double best = INFINITY;
        double bestPause = INFINITY;
        double total = 0;
        for (int run = 0;
             (run < 2 && total < patienceMs) || (run < 8 && total < (best > suspicious || bestPause > 100 ? 1500 : 30));
             ++run) {
            evaluator.keepOnly(pipeline.upTo(0).key());
            const std::size_t kernels = evaluator.device().kernelCount();
            const auto start = std::chrono::steady_clock::now();
            double now = 0;
            double pause = 0;
            const Progress clock([&](double /*fraction*/) {
                const double then = std::exchange(
                    now, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
                pause = std::max(pause, now - then);
                if (now > patienceMs && evaluator.device().kernelCount() == kernels) {
                    throw Cancelled();
                }
            });
            try {
                evaluator.forEachTile(*pipeline.result(), {}, pipeline.info().region(), clock, [](auto&, auto&) {});
                evaluator.device().finish();
                clock.report(1);
            } catch (const Cancelled&) {
                total = INFINITY;
            }
            if (evaluator.device().awaitPrograms() || evaluator.device().kernelCount() != kernels) {
                --run;
                continue;
            }
            best = std::min(best, now);
            bestPause = std::min(bestPause, pause);
            total += now;
        }
        if (bestPause > 100) {
            findings_.push_back(title + " cannot be cancelled for " + rounded(bestPause) + " ms");
        }
        return best;
    }

    Engine engine_;
    std::ofstream table_;
    std::vector<std::string> findings_;
};

void searchSliders(CliffSearch& search, const std::vector<Subject>& subjects, const std::vector<AwkwardImage>& kinds,
                   std::int64_t voxels) {
    for (const AwkwardImage& kind : kinds) {
        const ImagePtr image = makeImage(kind.make(voxels));
        for (const Subject& subject : subjects) {
            for (const Parameter& parameter : subject.steps.back().operation().parameters) {
                if (slides(subject.steps.back(), parameter)) {
                    search.alongSlider(subject, parameter, kind, image);
                }
            }
        }
    }
}

/// Each subject as it comes, and with its size a quarter of the way along the slider.
void searchImages(CliffSearch& search, const std::vector<Subject>& subjects, const std::vector<AwkwardImage>& kinds,
                  std::int64_t voxels) {
    std::vector<Subject> settings;
    for (const Subject& subject : subjects) {
        settings.push_back(subject);
        const Step& step = subject.steps.back();
        for (const Parameter& parameter : step.operation().parameters) {
            if (slides(step, parameter) && statedGrowth(step, parameter, 3) > 0) {
                const std::vector<double> notches = notchesOf(parameter);
                Subject& wider = settings.emplace_back(subject);
                wider.steps.back() =
                    setTo(step, parameter, *std::ranges::lower_bound(notches, parameter.slider.high / 4));
                wider.name = wider.steps.back().text();
            }
        }
    }
    for (const AwkwardImage& kind : kinds) {
        const std::array images{makeImage(kind.make(voxels / 10)), makeImage(kind.make(voxels))};
        std::cout << kind.name << ':';
        for (const Subject& subject : settings) {
            if (const std::optional<double> ms =
                    search.withTenTimesTheVoxels(subject.name + ", " + kind.name, subject, images)) {
                std::cout << ' ' << subject.name << ' ' << CliffSearch::rounded(*ms) << ';' << std::flush;
            }
        }
        std::cout << '\n';
    }
}

}  // namespace
}  // namespace voxlens

int main(int argc, char** argv) try {
    using namespace voxlens;
    std::string device;
    std::string only;
    std::string table;
    std::string images;
    std::int64_t side = 256;
    CLI::App app("Times every operation, in ms, along its sliders and on awkward images, and lists the cliffs.");
    app.add_option("--device", device);
    app.add_option("--side", side, "Each image has as many voxels as a cube of this side");
    app.add_option("--only", only, "A regular expression for the steps");
    app.add_option("--images", images,
                   "A regular expression for the images; the sliders' are 'lumps 3D' and 'lumps 2D'");
    app.add_option("--table", table, "A CSV file for the times along the sliders");
    CLI11_PARSE(app, argc, argv);

    const auto matching = [](auto all, const std::string& pattern) {
        std::erase_if(all,
                      [chosen = std::regex(pattern)](const auto& one) { return !std::regex_search(one.name, chosen); });
        return all;
    };
    const std::vector<Subject> subjects = matching(allSubjects(), only);
    CliffSearch search(device, table);
    searchSliders(search, subjects, matching(std::vector{lumpyImage(3), lumpyImage(2)}, images), side * side * side);
    searchImages(search, subjects, matching(awkwardImages(), images), side * side * side);
    std::cout << '\n' << search.findings().size() << " findings\n";
    for (const std::string& finding : search.findings()) {
        std::cout << "- " << finding << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
