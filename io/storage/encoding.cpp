#include "io/storage/encoding.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "compute/image/text.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

static_assert(std::endian::native == std::endian::little, "files are written in the machine's byte order");

constexpr std::array<std::string_view, 11> numpyCodes{"u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8", "f2", "u8", "i8"};

template <class T>
T loadStored(const std::byte* from, bool bigEndian) {
    std::array<std::byte, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), from, sizeof(T));
    if (bigEndian) {
        std::ranges::reverse(bytes);
    }
    return std::bit_cast<T>(bytes);
}

double valueOfHalf(std::uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) {
        magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits >> 15) != 0 ? -magnitude : magnitude;
}

void loadAsDoubles(const std::byte* from, std::int64_t stride, const Encoding& encoding, std::span<double> values) {
    const auto load = [&]<class T>(T) {
        for (std::int64_t i = 0; i < std::ssize(values); ++i) {
            values[i] = static_cast<double>(loadStored<T>(from + i * stride, encoding.bigEndian));
        }
    };
    if (encoding.scalar == Scalar::Float16) {
        load(std::uint16_t{});
        std::ranges::transform(values, values.begin(), valueOfHalf);
    } else if (encoding.scalar == Scalar::UInt64) {
        load(std::uint64_t{});
    } else if (encoding.scalar == Scalar::Int64) {
        load(std::int64_t{});
    } else {
        withVoxelType(static_cast<VoxelType>(encoding.scalar), load);
    }
}

template <class T>
void decodeRun(const std::byte* from, std::int64_t stride, const Encoding& encoding, bool sameType, T* to,
               std::int64_t step, std::int64_t count) {
    if (sameType && !encoding.bigEndian && stride == sizeof(T) && step == 1) {
        std::memcpy(to, from, count * sizeof(T));
    } else if (sameType) {
        for (std::int64_t i = 0; i < count; ++i) {
            to[i * step] = loadStored<T>(from + i * stride, encoding.bigEndian);
        }
    } else {
        std::array<double, 256> values;
        for (std::int64_t first = 0; first < count; first += std::ssize(values)) {
            const std::int64_t length = std::min(count - first, std::ssize(values));
            loadAsDoubles(from + first * stride, stride, encoding, std::span(values).first(length));
            for (std::int64_t i = 0; i < length; ++i) {
                to[(first + i) * step] = static_cast<T>(values[i] * encoding.slope + encoding.intercept);
            }
        }
    }
}

}  // namespace

std::optional<Scalar> scalarOfKind(char kind, std::int64_t bytes) {
    const auto* found = std::ranges::find(numpyCodes, (kind == 'b' ? 'u' : kind) + std::to_string(bytes));
    return found == numpyCodes.end() ? std::nullopt : std::optional(static_cast<Scalar>(found - numpyCodes.begin()));
}

Scalar scalarNamed(std::string_view name) {
    constexpr std::array<std::string_view, 11> names{"uint8",   "int8",    "uint16",  "int16",  "uint32", "int32",
                                                     "float32", "float64", "float16", "uint64", "int64"};
    const auto* found = std::ranges::find(names, lowerCase(name));
    if (found == names.end()) {
        throw Error("the voxel type " + excerpt(name) + " cannot be read");
    }
    return static_cast<Scalar>(found - names.begin());
}

std::int64_t Encoding::bytes() const {
    return numpyCodes.at(static_cast<std::size_t>(scalar))[1] - '0';
}

VoxelType Encoding::voxelType() const {
    if (!scaled() && scalar <= Scalar::Float64) {
        return static_cast<VoxelType>(scalar);
    }
    return bytes() <= 2 || scalar == Scalar::Float32 ? VoxelType::Float32 : VoxelType::Float64;
}

Encoding encodingOfNumpy(std::string_view description) {
    const auto scalar = description.size() == 3 ? scalarOfKind(description[1], description[2] - '0') : std::nullopt;
    if (!scalar) {
        throw Error("the data type " + excerpt(description) + " is not a real number; convert it with astype first");
    }
    return {*scalar, description[0] == '>'};
}

std::string numpyDescriptionOf(VoxelType type) {
    return (bytesOf(type) == 1 ? "|" : "<") + std::string(numpyCodes.at(static_cast<std::size_t>(type)));
}

void decodeBox(const void* from, const Index3& strides, const Encoding& encoding, Volume& to, const Region& box) {
    const int inner = static_cast<int>(box.size[0] > 1 ? 0 : std::ranges::max_element(box.size) - box.size.begin());
    const int middle = inner == 0 ? 1 : 0;
    const int outer = 3 - inner - middle;
    const Index3 steps{1, to.size()[0], to.size()[0] * to.size()[1]};
    const bool sameType = encoding.scalar == scalarOf(to.type()) && !encoding.scaled();
    withVoxelType(to.type(), [&]<class T>(T) {
        T* const first = to.values<T>().data() + to.indexOf(box.start);
        for (std::int64_t k = 0; k < box.size[outer]; ++k) {
            for (std::int64_t j = 0; j < box.size[middle]; ++j) {
                decodeRun(static_cast<const std::byte*>(from) + k * strides[outer] + j * strides[middle],
                          strides[inner], encoding, sameType, first + k * steps[outer] + j * steps[middle],
                          steps[inner], box.size[inner]);
            }
        }
    });
}

Volume widened(const Volume& volume, VoxelType type) {
    if (volume.type() == type) {
        return volume;
    }
    const Index3& size = volume.size();
    const std::int64_t bytes = bytesOf(volume.type());
    Volume wider(type, size);
    decodeBox(volume.data(), {bytes, bytes * size[0], bytes * size[0] * size[1]}, {scalarOf(volume.type())}, wider,
              Region::whole(size));
    return wider;
}

Volume interleaved(std::span<const Volume> channels) {
    const Volume& first = channels.front();
    const std::int64_t count = std::ssize(channels);
    if (count == 1) {
        return first;
    }
    Volume pixels(first.type(), {first.size()[0] * count, first.size()[1], first.size()[2]});
    withVoxelType(first.type(), [&]<class T>(T) {
        for (std::int64_t channel = 0; channel < count; ++channel) {
            decodeRun(channels[channel].data(), sizeof(T), {}, true, pixels.values<T>().data() + channel, count,
                      first.voxelCount());
        }
    });
    return pixels;
}

std::vector<Volume> deinterleaved(const void* pixels, std::int64_t rowBytes, const Encoding& encoding,
                                  const Index3& size, int channels) {
    std::vector<Volume> planes;
    for (int channel = 0; channel < channels; ++channel) {
        decodeBox(static_cast<const std::byte*>(pixels) + channel * encoding.bytes(),
                  {channels * encoding.bytes(), rowBytes, rowBytes * size[1]}, encoding,
                  planes.emplace_back(encoding.voxelType(), size), Region::whole(size));
    }
    return planes;
}

}  // namespace voxlens
