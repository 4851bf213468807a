#include "io/formats/nd2/nd2_chunks.h"

#include <pugixml.hpp>

#include "compute/image/text.h"
#include "io/formats/scene_choice.h"
#include "io/storage/file_error.h"
#include "io/storage/recoding.h"

namespace voxlens {
namespace {

constexpr std::string_view nd2Magic = "\xDA\xCE\xBE\x0A";
constexpr std::string_view nd2MapMark = "ND2 CHUNK MAP SIGNATURE 0000001!";

/// The kinds of item in version 3's "lite variant".
enum class Nd2Item { Bool = 1, Int32, UInt32, Int64, UInt64, Double, Pointer, Text, Bytes, Level = 11, Deflated = 76 };

void takeNd2Items(Record items, std::int64_t count, int depth, TagAllowance& allowance, TagTree& parent);

void takeNd2Value(Nd2Item kind, Record& items, TagTree& item) {
    using enum Nd2Item;
    if (kind == Text) {
        const std::int64_t start = items.position();
        while (items.next<std::uint16_t>() != 0) {
        }
        item.text = textOfUtf16(items.bytesAt(start, items.position() - start));
    } else if (kind == Bytes) {
        item.text = items.nextBytes(items.nextCount<std::uint64_t>());
    } else {
        requireSound(kind >= Bool && kind <= Pointer);
        item.number = kind == Bool     ? items.next<std::uint8_t>()
                      : kind == Int32  ? static_cast<double>(items.next<std::int32_t>())
                      : kind == UInt32 ? static_cast<double>(items.next<std::uint32_t>())
                      : kind == Double ? items.next<double>()
                                       : static_cast<double>(items.next<std::int64_t>());
    }
}

void takeNd2Items(Record items, std::int64_t count, int depth, TagAllowance& allowance, TagTree& parent) {
    for (; count > 0 && items.left() > 0; --count) {
        allowance.takeOne(depth);
        const std::int64_t start = items.position();
        const auto kind = static_cast<Nd2Item>(items.next<std::uint8_t>());
        const std::int64_t nameBytes = 2 * items.nextCount<std::uint8_t>();
        if (kind == Nd2Item::Deflated) {
            requireSound(depth == 0);
            items.skip(10);
            const BytesPtr stream = inflated(bytesInMemory(items.nextBytes(items.left())));
            return takeNd2Items(Record(bytesInMemory(stream->text(0, metadataByteLimit))), count, 1, allowance, parent);
        }
        TagTree& item = parent.children.emplace_back(TagTree{textOfUtf16(items.nextBytes(nameBytes))});
        if (kind == Nd2Item::Level) {
            const std::int64_t inner = items.nextCount<std::uint32_t>();
            const std::int64_t end = start + items.nextCount<std::uint64_t>();
            takeNd2Items(items.nextPart(end - items.position()), inner, depth + 1, allowance, item);
            items.skip(std::min(8 * inner, items.left()));  // A table of their offsets.
        } else {
            takeNd2Value(kind, items, item);
        }
    }
}

/// Version 2 has the same trees as XML.
TagTree nd2TreeOf(const pugi::xml_node& node, int depth, TagAllowance& allowance) {
    allowance.takeOne(depth);
    const std::string value = node.attribute("value").value();
    TagTree tree{node.name(), parseNumber(value).value_or(value == "true" ? 1 : 0), value};
    for (const pugi::xml_node& child : node.children()) {
        tree.children.push_back(nd2TreeOf(child, depth + 1, allowance));
    }
    return tree;
}

}  // namespace

Nd2Chunks::Nd2Chunks(BytesPtr bytes) : bytes_(std::move(bytes)) {
    const Record file(bytes_);
    if (file.bytesAt(4, 4) == "jP  ") {
        throw Error("ND2 files of the old JPEG 2000 kind cannot be read; " + conversionAdvice(".nd2"));
    }
    requireSound(startsAsNd2(file.bytesAt(0, 4)));
    if (file.bytesAt(file.size() - 40, 32) != nd2MapMark) {
        throw Error("the ND2 file is cut short or was not finished; copy it again, or repair it in NIS-Elements");
    }
    Record map = chunkAt(file.countAt<std::int64_t>(file.size() - 8));
    for (std::string name; name != nd2MapMark && map.left() > 0;) {
        for (name.clear(); !name.ends_with('!');) {
            name += map.next<char>();
        }
        if (name != nd2MapMark) {
            positions_[name] = map.nextCount<std::int64_t>();
            map.skip(8);
        }
    }
}

Record Nd2Chunks::chunkAt(std::int64_t position) const {
    const Record chunk = Record(bytes_).from(position);
    const Record header = chunk.part(0, 16);
    requireSound(header.bytesAt(0, 4) == nd2Magic);
    return chunk.part(16 + header.countAt<std::uint32_t>(4), header.countAt<std::uint64_t>(8));
}

Record Nd2Chunks::data(const std::string& name) const {
    if (!has(name)) {
        throw Error("its chunk " + excerpt(name) + " is missing; copy the file again");
    }
    return chunkAt(positions_.at(name));
}

TagTree Nd2Chunks::metadata(const std::string& stem, const std::string& suffix) const {
    TagAllowance allowance;
    TagTree root;
    if (has(stem + "LV" + suffix)) {
        takeNd2Items(data(stem + "LV" + suffix), 1, 0, allowance, root);
    } else if (has(stem + suffix)) {
        Record chunk = data(stem + suffix);
        const std::string xml = chunk.nextBytes(chunk.size());
        pugi::xml_document document;
        requireSound(document.load_buffer(xml.data(), xml.size()));
        root = nd2TreeOf(document.document_element(), 0, allowance);
    }
    return root.children.size() == 1 ? std::move(root.children.front()) : root;
}

bool startsAsNd2(std::string_view head) {
    return head.starts_with(nd2Magic);
}

}  // namespace voxlens
