#include "python/native/call.h"

#include <utility>

#include "python/native/borrowed_array.h"
#include "python/native/process.h"

namespace py = pybind11;

namespace voxlens::python {
namespace {

/// Taking the interpreter's lock can cost 5 ms while another thread runs.
constexpr std::chrono::milliseconds reportInterval(40);

constexpr const char* forkAdvice =
    "; start workers with multiprocessing.get_context(\"spawn\") or \"forkserver\", or fork before using voxlens";

std::mutex seatsMutex;
std::thread::id exitingThread;

bool mustGiveWayToExit() {
    return processState().exiting && std::this_thread::get_id() != exitingThread;
}

[[noreturn]] void endThread() {
    PyErr_SetNone(PyExc_SystemExit);
    throw py::error_already_set();
}

}  // namespace

struct Call::Seat {
    std::recursive_timed_mutex mutex;
    std::optional<Engine> engine;
    Call* user = nullptr;
};

std::map<std::pair<std::string, std::int64_t>, std::shared_ptr<Call::Seat>>& Call::seats() {
    // Never destroyed, as a forked child must not release what belongs to its parent's driver.
    static auto* const all = new std::remove_reference_t<decltype(seats())>;
    return *all;
}

void Call::run(const std::function<void()>& work) {
    ProcessState& state = processState();
    if (state.forkedInACall) {
        throw Error(std::string("this process was forked while voxlens was at work") + forkAdvice);
    }
    if (mustGiveWayToExit()) {
        endThread();
    }
    std::exception_ptr failure;
    ++state.calls;
    {
        const py::gil_scoped_release unlocked;
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
        leaveSeat();
    }
    --state.calls;
    returnBorrowedArrays();
    if (mustGiveWayToExit()) {
        endThread();
    }
    if (raised_ || failure) {
        std::rethrow_exception(raised_ ? std::exchange(raised_, nullptr) : failure);
    }
}

void Call::requireOpenCl() const {
    if (processState().forkedWithOpenCl) {
        throw Error(std::string("this process was forked after OpenCL had started, which does not survive that") +
                    forkAdvice);
    }
    processState().startedOpenCl = true;
}

std::shared_ptr<Call::Seat> Call::seatOfDevice() const {
    const std::scoped_lock lock(seatsMutex);
    if (const auto known = seats().find({device_, memoryBytes_}); known != seats().end()) {
        return known->second;
    }
    std::shared_ptr<Seat>& seat = seats()[{std::to_string(chooseDevice(device_).index), memoryBytes_}];
    seat = seat ? seat : std::make_shared<Seat>();
    return seats()[{device_, memoryBytes_}] = seat;
}

Engine& Call::engine() {
    requireOpenCl();
    if (!seat_) {
        const std::shared_ptr<Seat> seat = seatOfDevice();
        while (!seat->mutex.try_lock_for(reportInterval)) {
            report(0);
        }
        seat_ = seat;
        interrupted_ = std::exchange(seat->user, this);
    }
    const auto notify = [seat = seat_.get()](const std::string& message) { seat->user->warn()(message); };
    return seat_->engine ? *seat_->engine
                         : seat_->engine.emplace(EngineOptions{device_, MemoryShares(memoryBytes_).engine, notify});
}

void Call::leaveSeat() {
    if (const std::shared_ptr<Seat> seat = std::exchange(seat_, nullptr)) {
        seat->user = interrupted_;
        seat->mutex.unlock();
    }
}

WriteOptions Call::writing() const {
    return memoryBytes_ > 0 ? WriteOptions{.blockBytes = MemoryShares(memoryBytes_).block} : WriteOptions();
}

Progress Call::progress() {
    return Progress([this](double fraction) { report(fraction); });
}

void Call::report(double fraction) {
    if (std::this_thread::get_id() != thread_) {
        return;
    }
    farthest_ = std::clamp(fraction, farthest_, 1.0);
    if (!raised_ && Clock::now() - lastReport_ >= reportInterval) {
        const py::gil_scoped_acquire locked;
        try {
            if (PyErr_CheckSignals() != 0) {
                throw py::error_already_set();
            }
            if (!listener_.is_none()) {
                listener_(farthest_);
            }
        } catch (const py::error_already_set&) {
            raised_ = std::current_exception();
        }
        lastReport_ = Clock::now();
    }
    if (raised_ || mustGiveWayToExit()) {
        throw Cancelled();
    }
}

Warn Call::warn() {
    return [this](const std::string& message) {
        const std::scoped_lock lock(warningsMutex_);
        warnings_.push_back(message);
    };
}

void Call::prepareForExit() {
    ProcessState& state = processState();
    exitingThread = std::this_thread::get_id();
    state.exiting = true;
    const py::gil_scoped_release unlocked;
    while (state.calls > 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (!state.forkedWithOpenCl) {
        seats().clear();
    }
}

}  // namespace voxlens::python
