#include "io/formats/helper_process.h"

#include "compute/image/text.h"
#include "io/storage/record.h"
#include "platform/system.h"

namespace voxlens {
namespace {

/// From beside this code, or from where it is installed.
platform::ChildProcess started(const std::string& name) {
    for (const std::string_view way : split(".:" VOXLENS_DECODER_FOLDERS, ':')) {
        if (const auto program = platform::folderOfThisCode() / way / name; platform::ChildProcess::exists(program)) {
            try {
                return platform::ChildProcess(program);
            } catch (const std::system_error& error) {
                throw Error("cannot start " + name + ": " + error.code().message());
            }
        }
    }
    throw Error("cannot start " + name + ", which belongs beside this program; install Voxlens again");
}

}  // namespace

HelperProcess::HelperProcess(const std::string& name) : child_(started(name)) {}

void HelperProcess::receive(void* into, std::int64_t count, std::int64_t workBytes, const Progress& progress) const {
    constexpr int turnsInASecond = 20;
    const std::int64_t seconds = 20 + (workBytes >> 20);
    // Turns are counted, and no clock is read, as the listener's own work and a suspension are not the helper's fault.
    for (std::int64_t done = 0, turns = 0; done < count;) {
        const std::optional<std::int64_t> got = child_.receive(static_cast<char*>(into) + done, count - done,
                                                               std::chrono::milliseconds(1000 / turnsInASecond));
        requireSound(got.has_value());
        if (got > 0) {
            done += got.value_or(0);
        } else if (++turns < seconds * turnsInASecond) {
            progress.report(0);
        } else {
            throw Error("its decoder gave no answer in " + std::to_string(seconds) +
                        " s; the file is corrupt or its drive is stuck, so copy it again");
        }
    }
}

void HelperPool::use(const std::function<void(const HelperProcess&)>& exchange) {
    std::unique_ptr<HelperProcess> helper;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
        helper = std::move(idle_.back());
        idle_.pop_back();
    }
    if (!helper) {
        helper = std::make_unique<HelperProcess>(name_);
    }
    exchange(*helper);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(helper));
}

}  // namespace voxlens
