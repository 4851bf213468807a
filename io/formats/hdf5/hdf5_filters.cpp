#include "io/formats/hdf5/hdf5_filters.h"

#include <hdf5.h>
#include <lz4.h>

extern "C" {
#include <lzf.h>
}

#include <span>
#include <utility>

#include "io/storage/record.h"

namespace voxlens {
namespace {

constexpr std::int64_t hdf5ChunkByteLimit = std::int64_t{1} << 30;

thread_local std::size_t hdf5ChunkBytes = 0;

using Hdf5Memory = std::unique_ptr<void, herr_t (*)(void*)>;
using Hdf5Unpacked = std::pair<Hdf5Memory, std::size_t>;

Hdf5Memory hdf5Memory(std::int64_t bytes) {
    requireSound(bytes > 0 && bytes <= hdf5ChunkByteLimit);
    Hdf5Memory memory(H5allocate_memory(bytes, false), H5free_memory);
    requireSound(memory != nullptr);
    return memory;
}

/// The third of h5py's settings is the size of a chunk.
Hdf5Unpacked unpackLzf(std::span<const unsigned> settings, std::string_view packed) {
    const std::int64_t room = settings.size() > 2 ? settings[2] : 0;
    Hdf5Memory memory = hdf5Memory(room);
    const std::size_t length = lzf_decompress(packed.data(), packed.size(), memory.get(), room);
    return {std::move(memory), length};
}

/// The size of the whole and of a block, then each block after its length. One that would not shrink is as it was.
Hdf5Unpacked unpackLz4(std::span<const unsigned> /*settings*/, std::string_view packed) {
    Record blocks(bytesInMemory(std::string(packed)), std::endian::big);
    const std::int64_t total = blocks.nextCount<std::int64_t>();
    const std::int64_t each = blocks.nextCount<std::int32_t>();
    Hdf5Memory memory = hdf5Memory(total);
    for (std::int64_t done = 0; done < total; done += each) {
        const auto wanted = static_cast<int>(std::min(each, total - done));
        const std::string block = blocks.nextBytes(blocks.nextCount<std::int32_t>());
        char* const into = static_cast<char*>(memory.get()) + done;
        if (std::ssize(block) == wanted) {
            block.copy(into, wanted);
        } else {
            requireSound(LZ4_decompress_safe(block.data(), into, static_cast<int>(block.size()), wanted) == wanted);
        }
    }
    return {std::move(memory), total};
}

/// HDF5 takes a length of 0 as a failure.
template <auto unpack>
std::size_t hdf5Filter(unsigned flags, std::size_t settingCount, const unsigned* settings, std::size_t bytes,
                       std::size_t* room, void** buffer) {
    try {
        auto [memory, length] = unpack({settings, settingCount}, {static_cast<const char*>(*buffer), bytes});
        if ((flags & H5Z_FLAG_REVERSE) == 0 || length == 0 || length < hdf5ChunkBytes) {
            return 0;
        }
        H5free_memory(std::exchange(*buffer, memory.release()));
        return *room = length;
    } catch (const std::exception&) {
        return 0;
    }
}

}  // namespace

void expectHdf5Chunks(std::size_t bytes) {
    hdf5ChunkBytes = bytes;
}

void registerHdf5Filters() {
    static const std::array filters{
        H5Z_class2_t{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, hdf5Filter<unpackLzf>},
        H5Z_class2_t{H5Z_CLASS_T_VERS, 32004, 0, 1, "lz4", nullptr, nullptr, hdf5Filter<unpackLz4>}};
    static const bool registered =
        std::ranges::all_of(filters, [](const auto& filter) { return H5Zregister(&filter) >= 0; });
    static_cast<void>(registered);  // Without them, reading names the filter that is missing.
}

}  // namespace voxlens
