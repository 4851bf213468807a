#pragma once

#include <cstring>

#include "io/storage/record.h"

/// The fields and codes that NIfTI-1 and NIfTI-2 share. Analyze's header is NIfTI-1's, with fewer fields in use.
namespace voxlens::nifti {

/// A field's type and offset in version 1, then in version 2.
template <class Narrow, class Wide>
struct Field {
    std::int64_t narrowAt;
    std::int64_t wideAt;
};

inline constexpr Field<std::int32_t, std::int32_t> headerSize{0, 0};
inline constexpr Field<char, char> magic{344, 4};
inline constexpr Field<std::int16_t, std::int64_t> dim{40, 16};  ///< The count of axes, then their lengths.
inline constexpr Field<std::int16_t, std::int32_t> intent{68, 504};
inline constexpr Field<std::int16_t, std::int16_t> datatype{70, 12};
inline constexpr Field<std::int16_t, std::int16_t> bitpix{72, 14};
inline constexpr Field<float, double> pixdim{76, 104};  ///< The qform's handedness, then the step along each axis.
inline constexpr Field<float, std::int64_t> voxOffset{108, 168};
inline constexpr Field<float, double> slope{112, 176};
inline constexpr Field<float, double> intercept{116, 184};
inline constexpr Field<std::uint8_t, std::int32_t> units{123, 500};
inline constexpr Field<std::int16_t, std::int32_t> qformCode{252, 344};
inline constexpr Field<std::int16_t, std::int32_t> sformCode{254, 348};
inline constexpr Field<float, double> quaternion{256, 352};  ///< Its b, c and d.
inline constexpr Field<float, double> qoffset{268, 376};
inline constexpr Field<float, double> sform{280, 400};  ///< Three rows of four.

inline constexpr std::int64_t narrowSize = 348;
inline constexpr std::int64_t wideSize = 540;
inline constexpr int commentExtension = 6;
inline constexpr std::array typeCodes{2, 256, 512, 4, 768, 8, 16, 64, -1, 1280, 1024};  ///< In the order of Scalar.
enum ColourType { Rgb = 128, Rgba = 2304 };
enum Intent { Label = 1002, NeuroName = 1003, Vector = 1007 };
enum Units { Metre = 1, Millimetre, Micrometre, SpaceBits = 7, Second = 8, TimeBits = 56 };

/// Reads the fields of a header of either size.
struct Header {
    Record record;

    template <class Narrow, class Wide>
    auto operator()(Field<Narrow, Wide> field, std::int64_t index = 0) const {
        using Value = std::conditional_t<std::is_integral_v<Narrow>, std::int64_t, double>;
        return record.size() == wideSize
                   ? static_cast<Value>(record.at<Wide>(field.wideAt + index * sizeof(Wide)))
                   : static_cast<Value>(record.at<Narrow>(field.narrowAt + index * sizeof(Narrow)));
    }
};

/// Writes a field into a header of either size.
template <class Narrow, class Wide>
void set(std::string& header, Field<Narrow, Wide> field, auto value, std::int64_t index = 0) {
    const auto put = [&](std::int64_t at, auto item) {
        std::memcpy(&header[at + index * sizeof item], &item, sizeof item);
    };
    std::ssize(header) == wideSize ? put(field.wideAt, static_cast<Wide>(value))
                                   : put(field.narrowAt, static_cast<Narrow>(value));
}

}  // namespace voxlens::nifti
