#include "compute/algorithms/arithmetic.h"

#include <cmath>
#include <cstring>

#include "compute/image/text.h"

namespace voxlens {
namespace {

bool isWhole(double value) {
    return value == std::trunc(value);
}

/// The least power of two, up to 1024, whose product with each of `values` is whole; 0 when there is none.
double commonDenominator(std::initializer_list<double> values) {
    for (int power = 0; power <= 10; ++power) {
        if (std::ranges::all_of(values, [power](double value) { return isWhole(std::ldexp(value, power)); })) {
            return std::ldexp(1.0, power);
        }
    }
    return 0;
}

/// The key of minimum_algebra.cl for a voxel of that value.
std::uint64_t keyOf(VoxelType type, double value, std::uint64_t flip) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, voxelArgument(type, value).data(), bytesOf(type));
    if (isFloat(type)) {
        bits ^= std::signbit(value) ? ~std::uint64_t{0} : std::uint64_t{1} << (8 * bytesOf(type) - 1);
    }
    return bits ^ flip;
}

template <class T>
void appendBytes(ArgumentBytes& bytes, T value, std::size_t size = sizeof(T)) {
    const auto* first = reinterpret_cast<const std::byte*>(&value);
    bytes.insert(bytes.end(), first, first + size);
}

}  // namespace

Arithmetic Arithmetic::extreme(VoxelType type, Extreme which, const Border& border) {
    Arithmetic arithmetic(Accumulator::Key, type, type, border);
    const std::uint64_t ones = ~std::uint64_t{0};
    const std::uint64_t sign = !isFloat(type) && lowestOf(type) < 0 ? std::uint64_t{1} << (8 * bytesOf(type) - 1) : 0;
    const std::uint64_t flip = which == Extreme::Maximum ? sign ^ ones : sign;
    appendBytes(arithmetic.coding_, border.mode == BorderMode::Ignore ? ones : keyOf(type, border.value, flip),
                bytesOf(type));
    appendBytes(arithmetic.coding_, flip, bytesOf(type));
    arithmetic.flip_ = flip;
    return arithmetic;
}

Arithmetic Arithmetic::sum(VoxelType input, const WeightBound& weights, const Finish& finish, const Border& border,
                           bool hasFp64) {
    const double outside = border.mode == BorderMode::Constant ? border.value : 0;
    const bool exact = weights.integers && !isFloat(input) && !isFloat(finish.type) && isWhole(outside);
    const double sign = finish.divisor < 0 ? -1 : 1;
    double scale = sign * finish.scale;
    double divisor = sign * finish.divisor;
    double delta = finish.delta;
    const bool wide = input == VoxelType::Float64 || finish.type == VoxelType::Float64 ||
                      (!isFloat(finish.type) && (exact || bytesOf(finish.type) == 4));
    Accumulator accumulator = wide ? Accumulator::Double : Accumulator::Float;
    const double denominator = commonDenominator({scale, divisor, delta});
    if (!exact) {
        scale /= divisor;
        divisor = 1;
    } else if (denominator != 0) {
        const double sum = weights.absoluteSum * std::max({highestOf(input), -lowestOf(input), std::abs(outside)});
        const double largest = (sum * std::max(1.0, std::abs(scale)) + std::abs(delta * divisor)) * denominator;
        // A quotient needs spare bits, so that rounding it cannot land on a tie or a whole number.
        const double needed = divisor == 1 ? largest : largest * denominator * 4;
        if (needed < 0x1p24 && divisor * denominator < 0x1p24) {
            accumulator = Accumulator::Float;
        } else if ((needed >= 0x1p53 || !hasFp64) && largest < 0x1p63 && divisor * denominator < 0x1p62 &&
                   isWhole(delta)) {
            accumulator = Accumulator::Long;
            scale *= denominator;
            divisor *= denominator;
        }
    }
    Arithmetic arithmetic(accumulator, input, finish.type, border);
    arithmetic.coding_ =
        arithmetic.accumulators(std::array{outside, scale, divisor, 1 / divisor, delta, finish.truncates ? 1.0 : 0.0});
    return arithmetic;
}

std::int64_t Arithmetic::accumulatorBytes() const {
    if (!weighted()) {
        return bytesOf(input_);
    }
    return accumulator_ == Accumulator::Float ? 4 : 8;
}

ProgramSource Arithmetic::program(std::string_view file, std::int64_t lanes) const {
    ProgramSource source(file);
    source.define("LANES", lanes).define("MINIMUM", !weighted()).define("FLOATING", isFloat(input_));
    if (!weighted()) {
        const std::string key = bytesOf(input_) == 8 ? "ulong" : unsignedOfSize(bytesOf(input_));
        return source.define("IN", key).define("OUT", key).define("ACC", key);
    }
    source.define("IN", input_).define("OUT", output_).define("OUT_BYTES", bytesOf(output_));
    source.define("INTEGER_ACC", accumulator_ == Accumulator::Long).define("INTEGER_OUT", !isFloat(output_));
    if (!isFloat(output_)) {
        source.define("OUT_MIN", formatNumber(lowestOf(output_))).define("OUT_MAX", formatNumber(highestOf(output_)));
    }
    if (accumulator_ == Accumulator::Long) {
        return source.define("ACC", "long");
    }
    return source.define("ACC", accumulator_ == Accumulator::Float ? VoxelType::Float32 : VoxelType::Float64);
}

ArgumentBytes Arithmetic::accumulators(std::span<const double> values) const {
    ArgumentBytes bytes;
    bytes.reserve(values.size() * accumulatorBytes());
    for (const double value : values) {
        switch (accumulator_) {
            case Accumulator::Key:
                bytes.insert(bytes.end(), coding_.begin(), coding_.begin() + bytesOf(input_));
                break;
            case Accumulator::Float:
                appendBytes(bytes, static_cast<float>(value));
                break;
            case Accumulator::Double:
                appendBytes(bytes, value);
                break;
            case Accumulator::Long:
                appendBytes(bytes, static_cast<std::int64_t>(value));
                break;
        }
    }
    return bytes;
}

}  // namespace voxlens
