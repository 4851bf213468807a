#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/formats/companion_file.h"
#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/storage/array_reader.h"
#include "io/storage/file_error.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

/// In the order of Scalar.
constexpr std::array<std::string_view, 11> metaTypeNames{"MET_UCHAR", "MET_CHAR",       "MET_USHORT",   "MET_SHORT",
                                                         "MET_UINT",  "MET_INT",        "MET_FLOAT",    "MET_DOUBLE",
                                                         "?",         "MET_ULONG_LONG", "MET_LONG_LONG"};

Scalar metaScalar(std::string_view stated) {
    std::string name = lowerCase(stated);
    if (name.ends_with("_array")) {
        name.resize(name.size() - 6);
    }
    name = name == "met_long" ? "met_int" : name == "met_ulong" ? "met_uint" : name;
    const auto* found = std::ranges::find(metaTypeNames, name, lowerCase);
    if (found == metaTypeNames.end() || name == "?") {
        throw Error("the voxel type " + excerpt(stated) + " cannot be read");
    }
    return static_cast<Scalar>(found - metaTypeNames.begin());
}

bool metaFlag(std::string_view value) {
    return value.starts_with('T') || value.starts_with('t') || value.starts_with('1');
}

Geometry metaGeometry(const HeaderFields& fields, std::size_t rank) {
    const auto numbers = [&](std::initializer_list<std::string_view> names, std::size_t count) {
        std::vector<double> values = numbersOf(*names.begin(), fields.get(names));
        if (!values.empty() && values.size() < count) {
            throw Error("the header's " + std::string(*names.begin()) + " has too few numbers");
        }
        return values;
    };
    const auto spacing = numbers({"ElementSpacing", "ElementSize"}, rank);
    const auto origin = numbers({"Offset", "Position", "Origin"}, rank);
    const auto matrix = numbers({"TransformMatrix", "Rotation", "Orientation"}, rank * rank);
    Geometry geometry{.unit = Unit::Millimetre, .oriented = !matrix.empty() && rank > 2};
    const std::size_t spatial = std::min<std::size_t>(rank, 3);
    for (std::size_t axis = 0; axis < spatial; ++axis) {
        geometry.spacing[axis] = spacing.empty() ? 1 : spacing[axis];
        geometry.origin[axis] = origin.empty() ? 0 : origin[axis];
        for (std::size_t row = 0; row < spatial && !matrix.empty(); ++row) {
            geometry.direction[row * 3 + axis] = matrix[axis * rank + row];
        }
    }
    return geometry;
}

StoredImage readMetaImage(const ReadJob& job) {
    HeaderLines lines(job.bytes);
    HeaderFields fields;
    while (!fields.has("ElementDataFile")) {
        const auto line = lines.next();
        if (!line) {
            break;
        }
        if (const std::size_t mark = line->find_first_of("=:"); mark != std::string::npos) {
            fields.add(line->substr(0, mark), line->substr(mark + 1));
        }
    }
    const std::string& dataName = fields.required("ElementDataFile");
    const auto sizes = integersOf("DimSize", fields.required("DimSize"));
    if (std::ssize(sizes) != integerOf("NDims", fields.required("NDims")) || sizes.empty() || sizes.size() > 4) {
        throw Error("the header's NDims must be 1 to 4 and agree with its DimSize");
    }
    ArrayShape shape{std::string("tzyxc").substr(4 - sizes.size()), {sizes.rbegin(), sizes.rend()}};
    shape.lengths.push_back(integerOf("ElementNumberOfChannels", fields.get({"ElementNumberOfChannels"}, "1")));
    const Encoding encoding{metaScalar(fields.required("ElementType")),
                            metaFlag(fields.get({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}))};
    if (dataName == "LIST" || dataName.starts_with("LIST ") ||
        (dataName.find('%') != std::string::npos && wordsOf(dataName).size() >= 3)) {
        throw Error("data spread over several files cannot be read through its header; open those files as raw slices");
    }
    const bool local = lowerCase(dataName) == "local";
    const std::int64_t skip = integerOf("HeaderSize", fields.get({"HeaderSize"}, "0"));
    const auto voxelsIn = [&](const BytesPtr& bytes) {
        const std::int64_t offset =
            std::max(skip < 0 ? offsetOfTrailingArray(*bytes, shape, encoding) : skip, local ? lines.offset() : 0);
        if (metaFlag(fields.get({"CompressedData"}))) {
            return storedArray(inflated(bytes, offset), 0, shape, encoding);
        }
        return metaFlag(fields.get({"BinaryData"}, "True"))
                   ? storedArray(bytes, offset, shape, encoding)
                   : storedTextArray(bytes->text(offset, bytes->size()), shape, encoding.scalar);
    };
    StoredImage stored =
        local ? voxelsIn(job.bytes) : storedInCompanion(job.path, companionOf(job.path, dataName), voxelsIn);
    stored.info.geometry = metaGeometry(fields, sizes.size());
    stored.unitAssumed = true;
    // The format has no units. ITK writes seconds, and 1 where it knows nothing.
    if (const auto steps = numbersOf("ElementSpacing", fields.get({"ElementSpacing"}));
        steps.size() > 3 && steps[3] != 1) {
        stored.info.acquisition.timeStep = secondsOf(steps[3], "s");
    }
    stored.depthUnknown = sizes.size() < 3;
    return stored;
}

void writeMetaImage(const WriteJob& job) {
    const ImageInfo& info = job.image.info();
    const Geometry geometry = info.geometry.inUnit(Unit::Millimetre);
    const int rank = info.times > 1 ? 4 : liesInOwnPlane(info) ? 2 : 3;
    std::vector<double> sizes;
    std::vector<double> spacing;
    std::vector<double> origin;
    std::vector<double> matrix;
    for (int axis = 0; axis < rank; ++axis) {
        sizes.push_back(static_cast<double>(axis < 3 ? info.size[axis] : info.times));
        spacing.push_back(axis < 3 ? geometry.spacing[axis] : info.acquisition.timeStep.value_or(1));
        origin.push_back(axis < 3 ? geometry.origin[axis] : 0);
        for (int row = 0; row < rank; ++row) {
            matrix.push_back(axis < 3 && row < 3 ? geometry.direction[row * 3 + axis]
                                                 : static_cast<double>(row == axis));
        }
    }
    const std::string header =
        "ObjectType = Image\nNDims = " + std::to_string(rank) +
        "\nBinaryData = True\nBinaryDataByteOrderMSB = False\nCompressedData = False" +
        (geometry.oriented || isRotated(geometry) ? "\nTransformMatrix = " + formatNumbers(matrix) : "") +
        "\nOffset = " + formatNumbers(origin) + "\nElementSpacing = " + formatNumbers(spacing) +
        "\nDimSize = " + formatNumbers(sizes) + "\nElementNumberOfChannels = " + std::to_string(info.channels) +
        "\nElementType = " + std::string(metaTypeNames.at(static_cast<std::size_t>(info.type))) +
        "\nElementDataFile = ";
    if (lowerCase(extensionOf(job.path)) == ".mhd") {
        const std::filesystem::path data = detachedDataOf(job.path);
        writeWholeFile(job.path, header + data.filename().string() + "\n");
        writeArrayFile(job, data, "", "tzyxc");
    } else {
        writeArrayFile(job, job.path, header + "LOCAL\n", "tzyxc");
    }
}

}  // namespace

Format metaImageFormat() {
    return {.name = "MetaImage",
            .extensions = {".mha", ".mhd"},
            .read = readMetaImage,
            .write = writeMetaImage,
            .embedsNote = false};
}

}  // namespace voxlens
