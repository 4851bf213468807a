#pragma once

#include <stdexcept>

namespace voxlens {

/// A failure whose message is meant for the user: what failed, why, and what to do.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A request that is wrong whatever the data, such as an unknown step or a parameter out of range.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Something does not fit into the memory that the process may have. A smaller budget may help.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// Unwinds work that nobody waits for any more.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

}  // namespace voxlens
