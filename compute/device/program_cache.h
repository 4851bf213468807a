#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <map>

#include "compute/device/opencl.h"
#include "compute/device/program_source.h"

namespace voxlens {

/// The programs of one device, built on first use and kept in memory and on disk.
class ProgramCache {
public:
    /// `preamble` goes before every source. An empty `folder` keeps nothing on disk.
    ProgramCache(cl::Context context, cl::Device device, std::string preamble, std::filesystem::path folder);

    /// Waits for the compiler if it must, and meanwhile calls `waiting`, which may use this cache and throw.
    cl::Kernel& kernel(const ProgramSource& source, const std::string& name, const std::function<void()>& waiting);

    /// Whether the program can run now. If not, it is built in the background, unless another one is being built.
    bool ready(const ProgramSource& source);

    /// Waits for the background build, and says whether there was one.
    bool awaitBackground();

    std::size_t kernelCount() const;

private:
    struct Entry {
        cl::Program program;  ///< Null after a background build that failed.
        std::map<std::string, cl::Kernel> kernels{};
        std::shared_future<cl::Program> building{};
    };

    std::filesystem::path fileFor(const std::string& text) const;
    cl::Program load(const std::string& text) const;
    cl::Program compile(const std::string& text, const std::string& name) const;

    cl::Context context_;
    cl::Device device_;
    std::string preamble_;
    std::filesystem::path folder_;
    std::map<std::string, Entry> entries_;
    std::string backgroundKey_;
    std::future<cl::Program> background_;
};

}  // namespace voxlens
