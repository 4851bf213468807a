#include "io/formats/czi/czi_metadata.h"

#include <pugixml.hpp>

#include "compute/image/text.h"
#include "io/formats/czi/czi_blocks.h"
#include "io/formats/header_text.h"

namespace voxlens {
namespace {

double cziNumber(const pugi::xml_node& node, const char* path) {
    return parseNumber(trimmed(node.first_element_by_path(path).child_value())).value_or(0);
}

/// #AARRGGBB or #RRGGBB.
std::optional<std::uint32_t> cziColour(const pugi::xml_node& channel) {
    const std::string_view text = trimmed(channel.child_value("Color"));
    return parseColour(text.substr(text.size() == 9 ? 3 : 0));
}

std::vector<Channel> cziChannels(const pugi::xml_node& acquired, const pugi::xml_node& shown) {
    std::vector<Channel> channels;
    for (pugi::xml_node own = acquired.child("Channel"), display = shown.child("Channel");
         !own.empty() || !display.empty();
         own = own.next_sibling("Channel"), display = display.next_sibling("Channel")) {
        channels.push_back({own.attribute("Name").as_string(display.attribute("Name").value()),
                            cziColour(display) ? cziColour(display) : cziColour(own)});
    }
    return channels;
}

void takeCziXml(const std::string& xml, CziMetadata& found) {
    pugi::xml_document document;
    requireSound(document.load_buffer(xml.data(), xml.size()));
    const pugi::xml_node root = document.first_element_by_path("ImageDocument/Metadata");
    for (int axis = 0; axis < 3; ++axis) {
        const std::string id(1, "XYZ"[axis]);
        found.metres[axis] = cziNumber(
            root.first_element_by_path("Scaling/Items").find_child_by_attribute("Distance", "Id", id.c_str()), "Value");
    }
    const pugi::xml_node dimensions = root.first_element_by_path("Information/Image/Dimensions");
    found.channels = cziChannels(dimensions.child("Channels"), root.first_element_by_path("DisplaySetting/Channels"));
    for (const pugi::xml_node& scene : dimensions.first_element_by_path("S/Scenes").children("Scene")) {
        found.sceneNames[scene.attribute("Index").as_int()] = scene.attribute("Name").value();
    }
    found.interval = cziNumber(dimensions, "T/Positions/Interval/Increment");
    for (const auto word : wordsOf(dimensions.first_element_by_path("T/Positions/List/Offsets").child_value())) {
        found.stamps.push_back(parseNumber(word).value_or(0));
    }
}

std::vector<double> cziTimeStamps(const Record& file, std::int64_t position) {
    const Record directory = cziSegment(file, position, "ZISRAWATTDIR");
    std::vector<double> stamps;
    for (std::int64_t index = 0; index < directory.countAt<std::int32_t>(0) && stamps.empty(); ++index) {
        const Record entry = directory.part(256 + 128 * index, 128);
        if (entry.textAt(48, 80) == "TimeStamps") {
            Record list = cziSegment(file, entry.countAt<std::int64_t>(12), "ZISRAWATTACH").from(260);
            for (std::int64_t left = std::min(list.nextCount<std::int32_t>(), std::int64_t{1} << 20); left > 0;
                 --left) {
                stamps.push_back(list.next<double>());
            }
        }
    }
    return stamps;
}

}  // namespace

CziMetadata cziMetadata(const Record& file, const Record& header) {
    CziMetadata found;
    if (const std::int64_t position = header.countAt<std::int64_t>(60); position != 0) {
        const Record segment = cziSegment(file, position, "ZISRAWMETADATA");
        takeCziXml(segment.textAt(256, segment.countAt<std::int32_t>(0)), found);
    }
    if (const std::int64_t position = header.countAt<std::int64_t>(72); position != 0 && found.stamps.empty()) {
        found.stamps = cziTimeStamps(file, position);
    }
    return found;
}

}  // namespace voxlens
