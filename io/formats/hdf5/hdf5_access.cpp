#include "io/formats/hdf5/hdf5_access.h"

#include <cstring>
#include <numeric>

#include "compute/image/text.h"
#include "io/formats/hdf5/hdf5_filters.h"
#include "io/storage/blocks.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

constexpr hssize_t hdf5AttributeLimit = 1 << 20;

/// The shape of the dataset's chunks; ones when it has none.
ArrayShape hdf5Chunk(hid_t dataset, const ArrayShape& shape) {
    const Hdf5Id layout(H5Dget_create_plist(dataset));
    std::vector<hsize_t> chunk(shape.lengths.size(), 1);
    if (H5Pget_layout(layout) == H5D_CHUNKED) {
        H5Pget_chunk(layout, static_cast<int>(chunk.size()), chunk.data());
    }
    std::ranges::replace(chunk, 0, 1);
    return {shape.axes, {chunk.begin(), chunk.end()}};
}

void readHdf5Box(hid_t dataset, const ArrayShape& shape, Frame frame, const Region& box, Volume& into,
                 const Index3& at) {
    const ArrayShape first{"xyzct", {box.start[0], box.start[1], box.start[2], frame.channel, frame.time}};
    const ArrayShape piece = ArrayShape::of({.size = box.size}, shape.axes);
    std::vector<hsize_t> start;
    for (const char axis : shape.axes) {
        start.push_back(first.length(axis));
    }
    const std::vector<hsize_t> count(piece.lengths.begin(), piece.lengths.end());
    Volume buffer(into.type(), box.size);
    const auto lock = lockHdf5();
    const Hdf5Id inFile(H5Dget_space(dataset));
    const Hdf5Id inMemory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
    checkHdf5(H5Sselect_hyperslab(inFile, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    checkHdf5(H5Dread(dataset, hdf5TypeOf(into.type()), inMemory, inFile, H5P_DEFAULT, buffer.data()));
    decodeBox(buffer.data(), piece.strides(bytesOf(into.type())).space, {scalarOf(into.type())}, into, {at, box.size});
}

}  // namespace

std::unique_lock<std::recursive_mutex> lockHdf5() {
    static std::recursive_mutex mutex;
    std::unique_lock lock(mutex);
    H5dont_atexit();  // Its clean-up crashes on a file that failed to close.
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    registerHdf5Filters();
    return lock;
}

void throwHdf5Failure() {
    std::string cause;
    const auto keepLast = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
        if (auto& kept = *static_cast<std::string*>(text);
            kept.find("filter") == std::string::npos && error->desc != nullptr) {
            kept = error->desc;
        }
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keepLast, &cause);
    if (cause.find("not registered") != std::string::npos) {
        throw Error("the dataset's compression cannot be read (" + cause + "); save it with gzip");
    }
    throw Error("HDF5 reports: " + cause.substr(0, cause.find('\n')));
}

bool startsAsHdf5(std::string_view head) {
    return head.starts_with("\x89HDF");
}

bool hasHdf5Object(hid_t parent, const std::string& path) {
    return H5Oexists_by_name(parent, path.c_str(), H5P_DEFAULT) > 0;
}

hid_t hdf5TypeOf(VoxelType type) {
    const std::array types{H5T_NATIVE_UINT8,  H5T_NATIVE_INT8,  H5T_NATIVE_UINT16, H5T_NATIVE_INT16,
                           H5T_NATIVE_UINT32, H5T_NATIVE_INT32, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    return types.at(static_cast<std::size_t>(type));
}

std::optional<Scalar> hdf5Scalar(hid_t dataset) {
    const Hdf5Id type(H5Dget_type(dataset));
    const H5T_class_t kind = H5Tget_class(type);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM) {
        return std::nullopt;
    }
    const bool boolean = kind == H5T_ENUM && H5Tget_nmembers(type) == 2;  // As h5py stores a mask.
    const char letter = kind == H5T_FLOAT ? 'f' : boolean || H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i';
    return scalarOfKind(letter, static_cast<std::int64_t>(H5Tget_size(type)));
}

std::vector<std::int64_t> hdf5Lengths(hid_t dataset) {
    std::array<hsize_t, H5S_MAX_RANK> lengths{};
    const int rank = checkHdf5(H5Sget_simple_extent_dims(Hdf5Id(H5Dget_space(dataset)), lengths.data(), nullptr));
    return {lengths.begin(), lengths.begin() + rank};
}

std::vector<std::string> hdf5Texts(hid_t parent, const std::string& path, const std::string& name) {
    if (H5Aexists_by_name(parent, path.c_str(), name.c_str(), H5P_DEFAULT) <= 0) {
        return {};
    }
    const Hdf5Id attribute(H5Aopen_by_name(parent, path.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
    const Hdf5Id type(H5Aget_type(attribute));
    const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
    if (H5Tget_class(type) != H5T_STRING || count < 1 || count > hdf5AttributeLimit) {
        return {};
    }
    std::vector<std::string> texts;
    if (H5Tis_variable_str(type) > 0) {
        std::vector<char*> held(count);
        checkHdf5(H5Aread(attribute, type, held.data()));
        for (char* text : held) {
            texts.emplace_back(text == nullptr ? "" : text);
            H5free_memory(text);
        }
        return texts;
    }
    const std::size_t width = H5Tget_size(type);
    requireSound(width > 0 && width <= static_cast<std::size_t>(metadataByteLimit / count));
    std::string all(count * width, '\0');
    checkHdf5(H5Aread(attribute, type, all.data()));
    for (std::size_t at = 0; at < all.size(); at += width) {
        texts.emplace_back(&all[at], strnlen(&all[at], width));
    }
    return texts;
}

std::string hdf5Text(hid_t parent, const std::string& path, const std::string& name) {
    return joined(hdf5Texts(parent, path, name), "");
}

std::vector<double> hdf5Numbers(hid_t parent, const std::string& path, const std::string& name) {
    if (H5Aexists_by_name(parent, path.c_str(), name.c_str(), H5P_DEFAULT) <= 0) {
        return {};
    }
    const Hdf5Id attribute(H5Aopen_by_name(parent, path.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
    const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
    std::vector<double> numbers(count > 0 && count <= hdf5AttributeLimit ? count : 0);
    return !numbers.empty() && H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()) >= 0 ? numbers
                                                                                          : std::vector<double>();
}

StoredImage storedHdf5Dataset(const std::shared_ptr<Hdf5Id>& dataset, const ArrayShape& shape, const BytesPtr& bytes) {
    const std::optional<Scalar> scalar = hdf5Scalar(*dataset);
    if (!scalar || shape.axes.size() != hdf5Lengths(*dataset).size()) {
        throw Error("its voxels are no real numbers, or have other axes than its format allows");
    }
    const Encoding encoding{*scalar};
    StoredImage stored{shape.info(encoding.voxelType()), {}};
    stored.wideIntegers = encoding.wideInteger();
    const ArrayShape chunk = hdf5Chunk(*dataset, shape);
    stored.info.chunk = chunk.size();
    const std::size_t chunkBytes = std::accumulate(chunk.lengths.begin(), chunk.lengths.end(),
                                                   static_cast<std::size_t>(encoding.bytes()), std::multiplies());
    stored.read = [dataset, bytes, shape, chunkBytes, type = stored.info.type, grain = stored.info.chunk](
                      Frame frame, const Region& region, const Progress& progress) {
        Volume volume(type, region.size);
        // Pieces follow the chunks, so that each is unpacked once.
        const auto pieces = blocksOf(alignedTo(region, grain), 1 << 21, grain);
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            progress.share(i, pieces.size()).report(0);
            const Region box = pieces[i].intersected(region);
            expectHdf5Chunks(chunkBytes);
            readHdf5Box(*dataset, shape, frame, box, volume, box.relativeTo(region.start).start);
        }
        char last = 0;
        bytes->read(bytes->size() - 1, &last, 1);  // HDF5 reads zeros past the end of a file that has shrunk.
        return volume;
    };
    return stored;
}

}  // namespace voxlens
