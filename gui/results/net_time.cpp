#include "gui/results/net_time.h"

#include <QElapsedTimer>
#include <exception>

namespace voxlens::gui {
namespace {

struct OutOfTime : std::exception {};

}  // namespace

std::optional<double> netTimeOf(const std::function<void(const Progress&)>& work, const Progress& progress,
                                double limitMs) {
    double spent = 0;
    QElapsedTimer timer;
    timer.start();
    try {
        work(Progress([&](double fraction) {
            spent += timer.nsecsElapsed() / 1e6;
            if (spent > limitMs) {
                throw OutOfTime();
            }
            progress.report(fraction);
            timer.start();
        }));
    } catch (const OutOfTime&) {
        return std::nullopt;
    }
    return spent + timer.nsecsElapsed() / 1e6;
}

}  // namespace voxlens::gui
