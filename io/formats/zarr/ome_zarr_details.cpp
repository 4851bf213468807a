#include "io/formats/zarr/ome_zarr_details.h"

#include "compute/image/content.h"
#include "compute/image/duration.h"
#include "compute/image/text.h"

namespace voxlens {
namespace {

/// Null where the writer has left it out, as writers do with all of these.
nlohmann::json memberOf(const nlohmann::json& object, const char* name) {
    return object.is_object() ? object.value(name, nlohmann::json()) : nlohmann::json();
}

std::string textIn(const nlohmann::json& object, const char* name) {
    const nlohmann::json member = memberOf(object, name);
    return member.is_string() ? member.get<std::string>() : "";
}

std::optional<double> zarrTimeStep(const nlohmann::json& multiscale, std::size_t axis) {
    const nlohmann::json axes = memberOf(multiscale, "axes");
    if (!axes.is_array() || axis >= axes.size()) {
        return std::nullopt;
    }
    double step = 1;
    for (const nlohmann::json* holder : {&multiscale.at("datasets").at(0), &multiscale}) {
        for (const nlohmann::json& transform : memberOf(*holder, "coordinateTransformations")) {
            step *= transform.contains("scale") ? transform["scale"].at(axis).get<double>() : 1;
        }
    }
    return secondsOf(step, textIn(axes[axis], "unit"));
}

}  // namespace

void takeZarrDetails(const nlohmann::json& attributes, const std::string& axes, ImageInfo& info) {
    const nlohmann::json ome = attributes.value("ome", attributes);
    info.acquisition.timeStep = zarrTimeStep(ome.at("multiscales").at(0), axes.find('t'));
    for (const nlohmann::json& channel : memberOf(memberOf(ome, "omero"), "channels")) {
        info.acquisition.channels.push_back({textIn(channel, "label"), parseColour(textIn(channel, "color"))});
    }
    if (ome.contains("image-label")) {
        LabelNames names;
        for (const nlohmann::json& label : memberOf(ome["image-label"], "properties")) {
            if (memberOf(label, "label-value").is_number_integer() && !textIn(label, "name").empty()) {
                names[label["label-value"].get<std::int64_t>()] = textIn(label, "name");
            }
        }
        declareContent(info, Content::Labels);
        nameLabels(info, std::move(names));
    }
}

void addZarrDetails(const ImageInfo& info, nlohmann::json& attributes) {
    for (int index = 0; index < info.channels && info.acquisition.describesChannels(); ++index) {
        const Channel channel = info.acquisition.channel(index);
        const double low = isFloat(info.type) ? 0 : lowestOf(info.type);
        const double high = isFloat(info.type) ? 1 : highestOf(info.type);
        attributes["omero"]["channels"].push_back(
            {{"label", channel.name},
             {"color", formatColour(channel.colour.value_or(0xffffff))},
             {"active", true},
             {"window", {{"min", low}, {"max", high}, {"start", low}, {"end", high}}}});
    }
    if (info.content == Content::Labels) {
        attributes["image-label"] = {{"version", "0.4"}};
        for (const auto& [label, name] : labelNamesOf(info)) {
            attributes["image-label"]["properties"].push_back({{"label-value", label}, {"name", name}});
        }
    }
}

}  // namespace voxlens
