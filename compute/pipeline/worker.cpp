#include "compute/pipeline/worker.h"

#include <utility>

namespace voxlens {

Worker::Worker(EngineOptions options) : options_(std::move(options)), thread_([this] { serve(); }) {}

Worker::~Worker() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Worker::submit(Lane lane, Job job) {
    std::deque<Job> dropped;  // Destroyed after the lock is released.
    {
        const std::scoped_lock lock(mutex_);
        Queue& queue = queues_.at(static_cast<std::size_t>(lane));
        if (lane != Lane::Export) {
            dropped.swap(queue.waiting);
            queue.cancelled |= lane == Lane::Settle;
        }
        queue.waiting.push_back(std::move(job));
    }
    wake_.notify_one();
}

void Worker::cancel(Lane lane) {
    std::deque<Job> dropped;
    const std::scoped_lock lock(mutex_);
    Queue& queue = queues_.at(static_cast<std::size_t>(lane));
    dropped.swap(queue.waiting);
    queue.cancelled = true;
}

void Worker::reconfigure(EngineOptions options) {
    const std::scoped_lock lock(mutex_);
    options_ = std::move(options);
    reconfigured_ = true;
}

bool Worker::idle() const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::all_of(queues_, [](const Queue& queue) { return !queue.running && queue.waiting.empty(); });
}

void Worker::serve() {
    for (;;) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [this] {
            return stopping_ || std::ranges::any_of(queues_, [](const Queue& queue) { return !queue.waiting.empty(); });
        });
        const bool stopping = stopping_;
        const bool stale = std::exchange(reconfigured_, false);
        lock.unlock();
        if (stopping || stale) {
            engine_.reset();
        }
        if (stopping) {
            return;
        }
        runMoreUrgentThan(laneCount);
    }
}

bool Worker::runMoreUrgentThan(std::size_t laneLimit) {
    std::unique_lock lock(mutex_);
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    const Queue& live = queues_.at(static_cast<std::size_t>(Lane::Live));
    const bool livesTurn = start < liveUntil_ && (live.running || !live.waiting.empty());
    for (std::size_t lane = 0; lane < laneLimit && !stopping_; ++lane) {
        Queue& queue = queues_.at(lane);
        if (!queue.waiting.empty() && !(livesTurn && lane == static_cast<std::size_t>(Lane::Preview))) {
            {
                const Job job = std::move(queue.waiting.front());
                queue.waiting.pop_front();
                queue.running = true;
                queue.cancelled = false;
                lock.unlock();
                execute(lane, job);
            }
            lock.lock();
            queue.running = false;
            if (lane == static_cast<std::size_t>(Lane::Preview)) {
                const Clock::time_point now = Clock::now();
                liveUntil_ = now + std::min<Clock::duration>((now - start) / 5, std::chrono::milliseconds(15));
            }
            return true;
        }
    }
    return false;
}

void Worker::execute(std::size_t lane, const Job& job) {
    const bool interruptible = lane > static_cast<std::size_t>(Lane::Preview);
    const auto stopIfCancelled = [&] {
        const std::scoped_lock lock(mutex_);
        if (stopping_ || queues_.at(lane).cancelled) {
            throw Cancelled();
        }
    };
    const Progress progress([&](double fraction) {
        do {
            stopIfCancelled();
        } while (runMoreUrgentThan(lane));
        engine_->setInterruptible(interruptible);
        if (job.progressed) {
            job.progressed(fraction);
        }
    });
    try {
        if (!engine_) {
            std::unique_lock lock(mutex_);
            const EngineOptions options = options_;
            lock.unlock();
            engine_ = std::make_unique<Engine>(options);
        }
        engine_->setInterruptible(interruptible);
        job.run(*engine_, progress);
    } catch (const Cancelled&) {
        return;
    } catch (const std::exception& error) {
        if (job.failed) {
            job.failed(error.what());
        }
    }
}

}  // namespace voxlens
