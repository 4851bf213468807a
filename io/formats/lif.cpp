// Leica LIF: an XML tree of images, then a block of plain voxels for each.

#include <pugixml.hpp>

#include <cmath>
#include <map>

#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/formats/scene_choice.h"
#include "io/storage/array_reader.h"
#include "io/storage/calibration.h"
#include "io/storage/recoding.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

constexpr int lifBlockMark = 0x70;
constexpr int lifFieldMark = 0x2a;

enum LifDimension { LifX = 1, LifZ = 3, LifTime = 4, LifEmission = 5, LifExcitation = 9 };

std::int64_t lifCount(const pugi::xml_node& node, const char* name) {
    const std::int64_t count = integerOf(name, node.attribute(name).as_string("0"));
    requireSound(count >= 0);
    return count;
}

Channel lifChannel(const pugi::xml_node& channel) {
    static const std::map<std::string, std::uint32_t> colours{
        {"red", 0xff0000},    {"green", 0xff00},     {"blue", 0xff},    {"cyan", 0xffff},
        {"yellow", 0xffff00}, {"magenta", 0xff00ff}, {"gray", 0xffffff}};
    const auto colour = colours.find(lowerCase(channel.attribute("LUTName").value()));
    const pugi::xml_node dye = channel.find_child(
        [](const pugi::xml_node& property) { return std::string_view(property.child_value("Key")) == "DyeName"; });
    return {dye.child_value("Value"), colour == colours.end() ? std::nullopt : std::optional(colour->second)};
}

/// One image of the tree, as offsets within its block.
struct LifImage {
    explicit LifImage(const pugi::xml_node& element)
        : block(element.child("Memory").attribute("MemoryBlockID").value()) {
        const pugi::xml_node description = element.first_element_by_path("Data/Image/ImageDescription");
        takeChannels(description.child("Channels"));
        for (const pugi::xml_node& dimension : description.child("Dimensions").children("DimensionDescription")) {
            takeDimension(dimension);
        }
        info.channels = static_cast<int>(channels.size());
        info.type = channels.front().second.voxelType();
        for (const auto& channel : channels) {
            info.type = std::max(info.type, channel.second.voxelType());
        }
    }

    void takeChannels(const pugi::xml_node& list) {
        std::vector<pugi::xml_node> nodes(list.children("ChannelDescription").begin(),
                                          list.children("ChannelDescription").end());
        requireSound(!nodes.empty() && nodes.size() <= 1024);
        const auto tag = [](const pugi::xml_node& node) { return node.attribute("ChannelTag").as_int(); };
        const bool rgb = nodes.size() == 3 && std::ranges::is_permutation(nodes, std::array{1, 2, 3}, {}, tag);
        std::ranges::stable_sort(nodes, {},
                                 [&](const auto& node) { return rgb ? tag(node) : lifCount(node, "BytesInc"); });
        info.colours = pictureColours(rgb ? 3 : 1);
        for (const pugi::xml_node& node : nodes) {
            const auto bytes = std::bit_ceil(static_cast<std::uint64_t>(lifCount(node, "Resolution") + 7) / 8);
            const auto scalar = scalarOfKind(lifCount(node, "DataType") == 1 ? 'f' : 'u', static_cast<int>(bytes % 16));
            requireSound(scalar && *scalar != Scalar::UInt64);
            channels.emplace_back(lifCount(node, "BytesInc"), Encoding{scalar.value_or(Scalar::UInt8)});
            info.acquisition.channels.push_back(lifChannel(node));
        }
    }

    /// Wavelengths are channels. Tiles, and any other dimension, are scenes.
    void takeDimension(const pugi::xml_node& dimension) {
        const std::int64_t id = lifCount(dimension, "DimID");
        const std::int64_t count = lifCount(dimension, "NumberOfElements");
        const std::int64_t stride = lifCount(dimension, "BytesInc");
        requireSound(count >= 1 && count <= imageSideLimit &&
                     (count == 1 || (stride > 0 && stride < (1LL << 50) / count)));
        const std::string unit = dimension.attribute("Unit").value();
        const double length = std::abs(parseNumber(dimension.attribute("Length").value()).value_or(0));
        const double step = count > 1 ? length / static_cast<double>(count - 1) : 0;
        if (id >= LifX && id <= LifZ) {
            info.size[id - LifX] = count;
            strides.space[id - LifX] = stride;
            const Unit own = unitNamed(unit).value_or(Unit::None);
            metres[id - LifX] = own == Unit::None ? 0 : step * unitRatio(own, Unit::Metre);
        } else if (id == LifTime) {
            info.times = static_cast<int>(count);
            strides.time = stride;
            info.acquisition.timeStep = secondsOf(step, unit);
        } else if (count > 1 && (id == LifEmission || id == LifExcitation)) {
            requireSound(count * std::ssize(channels) <= imageFrameLimit);
            for (std::size_t index = 0, each = channels.size(); index < (count - 1) * each; ++index) {
                channels.emplace_back(channels[index].first + stride, channels[index].second);
            }
            info.acquisition.channels.clear();
            info.colours = ColourModel::Channels;
        } else {
            requireSound(count * std::ssize(scenes) <= sceneLimit);
            for (std::size_t index = 0, each = scenes.size(); index < (count - 1) * each; ++index) {
                scenes.push_back(scenes[index] + stride);
            }
        }
    }

    std::string block;
    ImageInfo info;
    Strides strides;
    Vector3 metres{};
    std::vector<std::pair<std::int64_t, Encoding>> channels;
    std::vector<std::int64_t> scenes{0};
};

struct LifListing {
    std::vector<Scene> scenes;
    std::vector<std::pair<pugi::xml_node, std::int64_t>> places;  ///< The element and the offset of each.

    void add(const pugi::xml_node& element, const std::string& name, int depth) {
        requireSound(depth < 100 && std::ssize(scenes) <= sceneLimit);
        if (!element.first_element_by_path("Data/Image/ImageDescription/Channels/ChannelDescription").empty()) {
            const LifImage image(element);
            for (std::size_t index = 0; index < image.scenes.size(); ++index) {
                scenes.push_back({name + (image.scenes.size() > 1 ? " #" + std::to_string(index + 1) : ""),
                                  describeShape(image.info)});
                places.emplace_back(element, image.scenes[index]);
            }
        }
        for (const pugi::xml_node& child : element.child("Children").children("Element")) {
            add(child, (name.empty() ? "" : name.substr(0, 200) + "/") + child.attribute("Name").value(), depth + 1);
        }
    }
};

/// `file` stands behind the XML.
Record lifBlock(Record file, bool wideSizes, const std::string& id) {
    while (true) {
        requireSound(file.next<std::int32_t>() == lifBlockMark);
        file.skip(5);
        const std::int64_t size = wideSizes ? file.nextCount<std::int64_t>() : file.nextCount<std::uint32_t>();
        requireSound(file.next<std::uint8_t>() == lifFieldMark);
        const std::string name = textOfUtf16(file.nextBytes(2 * file.nextCount<std::uint32_t>()));
        if (const std::int64_t start = file.skip(size); name == id) {
            return file.part(start, size);
        }
    }
}

StoredImage storedLifImage(const BytesPtr& bytes, const Record& block, const LifImage& image, std::int64_t scene) {
    ArrayShape::of(image.info, "tczyx").info(image.info.type);
    const Index3& size = image.info.size;
    const std::int64_t last =
        image.strides.offsetOf({0, image.info.times - 1}, {size[0] - 1, size[1] - 1, size[2] - 1});
    std::int64_t needed = 0;
    for (const auto& [offset, encoding] : image.channels) {
        needed = std::max(needed, scene + offset + last + encoding.bytes());
    }
    if (block.size() < std::max(needed, byteCountOf(image.info) / bytesOf(image.info.type))) {
        throw Error("the file holds fewer voxels than this image's " + describeShape(image.info) +
                    "; if the acquisition was stopped, export it from LAS X");
    }
    StoredImage stored{image.info, {}};
    stored.read = [bytes, image, start = block.start() + scene](Frame frame, const Region& region,
                                                                const Progress& progress) {
        const auto& [offset, encoding] = image.channels.at(frame.channel);
        const Volume voxels = readStrided(bytes, start + offset + image.strides.offsetOf(frame, region.start),
                                          image.strides.space, encoding, region.size, progress);
        return widened(voxels, image.info.type);
    };
    setSpacingInMetres(stored, image.metres);
    return stored;
}

bool startsAsLif(std::string_view head) {
    using namespace std::string_view_literals;
    return head.size() > 21 && head.starts_with("p\0\0\0"sv) && head.substr(13, 8) == "<\0L\0M\0S\0"sv;
}

StoredImage readLif(const ReadJob& job) {
    Record file(job.bytes);
    requireSound(file.next<std::int32_t>() == lifBlockMark);
    file.skip(4);
    requireSound(file.next<std::uint8_t>() == lifFieldMark);
    const std::string xml = file.nextBytes(2 * file.nextCount<std::uint32_t>());
    pugi::xml_document document;
    requireSound(document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf16_le));
    const pugi::xml_node root = document.document_element();
    LifListing listing;
    listing.add(root.child("Element"), "", 0);
    const auto [element, scene] = listing.places[chosenScene(listing.scenes, job.options.part)];
    const LifImage image(element);
    return storedLifImage(job.bytes, lifBlock(file, root.attribute("Version").as_int() >= 2, image.block), image,
                          scene);
}

}  // namespace

Format lifFormat() {
    return {.name = "Leica LIF", .extensions = {".lif"}, .read = readLif, .recognises = startsAsLif};
}

}  // namespace voxlens
