#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QPointer>
#include <QString>
#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "compute/pipeline/worker.h"

namespace voxlens::gui {

/// What background work hands back, to be called on the window's thread.
using Delivery = std::function<void()>;

/// Calls `delivery` on the window's thread, unless `receiver` is gone by then. For use from any thread.
void deliver(const QPointer<QObject>& receiver, Delivery delivery);

/// One lane of the worker as the window's thread sees it: what it was last asked for, and how far that is.
class WorkerLane : public QObject {
    Q_OBJECT

public:
    using Work = std::function<Delivery(Engine&, const Progress&)>;

    WorkerLane(Worker& worker, Worker::Lane id) : worker_(worker), id_(id) {}
    ~WorkerLane() override;

    /// `key` names what the work gives.
    void submit(const std::string& key, Work work);
    void cancel();

    /// Whether the last job has yet to deliver.
    bool busy() const { return busy_; }
    const std::string& key() const { return key_; }
    double fraction() const { return *fraction_; }

    /// How long the lane has been busy without delivering.
    std::int64_t waitedMs() const { return busy_ ? waiting_.elapsed() : 0; }

signals:
    /// Follows each delivery, with the time that the work took.
    void delivered(double milliseconds);
    void failed(const QString& message);

private:
    Worker& worker_;
    Worker::Lane id_;
    std::string key_;
    std::uint64_t submitted_ = 0;
    std::uint64_t cancelledUpTo_ = 0;
    bool busy_ = false;
    QElapsedTimer waiting_;
    std::shared_ptr<std::atomic<double>> fraction_ = std::make_shared<std::atomic<double>>(0);
};

}  // namespace voxlens::gui
