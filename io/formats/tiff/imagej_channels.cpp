// ImageJ keeps a label for each plane and a colour table for each channel in two private tags. The second holds a
// header that lists kinds of entries with their counts, then the entries; the first has the length of each of those
// parts.

#include "io/formats/tiff/tiff_dialects.h"
#include "io/storage/recoding.h"

namespace voxlens {
namespace {

constexpr std::uint32_t imageJMagic = 0x494a494a;   // IJIJ
constexpr std::uint32_t imageJLabels = 0x6c61626c;  // labl
constexpr std::uint32_t imageJTables = 0x6c757473;  // luts

std::uint32_t imageJNumber(std::string_view bytes, bool bigEndian) {
    std::uint32_t value = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        value = value << 8 | static_cast<std::uint8_t>(bytes[bigEndian ? index : bytes.size() - 1 - index]);
    }
    return value;
}

/// The entries of one kind; none if the tags are damaged.
std::vector<std::string_view> imageJEntries(const ImageJExtras& extras, std::uint32_t kind) {
    const bool bigEndian = extras.bytes.starts_with("IJIJ");
    std::vector<std::string_view> parts;
    std::string_view rest = extras.bytes;
    for (const std::uint32_t length : extras.lengths) {
        parts.push_back(rest.substr(0, length));
        rest.remove_prefix(parts.back().size());
    }
    std::size_t first = 1;
    for (std::size_t at = 4; !parts.empty() && at + 8 <= parts[0].size(); at += 8) {
        const std::size_t count = imageJNumber(parts[0].substr(at + 4, 4), bigEndian);
        if (imageJNumber(parts[0].substr(at, 4), bigEndian) == kind && first + count <= parts.size()) {
            return {parts.data() + first, parts.data() + first + count};
        }
        first += count;
    }
    return {};
}

std::string textOfLabel(std::string_view bytes, bool bigEndian) {
    const std::string text = textOfUtf16(bytes, bigEndian);
    return text.substr(0, text.find('\n'));
}

}  // namespace

std::vector<Channel> channelsOfImageJ(const ImageJExtras& extras, int count) {
    std::vector<Channel> channels(count);
    const std::vector<std::string_view> labels = imageJEntries(extras, imageJLabels);
    const std::vector<std::string_view> tables = imageJEntries(extras, imageJTables);
    // Labels name the channels only if they do not also count slices or time points.
    bool named = std::ssize(labels) >= count;
    for (std::size_t plane = count; named && plane < labels.size(); ++plane) {
        named = labels[plane].empty() || labels[plane] == labels[plane % count];
    }
    for (int channel = 0; channel < count; ++channel) {
        channels[channel].name = named ? textOfLabel(labels[channel], extras.bytes.starts_with("IJIJ")) : "";
        if (channel < std::ssize(tables) && tables[channel].size() == 768) {
            const std::string brightest{tables[channel][255], tables[channel][511], tables[channel][767]};
            channels[channel].colour = imageJNumber(brightest, true);
        }
    }
    return channels;
}

ImageJExtras imageJExtrasOf(const ImageInfo& info) {
    const std::vector<Channel>& channels = info.acquisition.channels;
    const bool described = info.channels > 1 && std::ssize(channels) == info.channels;
    const bool named = described && std::ranges::any_of(channels, [](const Channel& c) { return !c.name.empty(); });
    const bool coloured =
        described && std::ranges::all_of(channels, [](const Channel& c) { return c.colour.has_value(); });
    const auto planes = static_cast<std::uint32_t>(info.channels * info.size[2] * info.times);
    ImageJExtras extras;
    const auto add = [&](const auto& entry) {
        extras.lengths.push_back(static_cast<std::uint32_t>(std::span(entry).size_bytes()));
        extras.bytes.append(reinterpret_cast<const char*>(entry.data()), extras.lengths.back());
    };
    std::vector<std::uint32_t> header{imageJMagic};
    if (named) {
        header.insert(header.end(), {imageJLabels, planes});
    }
    if (coloured) {
        header.insert(header.end(), {imageJTables, static_cast<std::uint32_t>(info.channels)});
    }
    if (named || coloured) {
        add(header);
    }
    for (std::uint32_t plane = 0; named && plane < planes; ++plane) {
        add(utf16Of(channels[plane % info.channels].name));
    }
    for (int channel = 0; coloured && channel < info.channels; ++channel) {
        std::vector<std::uint8_t> table(768);
        for (std::uint32_t entry = 0; entry < table.size(); ++entry) {
            table[entry] = (channels[channel].colour.value_or(0) >> (16 - entry / 256 * 8) & 255) * (entry % 256) / 255;
        }
        add(table);
    }
    return extras;
}

}  // namespace voxlens
