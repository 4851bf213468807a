#include <pugixml.hpp>

#include <sstream>

#include "compute/image/text.h"
#include "io/formats/tiff/tiff_dialects.h"

namespace voxlens {

std::string omeDescription(const ImageInfo& info, int samples, const std::string& note) {
    using Attributes = std::initializer_list<std::pair<std::string, std::string>>;
    const auto set = [](pugi::xml_node node, Attributes attributes) {
        for (const auto& [name, value] : attributes) {
            node.append_attribute(name.c_str()) = value.c_str();
        }
        return node;
    };
    constexpr std::array typeNames{"uint8", "int8", "uint16", "int16", "uint32", "int32", "float", "double"};
    constexpr std::array unitNames{"pixel", "m", "mm", "µm", "nm", "Å"};
    pugi::xml_document document;
    set(document.append_child(pugi::node_declaration), {{"version", "1.0"}, {"encoding", "UTF-8"}});
    pugi::xml_node root =
        set(document.append_child("OME"),
            {{"xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06"}, {"Creator", "Voxlens " VOXLENS_VERSION}});
    pugi::xml_node image = set(root.append_child("Image"), {{"ID", "Image:0"}});
    pugi::xml_node pixels =
        set(image.append_child("Pixels"), {{"ID", "Pixels:0"},
                                           {"DimensionOrder", "XYCZT"},
                                           {"Type", typeNames.at(static_cast<std::size_t>(info.type))},
                                           {"BigEndian", "false"},
                                           {"Interleaved", samples > 1 ? "true" : "false"},
                                           {"SizeX", std::to_string(info.size[0])},
                                           {"SizeY", std::to_string(info.size[1])},
                                           {"SizeZ", std::to_string(info.size[2])},
                                           {"SizeC", std::to_string(info.channels)},
                                           {"SizeT", std::to_string(info.times)}});
    for (int channel = 0; channel < info.channels / samples; ++channel) {
        const pugi::xml_node node = set(pixels.append_child("Channel"), {{"ID", "Channel:0:" + std::to_string(channel)},
                                                                         {"SamplesPerPixel", std::to_string(samples)}});
        Channel known = info.acquisition.channel(channel);
        std::ranges::replace_if(
            known.name, [](unsigned char letter) { return letter < ' '; }, ' ');  // XML has no such.
        if (!known.name.empty()) {
            set(node, {{"Name", known.name}});
        }
        if (known.colour) {
            set(node, {{"Color", std::to_string(static_cast<std::int32_t>(*known.colour << 8 | 255))}});
        }
    }
    if (const std::optional<double> step = info.acquisition.timeStep) {
        set(pixels, {{"TimeIncrement", formatNumber(*step)}, {"TimeIncrementUnit", "s"}});
    }
    set(pixels.append_child("TiffData"),
        {{"IFD", "0"}, {"PlaneCount", std::to_string(info.size[2] * info.times * info.channels / samples)}});
    const Geometry& geometry = info.geometry;
    const std::string unit = unitNames.at(static_cast<std::size_t>(geometry.unit));
    const bool placed = geometry.origin != Vector3{};
    const auto plane =
        set(placed ? pixels.append_child("Plane") : pugi::xml_node(), {{"TheZ", "0"}, {"TheC", "0"}, {"TheT", "0"}});
    for (int axis = 0; axis < 3 && geometry != Geometry{}; ++axis) {
        const std::string size = std::string("PhysicalSize") + "XYZ"[axis];
        const std::string position = std::string("Position") + "XYZ"[axis];
        set(pixels, {{size, formatNumber(geometry.spacing[axis])}, {size + "Unit", unit}});
        set(plane, {{position, formatNumber(geometry.origin[axis])}, {position + "Unit", unit}});
    }
    set(image.append_child("AnnotationRef"), {{"ID", "Annotation:0"}});
    set(root.append_child("StructuredAnnotations").append_child("CommentAnnotation"), {{"ID", "Annotation:0"}})
        .append_child("Value")
        .text() = note.c_str();
    std::ostringstream text;
    document.save(text, "", pugi::format_raw);
    return text.str();
}

}  // namespace voxlens
