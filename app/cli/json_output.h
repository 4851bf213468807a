#pragma once

#include <nlohmann/json.hpp>

#include <cmath>
#include <iostream>

#include "compute/image/text.h"

namespace voxlens {

using OutputJson = nlohmann::ordered_json;

/// Whole numbers stay whole. JSON has no infinity or NaN, so those become "inf", "-inf" and "nan".
inline OutputJson jsonNumber(double value) {
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "nan" : formatNumber(value);
    }
    return value == std::trunc(value) && std::abs(value) < 0x1p53 ? OutputJson(static_cast<std::int64_t>(value))
                                                                  : OutputJson(value);
}

inline void printJson(const OutputJson& value) {
    std::cout << value.dump(2, ' ', true, OutputJson::error_handler_t::replace) << '\n';
}

}  // namespace voxlens
