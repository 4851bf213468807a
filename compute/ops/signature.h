#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

namespace voxlens {

/// A kind of computation with its arguments: numbers, enumerators, and lists and optionals of those.
class Signature {
public:
    template <class... Values>
    explicit Signature(std::string_view kind, const Values&... values) {
        add(kind, values...);
    }

    template <class... Values>
    Signature& add(const Values&... values) {
        (append(values), ...);
        return *this;
    }

    /// Short, and equal only for equal signatures.
    std::string digest() const {
        const std::hash<std::string> hash;
        return std::to_string(hash(bytes_)) + '-' + std::to_string(hash({bytes_.rbegin(), bytes_.rend()}));
    }

private:
    template <class T>
    void append(const T& value) {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else {
            append(std::ranges::size(value));
            for (const auto& element : value) {
                append(element);
            }
        }
    }

    template <class T>
    void append(const std::optional<T>& value) {
        add(value.has_value(), value.value_or(T()));
    }

    std::string bytes_;
};

}  // namespace voxlens
