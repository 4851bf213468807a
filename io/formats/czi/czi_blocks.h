#pragma once

#include "io/formats/helper_process.h"
#include "io/storage/array_shape.h"
#include "io/storage/encoding.h"
#include "io/storage/record.h"

namespace voxlens {

/// A CZI file's subblock: a tile of one plane, or of a few.
struct CziBlock {
    /// The letters of the dimensions that tell the images of a file apart.
    static constexpr std::string_view sceneAxes = "SBVIRH";
    using SceneKey = std::array<std::int32_t, sceneAxes.size()>;

    std::int64_t position = 0;
    int compression = 0;
    Scalar scalar = Scalar::UInt8;
    int samples = 1;
    SceneKey scene{};
    std::int32_t layer = 0;     ///< Its M index. Higher ones lie on top.
    Region box{{}, {1, 1, 1}};  ///< In pixels of the full resolution.
    Index3 stored{1, 1, 1};     ///< Less than the box in a pyramid.
    Frame first{};
    int channels = 1;
    int times = 1;
    Strides strides{};
    std::int64_t bytes = 0;  ///< Once it is decoded.

    bool reduced() const { return stored != box.size; }
};

/// What follows the header of the segment at `position`. Throws Error unless it is of the kind `id`.
Record cziSegment(const Record& file, std::int64_t position, std::string_view id);

std::vector<CziBlock> cziDirectory(const Record& file, std::int64_t position);

/// Reads the pixels of blocks, from any thread.
class CziPixels {
public:
    explicit CziPixels(BytesPtr bytes) : bytes_(std::move(bytes)) {}

    /// `region` and `frame` count from the block's own start. Samples are red, green, blue and alpha.
    Volume read(const CziBlock& block, Frame frame, int sample, const Region& region, const Progress& progress);

private:
    std::shared_ptr<std::byte> decoded(const CziBlock& block, const Record& data, const Progress& progress);

    BytesPtr bytes_;
    HelperPool jpegXr_{"voxlens-jpegxr"};
};

}  // namespace voxlens
