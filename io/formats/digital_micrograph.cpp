// Gatan's DM3 and DM4: a tree of tags, whose structure is big-endian and whose values are as the header says.

#include <map>
#include <set>

#include "compute/image/duration.h"
#include "io/formats/format_table.h"
#include "io/formats/scene_choice.h"
#include "io/formats/tag_tree.h"
#include "io/storage/array_reader.h"
#include "io/storage/calibration.h"
#include "io/storage/file_error.h"
#include "io/storage/placement.h"
#include "io/storage/recoding.h"

namespace voxlens {
namespace {

/// Parses the tags. An array's number is its place in the file, and its only child has its length in bytes.
class DmTags {
public:
    explicit DmTags(const BytesPtr& bytes) : file_(bytes, std::endian::big) {
        const auto version = file_.next<std::int32_t>();
        requireSound(version == 3 || version == 4);
        wide_ = version == 4;
        nextWord();
        bigEndian = file_.next<std::int32_t>() == 0;
        takeGroup(root, 0);
    }

    TagTree root;
    bool bigEndian = false;

private:
    enum Type { UInt16 = 4, Struct = 15, Text = 18, Array = 20 };

    static Encoding encodingOf(std::int64_t type) {
        using enum Scalar;
        constexpr std::array scalars{Int16, Int32, Scalar::UInt16, UInt32, Float32, Float64,
                                     UInt8, Int8,  UInt8,          Int64,  UInt64};
        requireSound(type >= 2 && type < 2 + std::ssize(scalars));
        return {scalars.at(type - 2)};
    }

    std::int64_t nextWord() { return wide_ ? file_.nextCount<std::uint64_t>() : file_.nextCount<std::uint32_t>(); }

    void takeGroup(TagTree& group, int depth) {
        constexpr int groupMark = 20;
        file_.skip(2);
        for (std::int64_t left = nextWord(); left > 0; --left) {
            allowance_.takeOne(depth);
            const int mark = file_.next<std::uint8_t>();
            TagTree& tag = group.children.emplace_back(TagTree{file_.nextBytes(file_.nextCount<std::uint16_t>())});
            file_.skip(wide_ ? 8 : 0);
            if (mark == groupMark) {
                takeGroup(tag, depth + 1);
            } else {
                takeValue(tag);
            }
        }
    }

    /// The bytes of one value of `type`, whose description is next.
    std::int64_t nextSize(std::int64_t type) {
        if (type != Struct) {
            return encodingOf(type).bytes();
        }
        nextWord();
        std::int64_t bytes = 0;
        for (std::int64_t fields = nextWord(); fields > 0; --fields) {
            nextWord();
            bytes += encodingOf(nextWord()).bytes();
        }
        return bytes;
    }

    void takeValue(TagTree& tag) {
        requireSound(file_.nextBytes(4) == "%%%%");
        nextWord();
        const std::int64_t type = nextWord();
        if (type == Array) {
            const std::int64_t itemType = nextWord();
            const std::int64_t itemBytes = nextSize(itemType);
            const std::int64_t count = nextWord();
            requireSound(itemBytes == 0 || count <= file_.left() / itemBytes);
            const std::int64_t start = file_.skip(count * itemBytes);
            tag.number = static_cast<double>(start);
            tag.children = {{.number = static_cast<double>(count * itemBytes)}};
            tag.text = itemType == UInt16 && count < 256 ? textOfUtf16(file_.bytesAt(start, 2 * count), bigEndian) : "";
        } else if (type == Struct || type == Text) {
            file_.skip(type == Text ? nextWord() : nextSize(type));
        } else {
            const Encoding encoding{encodingOf(type).scalar, bigEndian};
            decodeBox(file_.nextBytes(encoding.bytes()).data(), {}, encoding, number_, Region::whole({1, 1, 1}));
            tag.number = number_.at(0);
        }
    }

    Record file_;
    bool wide_ = false;
    TagAllowance allowance_;
    Volume number_{VoxelType::Float64, {1, 1, 1}};
};

/// Colour pixels are blue, green, red and a spare byte.
bool isDmColour(const TagTree& data) {
    return data["DataType"].number == 8 || data["DataType"].number == 23;
}

Scalar dmScalar(const TagTree& data) {
    using enum Scalar;
    static const std::map<std::int64_t, Scalar> types{
        {1, Int16},   {2, Float32},  {6, UInt8},  {7, Int32},  {8, UInt8},  {9, Int8},   {10, UInt16},
        {11, UInt32}, {12, Float64}, {14, UInt8}, {23, UInt8}, {39, Int64}, {40, UInt64}};
    const auto found = types.find(data["DataType"].count());
    if (found == types.end()) {
        throw Error("its pixels are complex or of an unknown type; save their modulus in DigitalMicrograph");
    }
    return found->second;
}

/// A third axis that is calibrated in seconds is time, and so is a fourth.
ArrayShape dmShape(const TagTree& data) {
    const std::vector<TagTree>& lengths = data["Dimensions"].children;
    if (lengths.empty() || lengths.size() > 4) {
        throw Error("its image has " + std::to_string(lengths.size()) + " axes; 1 to 4 can be read");
    }
    const bool film = lengths.size() == 3 && secondsOf(1, data["Calibrations"]["Dimension"].child(2)["Units"].text);
    ArrayShape shape{"c", {isDmColour(data) ? 4 : 1}};
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
        shape.axes.insert(0, 1, (film ? "xyt" : "xyzt")[axis]);
        shape.lengths.insert(shape.lengths.begin(), lengths[axis].count());
    }
    return shape;
}

void takeDmCalibration(const TagTree& dimensions, const ArrayShape& shape, StoredImage& stored) {
    Vector3 spacing{};
    Unit unit = Unit::None;
    for (std::size_t axis = 0; axis + 1 < shape.axes.size(); ++axis) {
        const char letter = shape.axes[shape.axes.size() - 2 - axis];
        const double scale = std::abs(dimensions.child(axis)["Scale"].number);
        const std::string& name = dimensions.child(axis)["Units"].text;
        if (letter == 't') {
            stored.info.acquisition.timeStep = secondsOf(scale, name);
            continue;
        }
        Geometry along{.spacing = {scale, 1, 1}};
        std::vector<std::string> unknown;
        setUnit(along, name == "A" ? "angstrom" : name, unknown);
        unit = axis == 0 ? along.unit : unit;
        spacing[axis] = along.unit == Unit::None ? 0 : along.inUnit(unit).spacing[0];
        if (!unknown.empty()) {
            stored.warnings.push_back(std::string("its ") + letter + " axis is in " + excerpt(name) +
                                      ", which is no length");
        }
    }
    setSpacing(stored, spacing, unit);
}

StoredImage readDigitalMicrograph(const ReadJob& job) {
    const DmTags tags(job.bytes);
    std::set<std::int64_t> thumbnails;
    for (const TagTree& thumbnail : tags.root["Thumbnails"].children) {
        thumbnails.insert(thumbnail["ImageIndex"].count());
    }
    std::vector<Scene> scenes;
    std::vector<const TagTree*> images;
    std::int64_t index = 0;
    for (const TagTree& image : tags.root["ImageList"].children) {
        if (const TagTree& data = image["ImageData"]; !thumbnails.contains(index++)) {
            scenes.push_back(
                {image["Name"].text, describeShape(dmShape(data).info(Encoding{dmScalar(data)}.voxelType()))});
            images.push_back(&data);
        }
    }
    const TagTree& data = *images[chosenScene(scenes, job.options.part)];
    const ArrayShape shape = dmShape(data);
    const Encoding encoding{dmScalar(data), tags.bigEndian};
    requireSound(data["Data"].child(0).count() == byteCountOf(shape.info(VoxelType::UInt8)) * encoding.bytes());
    StoredImage stored = storedArray(job.bytes, data["Data"].count(), shape, encoding);
    if (isDmColour(data)) {
        stored.info.channels = 3;
        stored.info.colours = ColourModel::Rgb;
        stored.read = [read = stored.read](Frame frame, const Region& region, const Progress& progress) {
            return read({2 - frame.channel, frame.time}, region, progress);
        };
    }
    takeDmCalibration(data["Calibrations"]["Dimension"], shape, stored);
    return stored;
}

}  // namespace

Format digitalMicrographFormat() {
    return {.name = "DigitalMicrograph", .extensions = {".dm4", ".dm3"}, .read = readDigitalMicrograph};
}

}  // namespace voxlens
