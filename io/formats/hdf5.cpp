#include <hdf5.h>

#include <mutex>

#include "io/formats/companion_file.h"
#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/formats/part_choice.h"
#include "io/storage/array_shape.h"
#include "io/storage/blocks.h"
#include "io/storage/encoding.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

/// Every use of the library goes through this, as it may be built for one thread.
std::unique_lock<std::recursive_mutex> lockHdf5() {
    static std::recursive_mutex mutex;
    std::unique_lock lock(mutex);
    H5dont_atexit();  // Its clean-up crashes on a file that failed to close.
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return lock;
}

template <class Result>
Result checkHdf5(Result result) {
    if (result >= 0) {
        return result;
    }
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

class Hdf5Id {
public:
    explicit Hdf5Id(hid_t id) : id_(checkHdf5(id)) {}
    ~Hdf5Id() {
        const auto lock = lockHdf5();
        H5Idec_ref(id_);
    }
    Hdf5Id(const Hdf5Id&) = delete;
    Hdf5Id& operator=(const Hdf5Id&) = delete;

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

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

std::string chosenHdf5Dataset(hid_t file, const std::string& wanted) {
    std::vector<std::string> names;
    if (!wanted.empty() && H5Oexists_by_name(file, wanted.c_str(), H5P_DEFAULT) > 0) {
        names.push_back(wanted);  // It may lie behind a soft or external link, which the listing does not follow.
    }
    const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* list) -> herr_t {
        if (link->type == H5L_TYPE_HARD) {
            static_cast<std::vector<std::string>*>(list)->push_back(std::string("/") + name);
        }
        return 0;
    };
    checkHdf5(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect, &names));
    std::vector<PartNeeded::Part> parts;
    for (const std::string& name : names) {
        const Hdf5Id object(H5Oopen(file, name.c_str(), H5P_DEFAULT));
        const auto scalar = H5Iget_type(object) == H5I_DATASET ? hdf5Scalar(object) : std::nullopt;
        const auto lengths = scalar ? hdf5Lengths(object) : std::vector<std::int64_t>();
        if (lengths.size() >= 2) {
            if (name == wanted) {
                return name;
            }
            parts.push_back({name, formatNumbers(std::vector<double>(lengths.rbegin(), lengths.rend()), "x") + " " +
                                       std::string(nameOf(Encoding{*scalar}.voxelType()))});
        }
    }
    if (parts.empty()) {
        throw Error("it holds no dataset of numbers with two or more axes");
    }
    if (parts.size() > 1 || !wanted.empty()) {
        throw choiceAmong(parts, PartNeeded::Kind::Dataset, wanted);
    }
    return parts.front().id;
}

/// Empty unless the attribute is one string.
std::string hdf5Text(hid_t object, const char* name) {
    if (H5Aexists(object, name) <= 0) {
        return {};
    }
    const Hdf5Id attribute(H5Aopen(object, name, H5P_DEFAULT));
    const Hdf5Id type(H5Aget_type(attribute));
    if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute))) != 1) {
        return {};
    }
    if (H5Tis_variable_str(type) > 0) {
        char* text = nullptr;
        checkHdf5(H5Aread(attribute, type, &text));
        const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
        return text == nullptr ? "" : text;
    }
    std::string text(H5Tget_size(type), '\0');
    checkHdf5(H5Aread(attribute, type, text.data()));
    return text.substr(0, text.find('\0'));
}

/// The axis letters from ilastik's "axistags" attribute, which is JSON with a "key" for each axis.
std::string ilastikAxes(hid_t dataset) {
    const std::string tags = hdf5Text(dataset, "axistags");
    const auto words = wordsOf(tags, "\"{}[],: \n");
    std::string axes;
    for (std::size_t i = 1; i < words.size(); ++i) {
        axes += words[i - 1] == "key" ? words[i] : "";
    }
    return axes;
}

/// Fiji and ilastik give the spacing along z, y and x in this attribute.
constexpr const char* hdf5SpacingName = "element_size_um";

void takeHdf5Spacing(hid_t dataset, StoredImage& stored) {
    Geometry& geometry = stored.info.geometry;
    if (H5Aexists(dataset, hdf5SpacingName) > 0) {
        const Hdf5Id attribute(H5Aopen(dataset, hdf5SpacingName, H5P_DEFAULT));
        const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
        if ((count == 2 || count == 3) && H5Aread(attribute, H5T_NATIVE_DOUBLE, geometry.spacing.data()) >= 0) {
            std::reverse(geometry.spacing.begin(), geometry.spacing.begin() + count);
            geometry.unit = Unit::Micrometre;
            stored.depthUnknown = count == 2;
        }
    }
}

/// The size of the dataset's chunks along x, y and z; ones when it has none.
Index3 hdf5Grain(hid_t dataset, const ArrayShape& shape) {
    const Hdf5Id layout(H5Dget_create_plist(dataset));
    std::vector<hsize_t> chunk(shape.lengths.size(), 1);
    if (H5Pget_layout(layout) == H5D_CHUNKED) {
        H5Pget_chunk(layout, static_cast<int>(chunk.size()), chunk.data());
    }
    std::ranges::replace(chunk, 0, 1);
    return ArrayShape{shape.axes, {chunk.begin(), chunk.end()}}.size();
}

/// A virtual dataset gives its fill value in place of a source file that is missing.
void requireHdf5Sources(hid_t dataset, const std::filesystem::path& path) {
    const Hdf5Id layout(H5Dget_create_plist(dataset));
    std::size_t count = 0;
    if (H5Pget_layout(layout) == H5D_VIRTUAL) {
        checkHdf5(H5Pget_virtual_count(layout, &count));
    }
    for (std::size_t i = 0; i < count; ++i) {
        std::string name(checkHdf5(H5Pget_virtual_filename(layout, i, nullptr, 0)), '\0');
        checkHdf5(H5Pget_virtual_filename(layout, i, name.data(), name.size() + 1));
        if (name != "." && name.find('%') == std::string::npos) {  // The file itself, and a pattern of names.
            companionOf(path, name);
        }
    }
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

StoredImage readHdf5(const ReadJob& job) {
    const auto lock = lockHdf5();
    const Hdf5Id file(H5Fopen(job.path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    const auto dataset =
        std::make_shared<Hdf5Id>(H5Dopen2(file, chosenHdf5Dataset(file, job.options.part).c_str(), H5P_DEFAULT));
    requireHdf5Sources(*dataset, job.path);
    const bool named = job.options.axes.find('x') != std::string::npos;
    const ArrayShape shape =
        ArrayShape::unnamed(hdf5Lengths(*dataset), named ? job.options.axes : ilastikAxes(*dataset));
    const Encoding encoding{hdf5Scalar(*dataset).value()};
    StoredImage stored{shape.info(encoding.voxelType()), {}};
    takeHdf5Spacing(*dataset, stored);
    stored.note = hdf5Text(*dataset, "voxlens");
    stored.wideIntegers = encoding.wideInteger();
    stored.info.chunk = hdf5Grain(*dataset, shape);
    stored.read = [dataset, bytes = job.bytes, shape, type = stored.info.type, grain = stored.info.chunk](
                      Frame frame, const Region& region, const Progress& progress) {
        Volume volume(type, region.size);
        // Pieces follow the chunks, so that each is unpacked once.
        const auto pieces = blocksOf(alignedTo(region, grain), 1 << 21, grain);
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            progress.share(i, pieces.size()).report(0);
            const Region box = pieces[i].intersected(region);
            readHdf5Box(*dataset, shape, frame, box, volume, box.relativeTo(region.start).start);
        }
        char last = 0;
        bytes->read(bytes->size() - 1, &last, 1);  // HDF5 reads zeros past the end of a file that has shrunk.
        return volume;
    };
    return stored;
}

/// Creates the file with room for the voxels, and returns where they go.
std::int64_t createHdf5(const WriteJob& job, const ArrayShape& shape) {
    const ImageInfo& info = job.image.info();
    const auto lock = lockHdf5();
    const Hdf5Id file(H5Fcreate(job.path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    const std::vector<hsize_t> lengths(shape.lengths.begin(), shape.lengths.end());
    const Hdf5Id layout(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_alloc_time(layout, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER);
    H5Pset_obj_track_times(layout, false);
    const Hdf5Id space(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
    const Hdf5Id dataset(H5Dcreate2(file, "data", hdf5TypeOf(info.type), space, H5P_DEFAULT, layout, H5P_DEFAULT));
    const auto attach = [&](const char* name, hid_t type, hid_t extent, const void* value) {
        checkHdf5(H5Awrite(Hdf5Id(H5Acreate2(dataset, name, type, extent, H5P_DEFAULT, H5P_DEFAULT)), type, value));
    };
    const Hdf5Id text(H5Tcopy(H5T_C_S1));
    H5Tset_size(text, H5T_VARIABLE);
    const char* note = job.note.c_str();
    attach("voxlens", text, Hdf5Id(H5Screate(H5S_SCALAR)), &note);
    if (info.geometry.unit != Unit::None) {
        Vector3 spacing = info.geometry.inUnit(Unit::Micrometre).spacing;
        std::ranges::reverse(spacing);
        const hsize_t count = spacing.size();
        attach(hdf5SpacingName, H5T_NATIVE_DOUBLE, Hdf5Id(H5Screate_simple(1, &count, nullptr)), spacing.data());
    }
    checkHdf5(H5Fflush(file, H5F_SCOPE_LOCAL));
    return checkHdf5(static_cast<std::int64_t>(H5Dget_offset(dataset)));
}

void writeHdf5(const WriteJob& job) {
    const ArrayShape shape = ArrayShape::of(job.image.info(), plainAxesOf(job.image.info()));
    const std::int64_t offset = createHdf5(job, shape);
    const auto sink = reopenFile(job.path);
    writeArray(job, *sink, offset, shape.axes);
    sink->finish();
}

}  // namespace

Format hdf5Format() {
    return {.name = "HDF5",
            .extensions = {".h5", ".hdf5", ".hdf", ".nxs"},
            .read = readHdf5,
            .write = writeHdf5,
            .recognises = [](std::string_view head) { return head.starts_with("\x89HDF"); },
            .keeps = Keeps::Spacing,
            .namesAxes = true,
            .readOnlyExtensions = {".hdf", ".nxs"}};
}

}  // namespace voxlens
