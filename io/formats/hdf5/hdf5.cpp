#include "io/formats/axis_names.h"
#include "io/formats/companion_file.h"
#include "io/formats/format_table.h"
#include "io/formats/hdf5/hdf5_access.h"
#include "io/formats/header_text.h"
#include "io/formats/part_choice.h"
#include "io/storage/staging_folder.h"

namespace voxlens {
namespace {

std::string chosenHdf5Dataset(hid_t file, const std::string& wanted) {
    std::vector<std::string> names;
    if (!wanted.empty() && hasHdf5Object(file, wanted)) {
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

/// From ilastik's "axistags", which is JSON with a "key" for each axis, else from the labels of the dimensions.
std::string hdf5Axes(hid_t dataset) {
    const std::string tags = hdf5Text(dataset, ".", "axistags");
    const auto words = wordsOf(tags, "\"{}[],: \n");
    std::string axes;
    for (std::size_t i = 1; i < words.size(); ++i) {
        axes += words[i - 1] == "key" ? words[i] : "";
    }
    const std::size_t rank = hdf5Lengths(dataset).size();
    for (const char* attribute : {"DIMENSION_LABELS", "axes"}) {
        axes = axes.empty() ? axesOfNames(hdf5Texts(dataset, ".", attribute), rank) : axes;
    }
    return axes;
}

/// Fiji and ilastik give the spacing along z, y and x in this attribute.
constexpr const char* hdf5SpacingName = "element_size_um";

void takeHdf5Spacing(hid_t dataset, StoredImage& stored) {
    const std::vector<double> spacing = hdf5Numbers(dataset, ".", hdf5SpacingName);
    if (spacing.size() == 2 || spacing.size() == 3) {
        std::ranges::reverse_copy(spacing, stored.info.geometry.spacing.begin());
        stored.info.geometry.unit = Unit::Micrometre;
        stored.depthUnknown = spacing.size() == 2;
    }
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

StoredImage readHdf5(const ReadJob& job) {
    const auto lock = lockHdf5();
    const Hdf5Id file(H5Fopen(job.path.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    const auto dataset =
        std::make_shared<Hdf5Id>(H5Dopen2(file, chosenHdf5Dataset(file, job.options.part).c_str(), H5P_DEFAULT));
    requireHdf5Sources(*dataset, job.path);
    const bool named = job.options.axes.find('x') != std::string::npos;
    const ArrayShape shape = ArrayShape::unnamed(hdf5Lengths(*dataset), named ? job.options.axes : hdf5Axes(*dataset));
    StoredImage stored = storedHdf5Dataset(dataset, shape, job.bytes);
    takeHdf5Spacing(*dataset, stored);
    stored.note = hdf5Text(*dataset, ".", "voxlens");
    return stored;
}

/// Copies the file that the export replaces, if that holds more than an earlier export, and says whether it did.
bool stageOtherHdf5Objects(const WriteJob& job) {
    const std::filesystem::path earlier = StagingFolder::targetOf(job.path);
    if (!job.options.overwrite || !std::filesystem::is_regular_file(earlier) ||
        H5Fis_hdf5(earlier.string().c_str()) <= 0) {
        return false;
    }
    const hid_t opened = H5Fopen(earlier.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    if (opened < 0) {
        throw Error(
            "the HDF5 file that is there is damaged or in use, so its other datasets cannot be kept; close it, "
            "remove it, or choose another name");
    }
    const Hdf5Id file(opened);
    const bool replaces = hasHdf5Object(file, "data");
    if (replaces && H5Iget_type(Hdf5Id(H5Oopen(file, "data", H5P_DEFAULT))) != H5I_DATASET) {
        throw Error("the export is the dataset /data, which would replace a group of that name; choose another file");
    }
    H5G_info_t root{};
    checkHdf5(H5Gget_info(file, &root));
    const auto stop = [](hid_t, const char*, const H5A_info_t*, void*) -> herr_t { return 1; };
    if (root.nlinks == (replaces ? 1 : 0) &&
        H5Aiterate2(file, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, stop, nullptr) == 0) {
        return false;
    }
    std::filesystem::copy_file(earlier, job.path);
    std::filesystem::permissions(job.path, std::filesystem::perms::owner_write, std::filesystem::perm_options::add);
    job.warnings.emplace_back("the export is the dataset /data; what else the file held is kept");
    return true;
}

/// Creates the file with room for the voxels, and returns where they go.
std::int64_t createHdf5(const WriteJob& job, const ArrayShape& shape) {
    const ImageInfo& info = job.image.info();
    const auto lock = lockHdf5();
    const Hdf5Id file(stageOtherHdf5Objects(job)
                          ? H5Fopen(job.path.string().c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                          : H5Fcreate(job.path.string().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    if (H5Lexists(file, "data", H5P_DEFAULT) > 0) {
        checkHdf5(H5Ldelete(file, "data", H5P_DEFAULT));
    }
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
    const auto lastChange = [earlier = StagingFolder::targetOf(job.path)] {
        std::error_code absent;
        return std::filesystem::last_write_time(earlier, absent);
    };
    const auto whenCopied = lastChange();
    const std::int64_t offset = createHdf5(job, shape);
    const auto sink = reopenFile(job.path);
    writeArray(job, *sink, offset, shape.axes);
    sink->finish();
    if (job.options.overwrite && lastChange() != whenCopied) {
        throw Error("another program has written to the file meanwhile, which would be lost; export again");
    }
}

}  // namespace

Format hdf5Format() {
    return {.name = "HDF5",
            .extensions = {".h5", ".hdf5", ".hdf", ".nxs"},
            .read = readHdf5,
            .write = writeHdf5,
            .recognises = startsAsHdf5,
            .keeps = Keeps::Spacing,
            .namesAxes = true,
            .readOnlyExtensions = {".hdf", ".nxs"}};
}

}  // namespace voxlens
