#pragma once

#include "io/storage/byte_source.h"
#include "io/storage/encoding.h"

struct tiff;

namespace voxlens {

/// One directory of a TIFF file.
struct TiffPage {
    std::uint64_t directory = 0;  ///< Its offset in the file.
    std::int64_t width = 0;
    std::int64_t height = 0;
    int samples = 1;
    int bits = 8;
    Encoding encoding;  ///< Packed samples are given as the next wider type.
    int photometric = 0;
    bool planar = false;
    bool alpha = false;
    bool reduced = false;                  ///< Marked as a thumbnail, a pyramid level or a mask.
    std::optional<std::int64_t> pixels{};  ///< The offset of its pixels, if they form one plain array.
    Index3 chunk{1, 1, 1};                 ///< Its strips or tiles, where they must be decoded.

    bool matches(const TiffPage& other) const {
        return width == other.width && height == other.height && samples == other.samples && bits == other.bits &&
               encoding.scalar == other.encoding.scalar;
    }
};

/// ImageJ's two private tags.
struct ImageJExtras {
    static constexpr std::uint16_t lengthsTag = 50838;
    static constexpr std::uint16_t bytesTag = 50839;

    std::vector<std::uint32_t> lengths;
    std::string bytes;
};

/// The tags of a page that say what the file shows.
struct TiffTags {
    std::string description;
    std::array<double, 2> resolution{};  ///< Pixels per unit; 0 when unset.
    int resolutionUnit = 0;
    int orientation = 1;
    std::vector<std::array<std::uint8_t, 3>> palette;
    ImageJExtras imageJ{};
};

/// A TIFF file through libtiff, whose errors become exceptions. For one thread at a time.
class TiffFile {
public:
    /// Lists the pages. Throws Error when any of them lies beyond the end of the file.
    explicit TiffFile(BytesPtr bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    const std::vector<TiffPage>& pages() const { return pages_; }
    TiffTags tagsOf(const TiffPage& page);

    /// One sample of the pixels in `region`, whose z is ignored. Decodes only the strips or tiles that it touches.
    Volume read(const TiffPage& page, int sample, const Region& region);

private:
    TiffPage currentPage();
    void select(const TiffPage& page);
    Volume decode(const TiffPage& page, int sample, const Region& region);
    [[noreturn]] void fail() const;

    BytesPtr bytes_;
    std::uint64_t position_ = 0;
    std::uint64_t selected_ = 0;  ///< The directory that libtiff holds; 0 when that is in doubt.
    std::string problem_;
    std::unique_ptr<tiff, void (*)(tiff*)> handle_;
    std::vector<TiffPage> pages_;
};

}  // namespace voxlens
