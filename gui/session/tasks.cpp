#include "gui/session/tasks.h"

#include <QPointer>
#include <algorithm>
#include <utility>

#include "gui/display/wording.h"

namespace voxlens::gui {
namespace {

Progress::Listener listenerFor(const std::shared_ptr<Tasks::Task>& task) {
    return [task](double fraction) {
        task->fraction = fraction;
        if (task->cancelled) {
            throw Cancelled();
        }
    };
}

/// What `work` delivers. A failure is delivered too, by throwing it again.
Delivery outcomeOf(const std::function<Delivery()>& work) {
    try {
        return work();
    } catch (...) {
        return [failure = std::current_exception()] { std::rethrow_exception(failure); };
    }
}

}  // namespace

Tasks::~Tasks() {
    for (const auto& task : running_) {
        task->cancelled = true;
    }
    readers_.waitForDone();
}

void Tasks::read(const QString& title, std::function<Delivery(const Progress&)> work) {
    readers_.start([this, task = enlist(title, false), work = std::move(work)] {
        const Delivery delivery = outcomeOf([&] { return work(Progress(listenerFor(task))); });
        deliver(this, [this, task, delivery] { finish(task, task->cancelled ? Delivery([] {}) : delivery); });
    });
}

void Tasks::write(const QString& title, WorkerLane::Work work) {
    const auto task = enlist(title, true);
    const auto conclude = [this, self = QPointer<QObject>(this), task](const Delivery& delivery) {
        deliver(self, [this, task, delivery] { finish(task, delivery); });
    };
    const auto run = [conclude, work = std::move(work)](Engine& engine, const Progress& progress) {
        conclude(outcomeOf([&] {
            progress.report(0);
            return work(engine, progress);
        }));
    };
    const auto fail = [conclude](const std::string& message) { conclude([message] { throw Error(message); }); };
    worker_.submit(Worker::Lane::Export, {run, fail, listenerFor(task)});
}

void Tasks::warn(const std::vector<std::string>& warnings) {
    QStringList lines;
    std::ranges::transform(warnings, std::back_inserter(lines), withoutFlags);
    if (!lines.isEmpty()) {
        emit warned(lines.join('\n'));
    }
}

Tasks::Task* Tasks::foremost() const {
    const auto found = std::ranges::min_element(
        running_, {}, [](const auto& task) { return std::pair(task->cancelled.load(), task->writes); });
    return found == running_.end() ? nullptr : found->get();
}

std::shared_ptr<Tasks::Task> Tasks::enlist(const QString& title, bool writes) {
    auto task = std::make_shared<Task>();
    task->title = title;
    task->writes = writes;
    task->age.start();
    running_.push_back(task);
    emit changed();
    return task;
}

void Tasks::finish(const std::shared_ptr<Task>& task, const Delivery& delivery) {
    try {
        delivery();
    } catch (const std::exception& error) {
        if (!task->cancelled) {
            emit failed(withoutFlags(error.what()));
        }
    }
    std::erase(running_, task);
    emit changed();
}

}  // namespace voxlens::gui
