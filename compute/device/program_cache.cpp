#include "compute/device/program_cache.h"

#include <fstream>
#include <random>

#include "compute/device/driver_cache.h"

namespace voxlens {
namespace {

/// Without the last option, a quotient or a root may be 3 ulp off, and so on the wrong side of a tie or a threshold.
std::string buildOptionsFor(const cl::Device& device) {
    const bool rounds = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    return std::string("-cl-std=CL1.2 -w") + (rounds ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

std::size_t checksumOf(const std::vector<unsigned char>& binary) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(binary.data()), binary.size()});
}

/// A cache that cannot be written only costs time, so failures are passed over.
void storeBinary(const std::vector<unsigned char>& binary, const std::filesystem::path& path) {
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    const std::filesystem::path partial = path.string() + "." + std::to_string(std::random_device{}());
    std::ofstream file(partial, std::ios::binary);
    file << checksumOf(binary) << '\n';
    file.write(reinterpret_cast<const char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
    file.close();
    if (file) {
        std::filesystem::rename(partial, path, ignored);
    }
    std::filesystem::remove(partial, ignored);
}

}  // namespace

ProgramCache::ProgramCache(cl::Context context, cl::Device device, std::string preamble, std::filesystem::path folder)
    : context_(std::move(context)),
      device_(std::move(device)),
      preamble_(std::move(preamble)),
      folder_(std::move(folder)) {}

cl::Kernel& ProgramCache::kernel(const ProgramSource& source, const std::string& name,
                                 const std::function<void()>& waiting) {
    Entry& entry = entries_[source.key()];
    if (entry.program() == nullptr) {
        if (!entry.building.valid()) {
            entry.building = std::async(std::launch::async, [this, source] {
                const std::string text = preamble_ + source.text();
                const cl::Program stored = load(text);
                return stored() != nullptr ? stored : compile(text, source.file());
            });
        }
        const std::shared_future<cl::Program> building = entry.building;
        for (const std::function<void()> meanwhile = waiting;  // Its owner may lend it to other work for a while.
             meanwhile && building.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready;) {
            meanwhile();
        }
        try {
            entry.program = building.get();
        } catch (
            const cl::Error&) {  // Memory may be short for now. A program that cannot be compiled is not tried again.
            entry.building = {};
            throw;
        }
        entry.building = {};
    }
    return entry.kernels.try_emplace(name, entry.program, name.c_str()).first->second;
}

bool ProgramCache::ready(const ProgramSource& source) {
    if (background_.valid() && background_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        awaitBackground();
    }
    std::string key = source.key();
    if (const auto found = entries_.find(key); found != entries_.end()) {
        return found->second.program() != nullptr;
    }
    if (background_.valid()) {
        return false;
    }
    std::string text = preamble_ + source.text();
    if (const cl::Program stored = load(text); stored() != nullptr) {
        entries_[key].program = stored;
        return true;
    }
    backgroundKey_ = std::move(key);
    background_ = std::async(std::launch::async, [this, text = std::move(text), name = source.file()] {
        try {
            return compile(text, name);
        } catch (const std::exception&) {  // The general program does the same job.
            return cl::Program();
        }
    });
    return false;
}

bool ProgramCache::awaitBackground() {
    if (!background_.valid()) {
        return false;
    }
    entries_[backgroundKey_].program = background_.get();
    return true;
}

std::size_t ProgramCache::kernelCount() const {
    std::size_t count = 0;
    for (const auto& [key, entry] : entries_) {
        count += entry.kernels.size();
    }
    return count;
}

std::filesystem::path ProgramCache::fileFor(const std::string& text) const {
    const std::string identity =
        device_.getInfo<CL_DEVICE_NAME>() + device_.getInfo<CL_DRIVER_VERSION>() + buildOptionsFor(device_) + text;
    return folder_ / (std::to_string(std::hash<std::string>{}(identity)) + ".bin");
}

cl::Program ProgramCache::load(const std::string& text) const {
    if (folder_.empty()) {
        return {};
    }
    std::ifstream file(fileFor(text), std::ios::binary);
    std::size_t checksum = 0;
    (file >> checksum).ignore();
    const std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
    if (!file || binary.empty() || checksum != checksumOf(binary)) {  // Drivers crash on damaged binaries.
        return {};
    }
    try {
        cl::Program program(context_, {device_}, {binary});
        program.build(buildOptionsFor(device_).c_str());
        return program;
    } catch (const cl::Error&) {
        return {};
    }
}

cl::Program ProgramCache::compile(const std::string& text, const std::string& name) const {
    cl::Program program(context_, text);
    try {
        program.build(buildOptionsFor(device_).c_str());
    } catch (const cl::BuildError& error) {
        if (error.err() != CL_BUILD_PROGRAM_FAILURE) {
            throw;
        }
        throw DeviceError(DeviceError::Kind::Unable, "the OpenCL driver cannot compile " + name,
                          "remove " + cacheFolder().string() +
                              " and check that the disk has room, or try another --device\n" +
                              program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
    }
    if (!folder_.empty()) {
        storeBinary(program.getInfo<CL_PROGRAM_BINARIES>().front(), fileFor(text));
    }
    return program;
}

}  // namespace voxlens
