#include <nifti2_io.h>

#include <charconv>
#include <cmath>
#include <cstring>

#include "compute/image/content.h"
#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/formats/companion_file.h"
#include "io/formats/format_table.h"
#include "io/storage/array_reader.h"
#include "io/storage/note.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

/// In the order of Scalar.
constexpr std::array niftiTypeCodes{DT_UINT8,   DT_INT8,    DT_UINT16, DT_INT16,  DT_UINT32, DT_INT32,
                                    DT_FLOAT32, DT_FLOAT64, -1,        DT_UINT64, DT_INT64};

std::int32_t niftiInteger(const ByteSource& bytes, std::int64_t offset, bool swapped) {
    std::uint32_t value = 0;
    bytes.read(offset, &value, sizeof value);
    return static_cast<std::int32_t>(swapped ? __builtin_bswap32(value) : value);
}

template <class Header>
Geometry niftiGeometry(const Header& header, bool analyze) {
    Geometry geometry;
    for (int axis = 0; axis < 3; ++axis) {
        const bool unset = axis >= header.dim[0] || (header.dim[axis + 1] == 1 && header.pixdim[axis + 1] == 0);
        geometry.spacing[axis] = unset ? 1 : std::abs(header.pixdim[axis + 1]);
    }
    if (!analyze && (header.sform_code > 0 || header.qform_code > 0)) {
        nifti_dmat44 affine = nifti_quatern_to_dmat44(
            header.quatern_b, header.quatern_c, header.quatern_d, header.qoffset_x, header.qoffset_y, header.qoffset_z,
            geometry.spacing[0], geometry.spacing[1], geometry.spacing[2], header.pixdim[0] < 0 ? -1 : 1);
        for (int column = 0; column < 4 && header.sform_code > 0; ++column) {
            affine.m[0][column] = header.srow_x[column];
            affine.m[1][column] = header.srow_y[column];
            affine.m[2][column] = header.srow_z[column];
        }
        for (int axis = 0; axis < 3; ++axis) {
            geometry.setStep(axis, {affine.m[0][axis], affine.m[1][axis], affine.m[2][axis]});
            geometry.origin[axis] = affine.m[axis][3];
        }
        geometry = mirrored(geometry);
        geometry.oriented = true;
        const int code = header.sform_code > 0 ? header.sform_code : header.qform_code;
        geometry.space = code <= 1 + static_cast<int>(Space::Template) ? static_cast<Space>(code - 1) : Space::Aligned;
    }
    const int unit = analyze ? 0 : XYZT_TO_SPACE(header.xyzt_units);
    geometry.unit = unit == NIFTI_UNITS_METER    ? Unit::Metre
                    : unit == NIFTI_UNITS_MICRON ? Unit::Micrometre
                                                 : Unit::Millimetre;
    return geometry;
}

template <class Header>
bool niftiTransformsDisagreeOnSide(Header header) {
    if (header.sform_code <= 0 || header.qform_code <= 0) {
        return false;
    }
    const Geometry sform = niftiGeometry(header, false);
    const bool leftHanded = dotOf(crossOf(sform.directionOf(0), sform.directionOf(1)), sform.directionOf(2)) < 0;
    return leftHanded != (header.pixdim[0] < 0);
}

template <class Header>
std::optional<double> niftiTimeStep(const Header& header) {
    // The shortest decimal that the header's number stands for.
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), header.pixdim[4]).ptr;
    const int unit = XYZT_TO_TIME(header.xyzt_units);
    return secondsOf(parseNumber({digits.data(), end}).value_or(0), unit == NIFTI_UNITS_SEC    ? "s"
                                                                    : unit == NIFTI_UNITS_MSEC ? "ms"
                                                                    : unit == NIFTI_UNITS_USEC ? "us"
                                                                                               : "");
}

std::string niftiNote(const ByteSource& bytes, std::int64_t at, std::int64_t end, bool swapped) {
    if (at + 4 >= end || niftiInteger(bytes, at, false) == 0) {
        return {};
    }
    for (at += 4; at + 8 < end;) {
        const std::int64_t size = niftiInteger(bytes, at, swapped);
        if (size < 16 || size > std::min(end - at, noteByteLimit)) {
            break;
        }
        if (niftiInteger(bytes, at + 4, swapped) == NIFTI_ECODE_COMMENT) {
            if (const std::string text = bytes.text(at + 8, size - 8); isNote(text)) {
                return text.substr(0, text.find('\0'));
            }
        }
        at += size;
    }
    return {};
}

/// The other file of a .hdr and .img pair, best in the same letter case. Either of them may be gzipped.
std::filesystem::path niftiPartner(const std::filesystem::path& path, const char* lower, const char* upper) {
    const std::string extension = extensionOf(path);
    std::string name = path.filename().string();
    name.replace(name.size() - extension.size(), extension.size(), extension == lowerCase(extension) ? lower : upper);
    const bool zipped = lowerCase(extension).ends_with(".gz");
    const std::string usual = zipped ? name + ".gz" : name;
    const std::string other = zipped ? name : name + ".gz";
    return companionOf(path, findCompanion(path, usual) || !findCompanion(path, other) ? usual : other);
}

template <class Header>
StoredImage readNiftiVersion(const ReadJob& job, const BytesPtr& bytes, int version, bool swapped) {
    Header header{};
    bytes->read(0, &header, sizeof header);
    if (swapped) {
        swap_nifti_header(&header, version);
    }
    if (header.dim[0] < 1 || header.dim[0] > 7) {
        throw Error("the header claims " + std::to_string(header.dim[0]) + " axes; the file is corrupt");
    }
    const auto length = [&](int axis) -> std::int64_t { return axis <= header.dim[0] ? header.dim[axis] : 1; };
    if (length(6) > 1 || length(7) > 1) {
        throw Error("the image has more than 5 axes; only x, y, z, time and channels can be read");
    }
    ArrayShape shape{
        "ctzyx",
        {std::max<std::int64_t>(length(5), 1), std::max<std::int64_t>(length(4), 1), length(3), length(2), length(1)}};
    Encoding encoding{.bigEndian = swapped};
    const bool colour = (header.datatype == DT_RGB24 || header.datatype == DT_RGBA32) && shape.length('c') == 1;
    const auto* code = std::ranges::find(niftiTypeCodes, header.datatype);
    if (colour) {
        shape.axes = "tzyxc";
        shape.lengths.erase(shape.lengths.begin());
        shape.lengths.push_back(header.datatype == DT_RGB24 ? 3 : 4);
    } else if (code == niftiTypeCodes.end() || *code < 0) {
        throw Error(std::string("the voxel type ") + nifti_datatype_string(header.datatype) + " cannot be read");
    } else {
        encoding.scalar = static_cast<Scalar>(code - niftiTypeCodes.begin());
    }
    if (!colour && std::isnormal(header.scl_slope)) {
        encoding.slope = header.scl_slope;
        encoding.intercept = std::isfinite(header.scl_inter) ? header.scl_inter : 0;
    }

    const bool analyze = header.magic[0] != 'n';
    const bool oneFile = !analyze && header.magic[1] == '+';
    const auto stated = static_cast<double>(header.vox_offset);
    if (std::isnan(stated) || stated < 0 || stated > 0x1p53) {
        throw Error("the header's data offset is not usable; the file is corrupt");
    }
    const std::int64_t offset = std::max<std::int64_t>(std::llround(stated), oneFile ? sizeof header + 4 : 0);
    const std::string extension = lowerCase(extensionOf(job.path));
    if (!oneFile && !extension.starts_with(".hdr") && !extension.starts_with(".img")) {
        throw Error("the header says that the voxels are in a separate .img file; name the header .hdr");
    }
    const auto voxelsIn = [&](const BytesPtr& file) {
        return storedArray(unzippedIfGzip(file), offset, shape, encoding);
    };
    StoredImage stored = oneFile ? storedArray(bytes, offset, shape, encoding)
                         : extension.starts_with(".img")
                             ? voxelsIn(job.bytes)
                             : storedInCompanion(job.path, niftiPartner(job.path, ".img", ".IMG"), voxelsIn);
    stored.info.geometry = niftiGeometry(header, analyze);
    stored.info.colours = colour ? pictureColours(stored.info.channels) : ColourModel::Channels;
    if (!analyze) {
        stored.info.acquisition.timeStep = niftiTimeStep(header);
        if (header.intent_code == NIFTI_INTENT_LABEL || header.intent_code == NIFTI_INTENT_NEURONAME) {
            declareContent(stored.info, Content::Labels);
        }
    }
    stored.depthUnknown = header.dim[0] < 3 && header.sform_code <= 0;
    stored.unitAssumed = XYZT_TO_SPACE(header.xyzt_units) == NIFTI_UNITS_UNKNOWN;
    stored.spaceStated = stored.info.geometry.oriented;
    stored.note = oneFile ? niftiNote(*bytes, sizeof header, offset, swapped) : "";
    if (analyze) {
        stored.warnings.emplace_back("an Analyze file does not say which side is left");
    } else if (niftiTransformsDisagreeOnSide(header)) {
        stored.warnings.emplace_back("the qform and the sform disagree on left and right; the sform is used");
    }
    return stored;
}

StoredImage readNifti(const ReadJob& job) {
    const bool voxelFile = lowerCase(extensionOf(job.path)).starts_with(".img");
    const BytesPtr bytes = unzippedIfGzip(voxelFile ? bytesOfFile(niftiPartner(job.path, ".hdr", ".HDR")) : job.bytes);
    for (const bool swapped : {false, true}) {
        const std::int32_t headerSize = niftiInteger(*bytes, 0, swapped);
        if (headerSize == sizeof(nifti_1_header)) {
            return readNiftiVersion<nifti_1_header>(job, bytes, 1, swapped);
        }
        if (headerSize == sizeof(nifti_2_header)) {
            return readNiftiVersion<nifti_2_header>(job, bytes, 2, swapped);
        }
    }
    throw Error("the file does not start with a NIfTI header; it is corrupt or of another format");
}

template <class Header>
void setNiftiGeometry(Header& header, Geometry geometry) {
    if (geometry.unit == Unit::Nanometre || geometry.unit == Unit::Angstrom) {
        geometry = geometry.inUnit(Unit::Micrometre);
    }
    constexpr std::array unitCodes{NIFTI_UNITS_UNKNOWN, NIFTI_UNITS_METER, NIFTI_UNITS_MM, NIFTI_UNITS_MICRON};
    header.xyzt_units = unitCodes.at(static_cast<std::size_t>(geometry.unit));
    for (int axis = 0; axis < 8; ++axis) {
        header.pixdim[axis] = axis >= 1 && axis <= 3 ? geometry.spacing[axis - 1] : 1;
    }
    if (!geometry.oriented && !isRotated(geometry) && geometry.origin == Vector3{}) {
        return;
    }
    const Geometry ras = mirrored(geometry);
    nifti_dmat44 affine{};
    for (int column = 0; column < 4; ++column) {
        const Vector3 values = column < 3 ? ras.stepOf(column) : ras.origin;
        header.srow_x[column] = affine.m[0][column] = values[0];
        header.srow_y[column] = affine.m[1][column] = values[1];
        header.srow_z[column] = affine.m[2][column] = values[2];
    }
    if (ras.sheared()) {  // A quaternion holds no shear, so it gets the slices as they lie, stacked along their normal.
        const Vector3 normal = crossOf(ras.directionOf(0), ras.directionOf(1));
        const double along = dotOf(ras.stepOf(2), normal) / dotOf(normal, normal);
        for (int row = 0; row < 3; ++row) {
            affine.m[row][2] = along * normal[row];
        }
        header.pixdim[3] = std::abs(along) * std::sqrt(dotOf(normal, normal));
    }
    std::array<double, 7> q{};
    nifti_dmat44_to_quatern(affine, &q[0], &q[1], &q[2], &q[3], &q[4], &q[5], nullptr, nullptr, nullptr, &q[6]);
    header.quatern_b = q[0];
    header.quatern_c = q[1];
    header.quatern_d = q[2];
    header.qoffset_x = q[3];
    header.qoffset_y = q[4];
    header.qoffset_z = q[5];
    header.pixdim[0] = q[6];
    header.sform_code = NIFTI_XFORM_SCANNER_ANAT + static_cast<int>(geometry.space);
    header.qform_code = header.sform_code;
}

template <class Header>
std::string niftiHeader(const WriteJob& job, std::string_view magic) {
    const ImageInfo& info = job.image.info();
    Header header{};
    header.sizeof_hdr = sizeof header;
    std::memcpy(header.magic, magic.data(), sizeof header.magic);
    const std::array<std::int64_t, 8> lengths{info.channels > 1 ? 5
                                              : info.times > 1  ? 4
                                                                : 3,
                                              info.size[0],
                                              info.size[1],
                                              info.size[2],
                                              info.times,
                                              info.channels,
                                              1,
                                              1};
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
        header.dim[axis] = lengths[axis];
    }
    header.datatype = niftiTypeCodes.at(static_cast<std::size_t>(info.type));
    header.bitpix = 8 * bytesOf(info.type);
    header.intent_code = info.channels > 1                 ? NIFTI_INTENT_VECTOR
                         : info.content == Content::Labels ? NIFTI_INTENT_LABEL
                                                           : 0;
    header.scl_slope = 1;
    setNiftiGeometry(header, info.geometry);
    if (const std::optional<double> step = info.acquisition.timeStep) {
        header.pixdim[4] = *step;
        header.xyzt_units |= NIFTI_UNITS_SEC;
    }

    const auto extensionSize = static_cast<std::int32_t>((job.note.size() + 8) / 16 * 16 + 16);
    const std::array<std::int32_t, 3> extension{1, extensionSize, NIFTI_ECODE_COMMENT};
    header.vox_offset = sizeof header + 4 + extensionSize;
    std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
    bytes.append(reinterpret_cast<const char*>(extension.data()), sizeof extension).append(job.note);
    bytes.resize(sizeof header + 4 + extensionSize);
    return bytes;
}

void writeNifti(const WriteJob& job) {
    const ImageInfo& info = job.image.info();
    const std::string extension = lowerCase(extensionOf(job.path));
    using namespace std::string_view_literals;
    const bool small = std::ranges::max(ArrayShape::of(info, "ctzyx").lengths) <= INT16_MAX;
    const std::string header =
        small ? niftiHeader<nifti_1_header>(job, "n+1\0"sv) : niftiHeader<nifti_2_header>(job, "n+2\0\r\n\x1a\n"sv);
    if (info.geometry.sheared()) {
        job.warnings.emplace_back(
            "only the sform holds the shear; ITK and 3D Slicer take the qform, which has none, so "
            "use resample:orthogonal=true or .nrrd for them");
    }
    const auto sink = extension.ends_with(".gz") ? createGzipFile(job.path) : createFile(job.path);
    sink->writeText(0, header);
    writeArray(job, *sink, std::ssize(header), "ctzyx");
    sink->finish();
}

}  // namespace

Format niftiFormat() {
    return {.name = "NIfTI",
            .extensions = {".nii.gz", ".nii", ".hdr", ".img", ".hdr.gz", ".img.gz"},
            .read = readNifti,
            .write = writeNifti,
            .recognises =
                [](std::string_view head) {
                    return head.size() >= 348 && (head.substr(344, 3) == "n+1" || head.substr(4, 3) == "n+2");
                },
            .noteInFront = true,
            .readOnlyExtensions = {".hdr", ".img", ".hdr.gz", ".img.gz"}};
}

}  // namespace voxlens
