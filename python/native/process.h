#pragma once

// What forks and the interpreter's exit mean for the objects that Python holds.

#include <atomic>
#include <memory>

namespace voxlens::python {

struct ProcessState {
    std::atomic<int> forks = 0;  ///< Between the process that imported the module and this one.
    std::atomic<int> calls = 0;  ///< That are under way.
    std::atomic<bool> exiting = false;
    std::atomic<bool> startedOpenCl = false;

    // A child has the locks of its parent's threads, and of the driver's, but not the threads that would free them.
    bool forkedWithOpenCl = false;
    bool forkedInACall = false;
};

ProcessState& processState();

/// For the child, before anything else runs there.
void noteFork();

/// A forked child leaves the object alone: its destructor would use the parent's driver and end the parent's helpers.
template <class T>
std::shared_ptr<T> ownedByThisProcess(T object) {
    return {new T(std::move(object)), [forks = processState().forks.load()](const T* owned) {
                if (forks == processState().forks) {
                    delete owned;
                }
            }};
}

}  // namespace voxlens::python
