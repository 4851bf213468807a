#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/storage/array_reader.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

constexpr std::string_view vtkLegacyMagic = "# vtk DataFile";

Scalar vtkLegacyScalar(std::string_view name) {
    using enum Scalar;
    static const std::map<std::string_view, Scalar> types{{"unsigned_char", UInt8},
                                                          {"char", Int8},
                                                          {"signed_char", Int8},
                                                          {"unsigned_short", UInt16},
                                                          {"short", Int16},
                                                          {"unsigned_int", UInt32},
                                                          {"int", Int32},
                                                          {"float", Float32},
                                                          {"double", Float64},
                                                          {"long", Int64},
                                                          {"unsigned_long", UInt64},
                                                          {"vtktypeint64", Int64},
                                                          {"vtktypeuint64", UInt64}};
    const auto found = types.find(name);
    if (found == types.end()) {
        throw Error("the voxel type " + excerpt(name) + " cannot be read");
    }
    return found->second;
}

/// The words of the next line that has any, in lower case, followed by empty ones.
std::vector<std::string> nextVtkWords(HeaderLines& lines) {
    while (const auto line = lines.next()) {
        const std::string lower = lowerCase(*line);
        if (const auto words = wordsOf(lower); !words.empty()) {
            std::vector<std::string> padded(words.begin(), words.end());
            padded.resize(std::max<std::size_t>(padded.size(), 5));
            return padded;
        }
    }
    throw Error("the file ends before its voxels; copy it again");
}

Vector3 vtkLegacyTriple(const HeaderFields& fields, std::initializer_list<std::string_view> names,
                        std::string_view otherwise) {
    const auto numbers = numbersOf(*names.begin(), fields.get(names, otherwise));
    if (numbers.size() != 3) {
        throw Error("the header's " + std::string(*names.begin()) + " is not three numbers");
    }
    return {numbers[0], numbers[1], numbers[2]};
}

StoredImage readVtkLegacy(const ReadJob& job) {
    HeaderLines lines(job.bytes);
    if (!lowerCase(lines.next().value_or("")).starts_with(lowerCase(vtkLegacyMagic))) {
        throw Error("the file does not start with a VTK header; it is corrupt or of another format");
    }
    lines.next();  // The title.
    const bool binary = nextVtkWords(lines)[0] == "binary";
    if (const std::string kind = nextVtkWords(lines)[1]; kind != "structured_points") {
        throw Error("it holds " + excerpt(kind) + ", not an image; resample it to an image first");
    }
    HeaderFields fields;
    std::vector<std::string> words = nextVtkWords(lines);
    const auto startsSection = [&] { return words[0] == "point_data" || words[0] == "cell_data"; };
    for (; !startsSection(); words = nextVtkWords(lines)) {
        fields.add(words[0], joined({words.begin() + 1, words.end()}, " "));
    }
    bool cells = false;
    for (; startsSection(); words = nextVtkWords(lines)) {  // A section may be empty.
        cells = words[0] == "cell_data";
    }
    auto sizes = integersOf("dimensions", fields.required("dimensions"));
    sizes.resize(3);
    Geometry geometry{.spacing = vtkLegacyTriple(fields, {"spacing", "aspect_ratio"}, "1 1 1"),
                      .origin = vtkLegacyTriple(fields, {"origin"}, "0 0 0")};
    for (int axis = 0; axis < 3; ++axis) {
        if (cells && sizes[axis] > 1) {
            --sizes[axis];
            geometry.origin[axis] += geometry.spacing[axis] / 2;
        }
    }

    const bool colour = words[0] == "color_scalars";
    Scalar scalar = binary ? Scalar::UInt8 : Scalar::Float32;
    std::string components = words[2];
    if (words[0] == "scalars" || words[0] == "vectors") {
        scalar = vtkLegacyScalar(words[2]);
        components = words[0] == "vectors" ? "3" : words[3].empty() ? "1" : words[3];
        if (lowerCase(job.bytes->text(lines.offset(), 12)) == "lookup_table") {
            lines.next();
        }
    } else if (words[0] == "field") {
        words = nextVtkWords(lines);
        scalar = vtkLegacyScalar(words[3]);
        components = words[1];
    } else if (!colour) {
        throw Error("its first array is of the kind " + excerpt(words[0]) + ", which cannot be read");
    }
    const ArrayShape shape{"zyxc", {sizes[2], sizes[1], sizes[0], integerOf("components", components)}};
    StoredImage stored = binary ? storedArray(job.bytes, lines.offset(), shape, {scalar, true})
                                : storedTextArray(job.bytes->text(lines.offset(), job.bytes->size()), shape, scalar);
    stored.info.geometry = geometry;
    stored.info.colours = pictureColours(colour && stored.info.channels <= 4 ? stored.info.channels : 1);
    return stored;
}

}  // namespace

Format vtkLegacyFormat() {
    return {
        .name = "VTK legacy", .extensions = {".vtk"}, .read = readVtkLegacy, .recognises = [](std::string_view head) {
            return head.starts_with(vtkLegacyMagic);
        }};
}

}  // namespace voxlens
