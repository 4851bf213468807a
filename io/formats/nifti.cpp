#include <cfloat>
#include <charconv>
#include <cmath>
#include <numeric>

#include "compute/image/content.h"
#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/formats/companion_file.h"
#include "io/formats/format_table.h"
#include "io/formats/nifti_header.h"
#include "io/storage/array_reader.h"
#include "io/storage/note.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

/// Where the qform's rotation takes the unit vector along `axis`.
Vector3 qformDirection(const nifti::Header& header, int axis) {
    const Vector3 v{header(nifti::quaternion, 0), header(nifti::quaternion, 1), header(nifti::quaternion, 2)};
    const double aSquared = 1 - dotOf(v, v);
    const double a = aSquared < 1e-7 ? 0 : std::sqrt(aSquared);  // Less is the rounding of a half turn.
    Vector3 direction{};
    direction[axis] = 1;
    const Vector3 once = crossOf(v, direction);
    const Vector3 twice = crossOf(v, once);
    for (int row = 0; row < 3; ++row) {
        direction[row] += 2 * (a * once[row] + twice[row]) / (a * a + dotOf(v, v));
    }
    return direction;
}

/// The b, c and d of the rotation that is nearest to these unit vectors, which are right-handed.
Vector3 quaternionOf(const Vector3& x, const Vector3& y, const Vector3& z) {
    using Quaternion = std::array<double, 4>;
    // Of a rotation q this is 4qqᵀ. Of any other matrix, its main eigenvector is the nearest rotation.
    const std::array<Quaternion, 4> outer{{{1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]},
                                           {y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]},
                                           {z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]},
                                           {x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]}}};
    const auto dot = [](const Quaternion& p, const Quaternion& q) {
        return std::inner_product(p.begin(), p.end(), q.begin(), 0.0);
    };
    Quaternion q = std::ranges::max(outer, {}, [&](const Quaternion& row) { return dot(row, row); });
    for (int round = 0; round < 64; ++round) {
        q = {dot(outer[0], q), dot(outer[1], q), dot(outer[2], q), dot(outer[3], q)};
    }
    const double length = (q[0] < 0 ? -1 : 1) * std::sqrt(dot(q, q));
    return {q[1] / length, q[2] / length, q[3] / length};
}

bool isLeftHanded(const Geometry& geometry) {
    return dotOf(crossOf(geometry.directionOf(0), geometry.directionOf(1)), geometry.directionOf(2)) < 0;
}

Geometry niftiGeometry(const nifti::Header& header, bool analyze) {
    const bool sform = header(nifti::sformCode) > 0;
    const std::int64_t code = analyze ? 0 : header(sform ? nifti::sformCode : nifti::qformCode);
    Geometry geometry;
    for (int axis = 0; axis < 3; ++axis) {
        const double stated = std::abs(header(nifti::pixdim, axis + 1));
        const bool unset = axis >= header(nifti::dim) || (header(nifti::dim, axis + 1) == 1 && stated == 0);
        geometry.spacing[axis] = unset ? 1 : stated;
        if (code > 0 && sform) {
            geometry.setStep(
                axis, {header(nifti::sform, axis), header(nifti::sform, 4 + axis), header(nifti::sform, 8 + axis)});
            geometry.origin[axis] = header(nifti::sform, 4 * axis + 3);
        } else if (code > 0) {
            const Vector3 way = qformDirection(header, axis);
            for (int row = 0; row < 3; ++row) {
                geometry.direction[3 * row + axis] = axis == 2 && header(nifti::pixdim) < 0 ? 0 - way[row] : way[row];
            }
            geometry.origin[axis] = header(nifti::qoffset, axis);
        }
    }
    if (code > 0) {
        geometry = mirrored(geometry);
        geometry.oriented = true;
        geometry.space = code <= 1 + static_cast<int>(Space::Template) ? static_cast<Space>(code - 1) : Space::Aligned;
    }
    const std::int64_t unit = analyze ? 0 : header(nifti::units) & nifti::SpaceBits;
    geometry.unit = unit == nifti::Metre        ? Unit::Metre
                    : unit == nifti::Micrometre ? Unit::Micrometre
                                                : Unit::Millimetre;
    return geometry;
}

std::optional<double> niftiTimeStep(const nifti::Header& header) {
    double step = header(nifti::pixdim, 4);
    if (header.record.size() == nifti::narrowSize) {  // The shortest decimal that the float stands for.
        std::array<char, 32> digits{};
        const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(step)).ptr;
        step = parseNumber({digits.data(), end}).value_or(0);
    }
    constexpr std::array<std::string_view, 8> units{"", "s", "ms", "us"};  // The others are no times.
    return secondsOf(step, units.at((header(nifti::units) & nifti::TimeBits) / nifti::Second));
}

/// `extensions` is what lies between the header and the voxels.
std::string niftiNote(const Record& extensions) {
    for (std::int64_t at = 4; at + 8 < extensions.size() && extensions.at<std::int32_t>(0) != 0;) {
        const std::int64_t size = extensions.at<std::int32_t>(at);
        if (size < 16 || size > std::min(extensions.size() - at, noteByteLimit)) {
            break;
        }
        if (extensions.at<std::int32_t>(at + 4) == nifti::commentExtension) {
            if (std::string text = extensions.textAt(at + 8, size - 8); isNote(text)) {
                return text;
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

StoredImage readNifti(const ReadJob& job) {
    const std::string extension = lowerCase(extensionOf(job.path));
    const bool voxelFile = extension.starts_with(".img");
    const BytesPtr bytes = unzippedIfGzip(voxelFile ? bytesOfFile(niftiPartner(job.path, ".hdr", ".HDR")) : job.bytes);
    Encoding encoding{.bigEndian = bytes->text(0, 1) == std::string(1, '\0')};
    const Record file(bytes, encoding.bigEndian ? std::endian::big : std::endian::little);
    const std::int64_t headerSize = file.at<std::int32_t>(0);
    if (headerSize != nifti::narrowSize && headerSize != nifti::wideSize) {
        throw Error("the file does not start with a NIfTI header; it is corrupt or of another format");
    }
    const nifti::Header header{file.part(0, headerSize)};
    const std::int64_t rank = header(nifti::dim);
    if (rank < 1 || rank > 7) {
        throw Error("the header claims " + std::to_string(rank) + " axes; the file is corrupt");
    }
    const auto length = [&](int axis) { return axis <= rank ? header(nifti::dim, axis) : 1; };
    if (length(6) > 1 || length(7) > 1) {
        throw Error("the image has more than 5 axes; only x, y, z, time and channels can be read");
    }
    ArrayShape shape{
        "ctzyx",
        {std::max<std::int64_t>(length(5), 1), std::max<std::int64_t>(length(4), 1), length(3), length(2), length(1)}};
    const std::int64_t type = header(nifti::datatype);
    const bool colour = (type == nifti::Rgb || type == nifti::Rgba) && shape.length('c') == 1;
    const auto* code = std::ranges::find(nifti::typeCodes, type);
    if (colour) {
        shape.axes = "tzyxc";
        shape.lengths.erase(shape.lengths.begin());
        shape.lengths.push_back(type == nifti::Rgb ? 3 : 4);
    } else if (code == nifti::typeCodes.end() || *code < 0) {
        throw Error("voxels of NIfTI's type " + std::to_string(type) +
                    " cannot be read; if they are complex, save their magnitude");
    } else {
        encoding.scalar = static_cast<Scalar>(code - nifti::typeCodes.begin());
    }
    if (!colour && std::isfinite(header(nifti::slope)) && std::abs(header(nifti::slope)) >= FLT_MIN) {
        encoding.slope = header(nifti::slope);
        encoding.intercept = std::isfinite(header(nifti::intercept)) ? header(nifti::intercept) : 0;
    }

    const bool analyze = header(nifti::magic) != 'n';
    const bool oneFile = !analyze && header(nifti::magic, 1) == '+';
    const double stated = header(nifti::voxOffset);
    if (std::isnan(stated) || stated < 0 || stated > 0x1p53) {
        throw Error("the header's data offset is not usable; the file is corrupt");
    }
    const std::int64_t offset = std::max<std::int64_t>(std::llround(stated), oneFile ? headerSize + 4 : 0);
    if (!oneFile && !extension.starts_with(".hdr") && !voxelFile) {
        throw Error("the header says that the voxels are in a separate .img file; name the header .hdr");
    }
    const auto voxelsIn = [&](const BytesPtr& data) {
        return storedArray(unzippedIfGzip(data), offset, shape, encoding);
    };
    StoredImage stored = oneFile     ? storedArray(bytes, offset, shape, encoding)
                         : voxelFile ? voxelsIn(job.bytes)
                                     : storedInCompanion(job.path, niftiPartner(job.path, ".img", ".IMG"), voxelsIn);
    stored.info.geometry = niftiGeometry(header, analyze);
    stored.info.colours = colour ? pictureColours(stored.info.channels) : ColourModel::Channels;
    if (!analyze) {
        stored.info.acquisition.timeStep = niftiTimeStep(header);
        if (header(nifti::intent) == nifti::Label || header(nifti::intent) == nifti::NeuroName) {
            declareContent(stored.info, Content::Labels);
        }
    }
    stored.depthUnknown = rank < 3 && header(nifti::sformCode) <= 0;
    stored.unitAssumed = (header(nifti::units) & nifti::SpaceBits) == 0;
    stored.spaceStated = stored.info.geometry.oriented;
    stored.note = oneFile ? niftiNote(file.part(headerSize, offset - headerSize)) : "";
    if (analyze) {
        stored.warnings.emplace_back("an Analyze file does not say which side is left");
    } else if (header(nifti::sformCode) > 0 && header(nifti::qformCode) > 0 &&
               isLeftHanded(stored.info.geometry) != (header(nifti::pixdim) < 0)) {
        stored.warnings.emplace_back("the qform and the sform disagree on left and right; the sform is used");
    }
    return stored;
}

void setNiftiPlace(std::string& header, const Geometry& ras) {
    const Vector3 normal = crossOf(ras.directionOf(0), ras.directionOf(1));
    const double area = std::sqrt(dotOf(normal, normal));
    const Vector3 across{normal[0] / area, normal[1] / area, normal[2] / area};
    const Vector3 quaternion = quaternionOf(ras.directionOf(0), ras.directionOf(1), across);
    for (int axis = 0; axis < 3; ++axis) {
        for (int column = 0; column < 4; ++column) {
            set(header, nifti::sform, (column < 3 ? ras.stepOf(column) : ras.origin)[axis], 4 * axis + column);
        }
        set(header, nifti::quaternion, quaternion[axis], axis);
        set(header, nifti::qoffset, ras.origin[axis], axis);
    }
    if (ras.sheared()) {  // A quaternion holds no shear, so it gets the slices as they lie, stacked along their normal.
        set(header, nifti::pixdim, std::abs(dotOf(ras.stepOf(2), across)), 3);
    }
    set(header, nifti::pixdim, isLeftHanded(ras) ? -1 : 1);
    set(header, nifti::sformCode, 1 + static_cast<int>(ras.space));
    set(header, nifti::qformCode, 1 + static_cast<int>(ras.space));
}

/// With `note` as its one extension. Version 2 only where a length needs it.
std::string niftiHeader(const ImageInfo& info, const std::string& note) {
    const std::int64_t rank = info.channels > 1 ? 5 : info.times > 1 ? 4 : 3;
    const std::array<std::int64_t, 8> lengths{
        rank, info.size[0], info.size[1], info.size[2], info.times, info.channels, 1, 1};
    const bool wide = std::ranges::max(lengths) > INT16_MAX;
    const Geometry geometry =
        info.geometry.unit > Unit::Micrometre ? info.geometry.inUnit(Unit::Micrometre) : info.geometry;
    const std::optional<double> timeStep = info.acquisition.timeStep;
    const Vector3& spacing = geometry.spacing;
    const std::array<double, 8> steps{1, spacing[0], spacing[1], spacing[2], timeStep.value_or(1), 1, 1, 1};
    std::string header(wide ? nifti::wideSize : nifti::narrowSize, '\0');
    set(header, nifti::headerSize, header.size());
    std::copy_n(wide ? "n+2\0\r\n\x1a\n" : "n+1", wide ? 8 : 4,
                &header[wide ? nifti::magic.wideAt : nifti::magic.narrowAt]);
    for (int axis = 0; axis < 8; ++axis) {
        set(header, nifti::dim, lengths[axis], axis);
        set(header, nifti::pixdim, steps[axis], axis);
    }
    set(header, nifti::datatype, nifti::typeCodes.at(static_cast<std::size_t>(info.type)));
    set(header, nifti::bitpix, 8 * bytesOf(info.type));
    set(header, nifti::intent, info.channels > 1 ? nifti::Vector : info.content == Content::Labels ? nifti::Label : 0);
    set(header, nifti::slope, 1);
    static_assert(static_cast<int>(Unit::Micrometre) == nifti::Micrometre);
    set(header, nifti::units, static_cast<int>(geometry.unit) | (timeStep ? nifti::Second : 0));
    if (geometry.oriented || isRotated(geometry) || geometry.origin != Vector3{}) {
        setNiftiPlace(header, mirrored(geometry));
    }

    const auto extensionSize = static_cast<std::int32_t>((note.size() + 8) / 16 * 16 + 16);
    const std::array<std::int32_t, 3> extension{1, extensionSize, nifti::commentExtension};
    const std::size_t offset = header.size() + 4 + extensionSize;
    set(header, nifti::voxOffset, offset);
    header.append(reinterpret_cast<const char*>(extension.data()), sizeof extension).append(note).resize(offset);
    return header;
}

void writeNifti(const WriteJob& job) {
    const ImageInfo& info = job.image.info();
    const std::string extension = lowerCase(extensionOf(job.path));
    const std::string header = niftiHeader(info, job.note);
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
