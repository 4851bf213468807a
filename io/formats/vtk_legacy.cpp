#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/formats/part_choice.h"
#include "io/storage/array_reader.h"
#include "io/storage/conversion.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

constexpr std::string_view vtkLegacyMagic = "# vtk DataFile";

Scalar vtkLegacyScalar(std::string_view name) {
    using enum Scalar;
    static const std::map<std::string_view, Scalar> types{
        {"unsigned_char", UInt8}, {"char", Int8},           {"signed_char", Int8}, {"unsigned_short", UInt16},
        {"short", Int16},         {"unsigned_int", UInt32}, {"int", Int32},        {"vtkidtype", Int32},
        {"float", Float32},       {"double", Float64},      {"long", Int64},       {"unsigned_long", UInt64},
        {"vtktypeint64", Int64},  {"vtktypeuint64", UInt64}};
    const auto found = types.find(lowerCase(name));
    if (found == types.end()) {
        throw Error("the voxel type " + excerpt(name) + " cannot be read");
    }
    return found->second;
}

/// The words of the next line that has any, followed by empty ones.
std::vector<std::string> nextVtkWords(HeaderLines& lines) {
    while (const auto line = lines.next()) {
        if (const auto words = wordsOf(*line); !words.empty()) {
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

struct VtkLegacyArray {
    std::string name;
    Scalar scalar;
    std::int64_t components;
    bool colour;
    bool cells;
    std::int64_t offset;
};

/// Walks through the sections of a file, stepping over the values of its arrays.
class VtkLegacyContents {
public:
    explicit VtkLegacyContents(const BytesPtr& bytes) : bytes_(bytes), lines_(bytes) {
        if (!lowerCase(lines_.next().value_or("")).starts_with(lowerCase(vtkLegacyMagic))) {
            throw Error("the file does not start with a VTK header; it is corrupt or of another format");
        }
        lines_.next();  // The title.
        binary = lowerCase(nextVtkWords(lines_)[0]) == "binary";
        if (const std::string kind = lowerCase(nextVtkWords(lines_)[1]); kind != "structured_points") {
            throw Error("it holds " + excerpt(kind) + ", not an image; resample it to an image first");
        }
        try {
            while (true) {
                takeSection(nextVtkWords(lines_));
            }
        } catch (const Error&) {  // The end, or something after the arrays that does not concern an image.
            if (arrays.empty()) {
                throw;
            }
        }
    }

    bool binary = false;
    HeaderFields fields;
    std::vector<VtkLegacyArray> arrays;

private:
    void takeSection(const std::vector<std::string>& words) {
        const std::string kind = lowerCase(words[0]);
        if (kind == "point_data" || kind == "cell_data") {
            cells_ = kind == "cell_data";
            tuples_ = integerOf(kind, words[1]);
        } else if (kind == "metadata") {
            while (!trimmed(lines_.next().value_or("")).empty()) {
            }
        } else if (fieldArrays_ > 0) {
            --fieldArrays_;
            takeFieldArray(words);
        } else if (kind == "field") {
            fieldArrays_ = integerOf(kind, words[2]);
        } else if (tuples_ < 0) {
            fields.add(kind, joined({words.begin() + 1, words.end()}, " "));
        } else if (kind == "scalars") {
            if (lowerCase(bytes_->text(lines_.offset(), 12)) == "lookup_table") {
                lines_.next();
            }
            takeArray(words[1], vtkLegacyScalar(words[2]), words[3].empty() ? "1" : words[3], tuples_);
        } else if (kind == "vectors" || kind == "normals" || kind == "tensors") {
            takeArray(words[1], vtkLegacyScalar(words[2]), kind == "tensors" ? "9" : "3", tuples_);
        } else if (kind == "color_scalars") {
            takeArray(words[1], Scalar::UInt8, words[2], tuples_, true);
        } else if (kind == "lookup_table") {
            skipValues(4 * integerOf(kind, words[2]), 1);
        } else {
            throw Error("its first array is of the kind " + excerpt(kind) + ", which cannot be read");
        }
    }

    void takeFieldArray(const std::vector<std::string>& words) {
        std::int64_t tuples = integerOf("tuples", words[2]);
        if (!lowerCase(words[3]).ends_with("string")) {
            return takeArray(words[0], vtkLegacyScalar(words[3]), words[1], tuples);
        }
        // As text, each has a line. Otherwise its length comes first, in as many bytes as the top two bits say.
        for (; tuples > 0 && !binary && lines_.next(); --tuples) {
        }
        Record texts = Record(bytes_, std::endian::big).from(lines_.offset());
        for (; tuples > 0; --tuples) {
            const int first = texts.next<std::uint8_t>();
            requireSound(first >= 0x80);
            texts.skip(first >= 0xc0 ? first & 0x3f : (first & 0x3f) << 8 | texts.next<std::uint8_t>());
        }
        lines_ = HeaderLines(bytes_, texts.start() + texts.position());
    }

    void takeArray(const std::string& name, Scalar scalar, const std::string& components, std::int64_t tuples,
                   bool colour = false) {
        const std::int64_t count = integerOf("components", components);
        if (tuples_ >= 0) {
            arrays.push_back({name, scalar, count, colour, cells_, lines_.offset()});
        }
        requireSound(count > 0 && tuples >= 0 && tuples <= bytes_->size() / count);
        skipValues(count * tuples, Encoding{scalar}.bytes());
    }

    void skipValues(std::int64_t count, std::int64_t width) {
        Record values = Record(bytes_).from(lines_.offset());
        values.skip(binary ? count * width : 0);
        for (bool inWord = false; !binary && count > 0;) {
            const bool blank = values.next<std::uint8_t>() <= ' ';
            count -= inWord && blank ? 1 : 0;
            inWord = !blank;
        }
        lines_ = HeaderLines(bytes_, values.start() + values.position());
    }

    BytesPtr bytes_;
    HeaderLines lines_;
    bool cells_ = false;
    std::int64_t tuples_ = -1;
    std::int64_t fieldArrays_ = 0;
};

/// The first array, unless another is wanted.
const VtkLegacyArray& chosenVtkLegacyArray(const std::vector<VtkLegacyArray>& arrays, const std::string& wanted,
                                           std::vector<std::string>& warnings) {
    std::vector<PartNeeded::Part> parts;
    std::vector<std::string> names;
    for (const VtkLegacyArray& array : arrays) {
        if (array.name == wanted) {
            return array;
        }
        parts.push_back({array.name, std::string(nameOf(Encoding{array.scalar}.voxelType()))});
        names.push_back(excerpt(array.name));
    }
    if (!wanted.empty()) {
        throw choiceAmong(parts, PartNeeded::Kind::Dataset, wanted);
    }
    if (arrays.size() > 1) {
        warnings.push_back("the first of its arrays " + joined(names, ", ") + " is read; --dataset chooses another");
    }
    return arrays.front();
}

StoredImage readVtkLegacy(const ReadJob& job) {
    const VtkLegacyContents contents(job.bytes);
    std::vector<std::string> warnings;
    const VtkLegacyArray& array = chosenVtkLegacyArray(contents.arrays, job.options.part, warnings);
    auto sizes = integersOf("dimensions", contents.fields.required("dimensions"));
    sizes.resize(3);
    Geometry geometry{.spacing = vtkLegacyTriple(contents.fields, {"spacing", "aspect_ratio"}, "1 1 1"),
                      .origin = vtkLegacyTriple(contents.fields, {"origin"}, "0 0 0")};
    for (int axis = 0; axis < 3; ++axis) {
        if (array.cells && sizes[axis] > 1) {
            --sizes[axis];
            geometry.origin[axis] += geometry.spacing[axis] / 2;
        }
    }
    const ArrayShape shape{"zyxc", {sizes[2], sizes[1], sizes[0], array.components}};
    StoredImage stored = contents.binary ? storedArray(job.bytes, array.offset, shape, {array.scalar, true})
                                         : storedTextArray(job.bytes->text(array.offset, job.bytes->size()), shape,
                                                           array.colour ? Scalar::Float32 : array.scalar);
    if (array.colour && !contents.binary) {  // As text, bytes are fractions of 255.
        stored = converted(std::move(stored), VoxelType::UInt8, 255);
    }
    stored.warnings = warnings;
    stored.info.geometry = geometry;
    stored.info.colours = pictureColours(array.colour && stored.info.channels <= 4 ? stored.info.channels : 1);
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
