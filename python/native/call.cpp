#include "python/native/call.h"

#include <utility>

#include "platform/system.h"
#include "python/native/borrowed_array.h"
#include "python/native/process.h"

namespace py = pybind11;

namespace voxlens::python {
namespace {

/// Taking the interpreter's lock can cost 5 ms while another thread runs.
constexpr std::chrono::milliseconds reportInterval(40);

constexpr const char* forkAdvice =
    "; start workers with multiprocessing.get_context(\"spawn\") or \"forkserver\", or fork before using voxlens";

std::mutex enginesMutex;
std::thread::id exitingThread;
thread_local Call* innermostCall = nullptr;

bool mustGiveWayToExit() {
    return processState().exiting && std::this_thread::get_id() != exitingThread;
}

/// Between short calls Linux tends to gather PoCL's threads on one core, which doubles their time. PoCL pins them if
/// told to as it starts, but without regard to a share of the cores. Child processes must not inherit the wish.
bool startDriversPinned() {
    const auto isSet = [](const char* name) { return std::getenv(name) != nullptr; };
    const bool pins =
        platform::mayUseEveryCore() &&
        std::ranges::none_of(std::array{"POCL_AFFINITY", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}, isSet);
    const auto wish = [pins](const char* value) {
        if (const py::gil_scoped_acquire locked; pins) {
            platform::setEnvironment("POCL_AFFINITY", value);
        }
    };
    wish("1");
    listDevices();
    wish("");
    return true;
}

[[noreturn]] void endThread() {
    PyErr_SetNone(PyExc_SystemExit);
    throw py::error_already_set();
}

}  // namespace

struct Call::SharedEngine {
    std::recursive_timed_mutex mutex;
    std::optional<Engine> engine;
    Call* user = nullptr;
};

std::map<std::pair<std::string, std::int64_t>, std::shared_ptr<Call::SharedEngine>>& Call::engines() {
    // Never destroyed, as a forked child must not release what belongs to its parent's driver.
    static auto* const all = new std::remove_reference_t<decltype(engines())>;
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
        Call* const outer = std::exchange(innermostCall, this);
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
        innermostCall = outer;
        releaseEngine();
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

Call& Call::onThisThread() {
    return innermostCall != nullptr ? *innermostCall : throw Error("a lazy image was read outside a call");
}

void Call::requireOpenCl() const {
    if (processState().forkedWithOpenCl) {
        throw Error(std::string("this process was forked after OpenCL had started, which does not survive that") +
                    forkAdvice);
    }
    processState().startedOpenCl = true;
    [[maybe_unused]] static const bool started = startDriversPinned();
}

std::shared_ptr<Call::SharedEngine> Call::sharedEngineOfDevice() {
    const std::scoped_lock lock(enginesMutex);
    if (const auto known = engines().find({device_, memoryBytes_}); known != engines().end()) {
        return known->second;
    }
    // Those of another budget go, with what they have cached.
    std::erase_if(engines(), [this](const auto& entry) { return entry.first.second != memoryBytes_; });
    std::shared_ptr<SharedEngine>& shared =
        engines()[{std::to_string(chooseDevice(device_, warn()).index), memoryBytes_}];
    shared = shared ? shared : std::make_shared<SharedEngine>();
    return engines()[{device_, memoryBytes_}] = shared;
}

Engine& Call::engine() {
    requireOpenCl();
    if (!shared_) {
        const std::shared_ptr<SharedEngine> shared = sharedEngineOfDevice();
        while (!shared->mutex.try_lock_for(reportInterval)) {
            report(0);
        }
        shared_ = shared;
        outerUser_ = std::exchange(shared->user, this);
    }
    const auto notify = [shared = shared_.get()](const std::string& message) { shared->user->warn()(message); };
    return shared_->engine ? *shared_->engine
                           : shared_->engine.emplace(EngineOptions{std::to_string(chooseDevice(device_).index),
                                                                   MemoryShares(memoryBytes_).engine, notify});
}

void Call::releaseEngine() {
    if (const std::shared_ptr<SharedEngine> shared = std::exchange(shared_, nullptr)) {
        shared->user = outerUser_;
        shared->mutex.unlock();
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
    // A listener may be waiting for something that will never come.
    for (const auto end = Clock::now() + std::chrono::seconds(3); state.calls > 0 && Clock::now() < end;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (!state.forkedWithOpenCl && state.calls == 0) {
        engines().clear();
    }
}

}  // namespace voxlens::python
