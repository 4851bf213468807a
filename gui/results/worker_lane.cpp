#include "gui/results/worker_lane.h"

#include <QCoreApplication>
#include <utility>

#include "gui/display/wording.h"

namespace voxlens::gui {

void deliver(const QPointer<QObject>& receiver, Delivery delivery) {
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [receiver, delivery = std::move(delivery)] {
            if (receiver) {
                delivery();
            }
        },
        Qt::QueuedConnection);
}

WorkerLane::~WorkerLane() {
    cancel();
}

void WorkerLane::submit(const std::string& key, Work work) {
    key_ = key;
    if (!std::exchange(busy_, true)) {
        waiting_.start();
        *fraction_ = 0;
    }
    // Returns whether the job still counts. The functions below touch `this` only once they are delivered.
    const auto conclude = [this, number = ++submitted_] {
        if (number > cancelledUpTo_) {
            busy_ = number != submitted_;
            waiting_.start();
        }
        return number > cancelledUpTo_;
    };
    const QPointer<QObject> self(this);
    const auto run = [this, self, conclude, work = std::move(work)](Engine& engine, const Progress& progress) {
        QElapsedTimer timer;
        timer.start();
        Delivery delivery = work(engine, progress);
        deliver(self, [this, conclude, delivery = std::move(delivery), taken = timer.nsecsElapsed() / 1e6] {
            if (conclude()) {
                delivery();
                emit delivered(taken);
            }
        });
    };
    const auto fail = [this, self, conclude](const std::string& message) {
        deliver(self, [this, conclude, message] {
            if (conclude()) {
                emit failed(qt(message));
            }
        });
    };
    worker_.submit(id_, {run, fail, [fraction = fraction_](double done) { *fraction = done; }});
}

void WorkerLane::cancel() {
    if (std::exchange(busy_, false)) {
        worker_.cancel(id_);
    }
    cancelledUpTo_ = submitted_;
    key_.clear();
}

}  // namespace voxlens::gui
