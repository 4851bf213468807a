#include <pugixml.hpp>

#include <map>
#include <set>

#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/formats/companion_file.h"
#include "io/formats/header_text.h"
#include "io/formats/scene_choice.h"
#include "io/formats/tiff/tiff_dialects.h"
#include "io/storage/file_error.h"
#include "io/storage/note.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

/// By local name, as some writers put a namespace prefix on every element.
std::vector<pugi::xml_node> omeChildren(const pugi::xml_node& parent, std::string_view name) {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node& child : parent.children()) {
        if (const std::string_view full = child.name(); full.substr(full.find(':') + 1) == name) {
            found.push_back(child);
        }
    }
    return found;
}

pugi::xml_node omeChild(const pugi::xml_node& parent, std::string_view name) {
    const auto found = omeChildren(parent, name);
    return found.empty() ? pugi::xml_node() : found.front();
}

std::int64_t omeInteger(const pugi::xml_node& node, const std::string& name, const char* otherwise) {
    return integerOf(name, node.attribute(name.c_str()).as_string(otherwise));
}

pugi::xml_node chosenOmePixels(const pugi::xml_node& root, const std::string& wanted) {
    const auto images = omeChildren(root, "Image");
    std::vector<Scene> scenes;
    for (const pugi::xml_node& image : images) {
        const auto size = [&](const char* name) {
            return std::string(omeChild(image, "Pixels").attribute(name).value());
        };
        scenes.push_back({image.attribute("Name").value(), size("SizeX") + "x" + size("SizeY") + "x" + size("SizeZ")});
    }
    return omeChild(images[chosenScene(scenes, wanted)], "Pixels");
}

Geometry omeGeometry(const pugi::xml_node& pixels, std::vector<std::string>& warnings) {
    const auto planes = omeChildren(pixels, "Plane");
    const auto first =
        std::ranges::find_if(planes, [](const auto& plane) { return plane.attribute("TheZ").as_int() == 0; });
    Geometry geometry;
    const auto length = [&](const pugi::xml_node& node, const std::string& name,
                            const char* usualUnit) -> std::optional<double> {
        const auto value = parseNumber(node.attribute(name.c_str()).value());
        const std::string unit = node.attribute((name + "Unit").c_str()).as_string(usualUnit);
        if (!value || unit == "reference frame") {
            return std::nullopt;
        }
        Geometry along{.spacing = {*value, 1, 1}};
        setUnit(along, unit, warnings);
        geometry.unit = name == "PhysicalSizeX" ? along.unit : geometry.unit;
        return along.inUnit(geometry.unit).spacing[0];
    };
    for (int axis = 0; axis < 3; ++axis) {
        geometry.spacing[axis] = length(pixels, std::string("PhysicalSize") + "XYZ"[axis], "µm").value_or(1);
        if (first != planes.end()) {
            geometry.origin[axis] =
                length(*first, std::string("Position") + "XYZ"[axis], "reference frame").value_or(0);
        }
    }
    return geometry;
}

/// The stated increment, else the mean step between the time stamps of one plane.
std::optional<double> omeTimeStep(const pugi::xml_node& pixels) {
    if (const auto stated = secondsOf(parseNumber(pixels.attribute("TimeIncrement").value()).value_or(0),
                                      pixels.attribute("TimeIncrementUnit").as_string("s"))) {
        return stated;
    }
    std::map<int, pugi::xml_node> stamps;
    for (const pugi::xml_node& plane : omeChildren(pixels, "Plane")) {
        if (plane.attribute("TheZ").as_int() == 0 && plane.attribute("TheC").as_int() == 0 &&
            !plane.attribute("DeltaT").empty()) {
            stamps[plane.attribute("TheT").as_int()] = plane;
        }
    }
    if (stamps.size() < 2) {
        return std::nullopt;
    }
    const auto at = [](const auto& stamp) { return parseNumber(stamp.second.attribute("DeltaT").value()).value_or(0); };
    return secondsOf(
        (at(*stamps.rbegin()) - at(*stamps.begin())) / (1.0 * stamps.rbegin()->first - stamps.begin()->first),
        stamps.begin()->second.attribute("DeltaTUnit").as_string("s"));
}

std::vector<Channel> omeChannels(const pugi::xml_node& pixels) {
    std::vector<Channel> channels;
    for (const pugi::xml_node& channel : omeChildren(pixels, "Channel")) {
        const pugi::xml_attribute rgba = channel.attribute("Color");
        channels.push_back(
            {channel.attribute("Name").value(),
             rgba.empty() ? std::nullopt : std::optional(static_cast<std::uint32_t>(rgba.as_llong()) >> 8)});
    }
    return channels;
}

struct OmePlane {
    std::string file{};  ///< Empty for the file that was opened.
    std::int64_t page = -1;
};

/// The description of a set of files, which may lie in another file than the one that was opened.
class OmeDocument {
public:
    OmeDocument(const std::filesystem::path& path, const std::string& xml) : ownName_(path.filename().string()) {
        load(xml);
        ownId_ = root().attribute("UUID").value();
        const std::string other = omeChild(root(), "BinaryOnly").attribute("MetadataFile").value();
        if (!other.empty()) {
            const BytesPtr bytes = bytesOfFile(companionOf(path, other));
            if (lowerCase(other).ends_with(".ome") || lowerCase(other).ends_with(".xml")) {
                load(bytes->text(0, metadataByteLimit));
            } else {
                TiffFile file(bytes);
                load(file.tagsOf(file.pages().front()).description);
            }
        }
        std::set<std::string_view> names;
        for (const pugi::xml_node& image : omeChildren(root(), "Image")) {
            for (const pugi::xml_node& entry : omeChildren(omeChild(image, "Pixels"), "TiffData")) {
                names.insert(omeChild(entry, "UUID").attribute("FileName").value());
            }
        }
        alone_ = other.empty() && names.size() <= 1;
    }

    pugi::xml_node root() const { return document_.document_element(); }
    bool spansFiles() const { return !alone_; }

    /// As OmePlane has it. The UUID, unlike the name, still tells the file itself after a rename.
    std::string fileOf(const pugi::xml_node& entry) const {
        const pugi::xml_node id = omeChild(entry, "UUID");
        const std::string name = id.attribute("FileName").value();
        return (ownId_.empty() ? alone_ || name == ownName_ : ownId_ == id.child_value()) ? "" : name;
    }

private:
    void load(const std::string& xml) {
        if (const auto result = document_.load_string(xml.c_str()); !result) {
            throw Error(std::string("its OME metadata is damaged (") + result.description() + "); copy it again");
        }
    }

    pugi::xml_document document_;
    std::string ownName_;
    std::string ownId_;
    bool alone_;
};

std::vector<OmePlane> locateOmePlanes(const OmeDocument& document, const pugi::xml_node& pixels,
                                      const ArrayShape& planes, std::int64_t ownPages) {
    const auto entries = omeChildren(pixels, "TiffData");
    const std::int64_t count = byteCountOf(planes.info(VoxelType::UInt8));
    if (count > std::max<std::int64_t>(std::max<std::int64_t>(std::ssize(entries), 1) * ownPages,
                                       document.spansFiles() ? 1 << 20 : 0) ||
        count > imageSideLimit) {
        throw Error("the file holds " + std::to_string(ownPages) + " of its " + std::to_string(count) +
                    " planes; copy it again");
    }
    std::vector<OmePlane> located(count);
    for (std::int64_t i = 0; i < count && entries.empty(); ++i) {
        located[i].page = i;
    }
    for (const pugi::xml_node& entry : entries) {
        const std::string file = document.fileOf(entry);
        std::int64_t first = 0;
        for (const char axis : planes.axes) {
            const std::int64_t index =
                omeInteger(entry, std::string("First") + static_cast<char>(axis - 'a' + 'A'), "0");
            first = first * planes.length(axis) + std::clamp<std::int64_t>(index, 0, planes.length(axis));
        }
        const std::int64_t page = omeInteger(entry, "IFD", "0");
        const std::int64_t run = omeInteger(entry, "PlaneCount", entry.attribute("IFD").empty() ? "1e9" : "1");
        for (std::int64_t i = 0; i < std::min(run, count - first); ++i) {
            located[first + i] = {file, page + i};
        }
    }
    const auto missing = std::ranges::count_if(located, [&](const OmePlane& plane) {
        return plane.page < 0 || (plane.file.empty() && plane.page >= ownPages);
    });
    if (missing > 0) {
        throw Error(std::to_string(missing) + " of its " + std::to_string(count) +
                    " planes are missing; copy it again");
    }
    return located;
}

/// Keeps the last other file of a set open.
class OmeFileSet {
public:
    OmeFileSet(std::filesystem::path path, std::shared_ptr<TiffFile> own)
        : path_(std::move(path)), own_(std::move(own)) {}

    TiffFile& fileOf(const OmePlane& plane) {
        if (!plane.file.empty() && plane.file != otherName_) {
            const std::filesystem::path path = companionOf(path_, plane.file);
            other_ = namingFile(path, [&] { return std::make_shared<TiffFile>(bytesOfFile(path)); });
            otherName_ = plane.file;
        }
        return plane.file.empty() ? *own_ : *other_;
    }

    const TiffPage& pageOf(const OmePlane& plane) {
        if (plane.page >= std::ssize(fileOf(plane).pages())) {
            throw Error(excerpt(plane.file) + " of its set has too few pages; copy it again");
        }
        return fileOf(plane).pages()[plane.page];
    }

private:
    std::filesystem::path path_;
    std::shared_ptr<TiffFile> own_;
    std::shared_ptr<TiffFile> other_;
    std::string otherName_;
};

}  // namespace

StoredImage readOmeTiff(const ReadJob& job, const std::shared_ptr<TiffFile>& file, const std::string& xml) {
    const OmeDocument document(job.path, xml);
    const pugi::xml_node pixels = chosenOmePixels(document.root(), job.options.part);
    const std::string order = lowerCase(pixels.attribute("DimensionOrder").as_string("XYZCT"));
    if (!order.starts_with("xy") || !std::ranges::is_permutation(order, std::string_view("xyzct"))) {
        throw Error("its DimensionOrder " + excerpt(order) + " is not one of OME's");
    }
    const std::int64_t samples =
        std::max<std::int64_t>(omeInteger(omeChild(pixels, "Channel"), "SamplesPerPixel",
                                          std::to_string(file->pages().front().samples).c_str()),
                               1);
    ArrayShape planes{{order.rbegin(), order.rend() - 2}, {}};
    for (const char axis : planes.axes) {
        const std::int64_t length = omeInteger(pixels, std::string("Size") + static_cast<char>(axis - 'a' + 'A'), "1");
        planes.lengths.push_back(axis == 'c' ? std::max<std::int64_t>(length / samples, 1) : length);
    }
    const std::vector<OmePlane> located = locateOmePlanes(document, pixels, planes, std::ssize(file->pages()));
    const auto files = std::make_shared<OmeFileSet>(job.path, file);
    const TiffPage first = files->pageOf(located.front());
    const auto readPlane = [files, located, first, strides = planes.strides(1)](Frame frame, const Region& region) {
        const std::int64_t index =
            strides.offsetOf({frame.channel / first.samples, frame.time}, {0, 0, region.start[2]});
        if (!files->pageOf(located[index]).matches(first)) {
            throw Error("plane " + std::to_string(index) + " has another size or type than the first");
        }
        return files->fileOf(located[index]).read(files->pageOf(located[index]), frame.channel % first.samples, region);
    };
    StoredImage stored{infoOfTiffPages(first, planes), readByPlanes(first.encoding.voxelType(), readPlane)};
    stored.info.geometry = omeGeometry(pixels, stored.warnings);
    stored.info.acquisition = {omeTimeStep(pixels), first.samples == 1 ? omeChannels(pixels) : std::vector<Channel>()};
    stored.wideIntegers = first.encoding.wideInteger();
    stored.depthUnknown = pixels.attribute("PhysicalSizeZ").empty();
    stored.spansFiles = document.spansFiles() ||
                        std::ranges::any_of(located, [](const OmePlane& plane) { return !plane.file.empty(); });
    for (const auto& comment : omeChildren(omeChild(document.root(), "StructuredAnnotations"), "CommentAnnotation")) {
        if (const std::string text = omeChild(comment, "Value").child_value(); isNote(text)) {
            stored.note = text;
        }
    }
    return stored;
}

}  // namespace voxlens
