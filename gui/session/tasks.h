#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QString>
#include <QThreadPool>
#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "gui/results/worker_lane.h"

namespace voxlens::gui {

/// The long jobs that the user has asked for, such as opening and exporting. Each shows progress and can be cancelled.
class Tasks : public QObject {
    Q_OBJECT

public:
    struct Task {
        QString title;
        bool writes = false;
        QElapsedTimer age;
        std::atomic<double> fraction = 0;
        std::atomic<bool> cancelled = false;
    };

    explicit Tasks(Worker& worker) : worker_(worker) {}

    /// Cancels everything, and waits for the work that has a thread of its own.
    ~Tasks() override;

    /// Runs `work` on a thread of its own.
    void read(const QString& title, std::function<Delivery(const Progress&)> work);

    /// Runs `work` on the worker, after earlier such work and between previews.
    void write(const QString& title, WorkerLane::Work work);

    const std::vector<std::shared_ptr<Task>>& running() const { return running_; }

    /// The task to show and to cancel: the oldest that reads, else the one that is writing. Null while none runs.
    Task* foremost() const;

    /// Tells the user what a job has found, if anything.
    void warn(const std::vector<std::string>& warnings);

signals:
    void warned(const QString& message);
    void saved(const QString& path);
    void changed();
    void failed(const QString& message);

private:
    std::shared_ptr<Task> enlist(const QString& title, bool writes);
    void finish(const std::shared_ptr<Task>& task, const Delivery& delivery);

    Worker& worker_;
    QThreadPool readers_;
    std::vector<std::shared_ptr<Task>> running_;
};

}  // namespace voxlens::gui
