#pragma once

#include <functional>
#include <utility>

namespace voxlens {

/// Where long work says how far it is. The listener stops the work by throwing Cancelled.
class Progress {
public:
    using Listener = std::function<void(double fraction)>;

    Progress() = default;
    explicit Progress(Listener listener) : listener_(std::move(listener)) {}

    void report(double fraction) const {
        if (listener_) {
            listener_(from_ + fraction * (to_ - from_));
        }
    }

    /// The progress of a sub-task that takes this task from one fraction to another.
    Progress part(double from, double to) const {
        Progress inner = *this;
        inner.from_ = from_ + from * (to_ - from_);
        inner.to_ = from_ + to * (to_ - from_);
        return inner;
    }

    /// The progress of one of `count` equal sub-tasks.
    Progress share(std::size_t index, std::size_t count) const {
        return part(static_cast<double>(index) / static_cast<double>(count),
                    static_cast<double>(index + 1) / static_cast<double>(count));
    }

private:
    Listener listener_;
    double from_ = 0;
    double to_ = 1;
};

}  // namespace voxlens
