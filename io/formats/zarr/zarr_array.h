#pragma once

#include "io/formats/zarr/zarr_codecs.h"
#include "io/storage/array_shape.h"
#include "io/storage/encoding.h"
#include "io/storage/stored_image.h"

namespace voxlens {

/// An array in a folder, as Zarr version 2 or 3 describes it.
struct ZarrArray {
    struct Sharding {
        std::vector<std::int64_t> lengths;  ///< Of a shard, in voxels.
        std::vector<ZarrCodec> indexCodecs;
        bool indexFirst = false;
    };

    std::filesystem::path folder;
    ArrayShape shape;
    std::vector<std::int64_t> chunk;  ///< Its lengths along the axes of `shape`.
    std::string chunkAxes;            ///< The order of the axes within a stored chunk, slowest first.
    Encoding encoding{};
    std::vector<ZarrCodec> codecs{};
    std::optional<double> fill = 0;  ///< What a missing chunk holds; unset when none may be missing.
    std::string keyPrefix{};
    char separator = '/';
    std::optional<Sharding> sharding{};

    Index3 chunkSize() const { return ArrayShape{shape.axes, chunk}.size(); }

    /// The file that holds a voxel.
    std::filesystem::path fileOf(Frame frame, const Index3& at) const;

    /// Reads by region. Throws Error for chunks of an impossible size.
    StoredImage stored() const;
};

inline constexpr std::int64_t zarrChunkByteLimit = std::int64_t{1} << 30;

}  // namespace voxlens
