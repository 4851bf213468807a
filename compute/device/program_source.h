#pragma once

#include <string>
#include <string_view>

#include "compute/image/voxel_type.h"

namespace voxlens {

/// Names a program: a file of kernels/ and the macros that it expects.
class ProgramSource {
public:
    explicit ProgramSource(std::string_view file) : file_(file) {}

    ProgramSource& define(std::string_view name, std::string_view value);
    ProgramSource& define(std::string_view name, std::int64_t value) { return define(name, std::to_string(value)); }

    /// Defines `name` as the OpenCL type of `type`.
    ProgramSource& define(std::string_view name, VoxelType type);

    /// Defines VOXEL, FLOATING, LOWEST and HIGHEST.
    ProgramSource& defineVoxel(VoxelType type);

    const std::string& file() const { return file_; }
    bool usesDouble() const { return usesDouble_; }

    /// Equal for equal programs.
    std::string key() const { return file_ + '\n' + defines_; }

    /// The macros, then the file with everything that it includes.
    std::string text() const;

private:
    std::string file_;
    std::string defines_;
    bool usesDouble_ = false;
};

/// Appends `MACRO(a,b,...)` to a list, for a program that has its data compiled in.
template <class... Numbers>
void appendCall(std::string& list, std::string_view macro, Numbers... numbers) {
    list.append(macro).push_back('(');
    ((list += std::to_string(numbers) + ','), ...);
    list.back() = ')';
}

/// The OpenCL unsigned integer or vector of `bytes`, a power of two up to 128.
std::string unsignedOfSize(std::int64_t bytes);

}  // namespace voxlens
