// Times the real window on a volume that stays on disk. docs/performance.md explains the figures.

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QTemporaryDir>
#include <iostream>

#include "tests/gui/window_driver.h"

namespace voxlens::gui {
namespace {

constexpr std::int64_t openingBudget = 512 << 20;

nlohmann::ordered_json timeOpening(const QString& folder, const QString& input) {
    WindowDriver driver(folder, {1920, 1080}, {.memoryBytes = openingBudget});
    nlohmann::ordered_json figures;
    QElapsedTimer timer;
    const auto time = [&](const char* key, const std::function<bool()>& done) {
        WindowDriver::waitUntil(done, key);
        figures[key] = timer.elapsed();
    };
    const auto slicesDone = [&] {
        int count = 0;
        for (int plane = 0; plane < planeCount && driver.window().session().current() != nullptr; ++plane) {
            count +=
                driver.results().preview().slice(plane).result && driver.results().preview().isCurrent(plane) ? 1 : 0;
        }
        return count;
    };
    timer.start();
    driver.drop({input});
    time("first_slice_ms", [&] { return slicesDone() > 0; });
    time("three_slices_ms", [&] { return slicesDone() == planeCount; });
    time("volume_ms", [&] { return driver.results().wholeFrame().volumeFreshness() == Freshness::Exact; });

    driver.addStep("erode");
    time("compiled", [&] { return slicesDone() > 0; });
    figures.erase("compiled");
    const auto timeRadius = [&](const char* key, int notch, int slices) {
        timer.restart();
        WindowDriver::dragSlider("Step 1 radius", notch);
        time(key, [&] { return slicesDone() >= slices; });
    };
    timeRadius("zoomed_out_first_slice_ms", 3, 1);
    driver.pressKeys(QString("Ctrl+1"));
    WindowDriver::waitUntil([&] { return slicesDone() == planeCount; }, "the slices at actual size");
    timeRadius("actual_size_three_slices_ms", 5, planeCount);

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    figures["peak_mib"] = usage.ru_maxrss >> 10;
    return figures;
}

}  // namespace
}  // namespace voxlens::gui

int main(int argc, char** argv) try {
    const QTemporaryDir folder;
    const QApplication application(argc, argv);
    if (argc != 2) {
        throw std::runtime_error("usage: opening-bench VOLUME");
    }
    std::cout << voxlens::gui::timeOpening(folder.path(), QApplication::arguments().last()) << '\n';
} catch (const std::exception& error) {
    std::cerr << "opening-bench: " << error.what() << '\n';
    return 1;
}
