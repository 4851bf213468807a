#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace voxlens {

/// The memory that default budgets take their shares of: the machine's or, where that is less, what the limit of a
/// container, a batch job or ulimit leaves beside the program itself.
std::int64_t usableHostBytes();

/// Throws Error if ulimit leaves too few addresses for an OpenCL driver, whose compiler would then crash or hang.
void requireAddressesForDriver();

/// The least memory limit of this process's control groups and those above them. `root` stands for "/".
std::optional<std::int64_t> controlGroupLimit(const std::filesystem::path& root = "/");

}  // namespace voxlens
