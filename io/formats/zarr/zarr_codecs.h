#pragma once

#include <string>
#include <vector>

#include "compute/image/volume.h"

namespace voxlens {

/// A step from bytes to bytes in the storing of a chunk.
enum class ZarrCodec { Blosc, Zstd, Deflate, Crc32c };

/// Throws Error for a codec that cannot be read.
ZarrCodec zarrCodecNamed(const std::string& name);

/// Undoes `codecs`, last first. Throws Error unless that gives exactly `size` bytes.
std::string decodeZarrChunk(std::string bytes, const std::vector<ZarrCodec>& codecs, std::int64_t size);

/// Blosc with LZ4 at level 5 and shuffled bytes, which every Zarr reader knows.
std::string encodeZarrChunk(const Volume& chunk);

}  // namespace voxlens
