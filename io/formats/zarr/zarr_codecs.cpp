#include "io/formats/zarr/zarr_codecs.h"

#include <blosc.h>
#include <isa-l/crc.h>
#include <zstd.h>

#include <climits>
#include <map>

#include "io/storage/byte_source.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

/// At most `room` bytes; none when the data is damaged.
std::string undoZarrCodec(ZarrCodec codec, std::string bytes, std::size_t room) {
    if (codec == ZarrCodec::Crc32c) {
        std::uint32_t stated = 0;
        const std::size_t length = bytes.size() - std::min(bytes.size(), sizeof stated);
        bytes.copy(reinterpret_cast<char*>(&stated), sizeof stated, length);
        bytes.resize(length);
        auto* const data = reinterpret_cast<unsigned char*>(bytes.data());
        return length <= INT_MAX && stated == ~crc32_iscsi(data, static_cast<int>(length), ~0U) ? bytes : std::string();
    }
    if (codec == ZarrCodec::Deflate) {
        return inflated(bytesInMemory(std::move(bytes)))->text(0, static_cast<std::int64_t>(room));
    }
    std::string plain(room, '\0');
    std::size_t length = 0;
    if (codec == ZarrCodec::Zstd) {
        length = ZSTD_decompress(plain.data(), room, bytes.data(), bytes.size());
    } else if (blosc_cbuffer_validate(bytes.data(), bytes.size(), &length) == 0) {
        length = blosc_decompress_ctx(bytes.data(), plain.data(), room, 1);
    } else {
        length = 0;
    }
    plain.resize(length <= room ? length : 0);  // Both libraries give their errors as negative lengths.
    return plain;
}

}  // namespace

ZarrCodec zarrCodecNamed(const std::string& name) {
    static const std::map<std::string, ZarrCodec> codecs{{"blosc", ZarrCodec::Blosc},
                                                         {"zstd", ZarrCodec::Zstd},
                                                         {"gzip", ZarrCodec::Deflate},
                                                         {"zlib", ZarrCodec::Deflate},
                                                         {"crc32c", ZarrCodec::Crc32c}};
    const auto found = codecs.find(name);
    if (found == codecs.end()) {
        throw Error("the codec " + excerpt(name) + " cannot be read; store the array with blosc, zstd or gzip");
    }
    return found->second;
}

std::string decodeZarrChunk(std::string bytes, const std::vector<ZarrCodec>& codecs, std::int64_t size) {
    constexpr std::int64_t checksumRoom = 64;
    for (std::size_t i = codecs.size(); i-- > 0;) {
        bytes = undoZarrCodec(codecs[i], std::move(bytes), size + checksumRoom);
    }
    if (std::ssize(bytes) != size) {
        throw Error("the chunk is cut short or corrupt; copy the store again");
    }
    return bytes;
}

std::string encodeZarrChunk(const Volume& chunk) {
    std::string packed(chunk.byteCount() + BLOSC_MAX_OVERHEAD, '\0');
    const int length = blosc_compress_ctx(5, BLOSC_SHUFFLE, bytesOf(chunk.type()), chunk.byteCount(), chunk.data(),
                                          packed.data(), packed.size(), "lz4", 0, 1);
    if (length <= 0) {
        throw Error("Blosc cannot compress a chunk; check that it was built with LZ4");
    }
    packed.resize(length);
    return packed;
}

}  // namespace voxlens
