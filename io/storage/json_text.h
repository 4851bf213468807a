#pragma once

#include <nlohmann/json.hpp>

#include "compute/image/error.h"

namespace voxlens {

/// Throws Error for text that is not JSON, or that nests deeply enough to overflow the stack when copied.
inline nlohmann::json parseJson(std::string_view text) {
    try {
        return nlohmann::json::parse(text, [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
            return depth < 64 ? true : throw Error("its JSON is nested too deeply");
        });
    } catch (const nlohmann::json::exception&) {
        throw Error("its JSON is damaged");
    }
}

/// ASCII only, on one line unless `indent` is given. Bytes that are not UTF-8 are replaced.
inline std::string formatJson(const nlohmann::json& value, int indent = -1) {
    return value.dump(indent, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace voxlens
