#include <openssl/evp.h>
#include <pugixml.hpp>

#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/formats/part_choice.h"
#include "io/storage/array_reader.h"
#include "io/storage/file_error.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

/// Decodes up to the next tag. VTK encodes a header and its data apart, so padding may come midway.
std::string decodeVtkBase64(std::string_view text) {
    constexpr int pieceDigits = 4096;  // OpenSSL takes whole groups of four, and counts them in an int.
    std::string bytes;
    for (const std::string_view part : wordsOf(text.substr(0, text.find('<')), "=")) {
        std::string digits(part);
        std::erase_if(digits, [](unsigned char c) { return c <= ' '; });
        const std::size_t end = bytes.size() + digits.size() * 3 / 4;
        digits.append(pieceDigits - digits.size() % pieceDigits, 'A');
        for (std::size_t at = 0; at < digits.size(); at += pieceDigits) {
            std::array<unsigned char, std::size_t{pieceDigits} / 4 * 3> piece{};
            requireSound(EVP_DecodeBlock(piece.data(), reinterpret_cast<unsigned char*>(&digits[at]), pieceDigits) ==
                         std::ssize(piece));
            bytes.append(piece.begin(), piece.end());
        }
        bytes.resize(end);
    }
    return bytes;
}

/// The array at `offset`: its length and its bytes, or a table of compressed blocks and those.
StoredImage vtkXmlBinaryArray(const pugi::xml_node& root, const BytesPtr& bytes, std::int64_t offset,
                              const ArrayShape& shape, Scalar scalar) {
    const Encoding encoding{scalar, std::string_view(root.attribute("byte_order").value()) == "BigEndian"};
    const std::int64_t width = std::string_view(root.attribute("header_type").value()) == "UInt64" ? 8 : 4;
    const std::string_view compressor = root.attribute("compressor").value();
    if (compressor.empty()) {
        return storedArray(bytes, offset + width, shape, encoding);
    }
    if (compressor != "vtkZLibDataCompressor") {
        throw Error("data from " + excerpt(compressor) + " cannot be read; save it with ZLib or uncompressed");
    }
    const auto word = [&](std::int64_t index) {
        std::uint64_t value = 0;
        bytes->read(offset + index * width, &value, width);
        value = encoding.bigEndian ? __builtin_bswap64(value) >> (64 - 8 * width) : value;
        return static_cast<std::int64_t>(std::min<std::uint64_t>(value, bytes->size() * deflateRatioLimit));
    };
    const std::int64_t blocks = word(0);
    std::string voxels;
    std::int64_t at = offset + (3 + blocks) * width;
    for (std::int64_t block = 0; block < blocks; ++block) {
        const std::string packed = bytes->text(at, word(3 + block));
        const std::string piece = inflated(bytesInMemory(packed))->text(0, word(1) + 1);
        if (std::ssize(piece) != (block == blocks - 1 && word(2) != 0 ? word(2) : word(1))) {
            throw Error("the compressed data ends early; copy the file again");
        }
        voxels += piece;
        at += std::ssize(packed);
    }
    return storedArray(bytesInMemory(std::move(voxels)), 0, shape, encoding);
}

pugi::xml_node chosenVtkArray(const pugi::xml_node& piece, const std::string& wanted) {
    std::vector<PartNeeded::Part> parts;
    pugi::xml_node last;
    for (const pugi::xml_node& data : {piece.child("PointData"), piece.child("CellData")}) {
        for (const pugi::xml_node& array : data.children("DataArray")) {
            const std::string name = array.attribute("Name").value();
            if (name == (wanted.empty() ? data.attribute("Scalars").value() : wanted)) {
                return array;
            }
            parts.push_back({name, array.attribute("type").value()});
            last = array;
        }
    }
    if (parts.empty()) {
        throw Error("it holds no image data");
    }
    if (parts.size() > 1 || !wanted.empty()) {
        throw choiceAmong(parts, PartNeeded::Kind::Dataset, wanted);
    }
    return last;
}

std::vector<double> vtkXmlNumbers(const pugi::xml_node& node, const char* name, const char* otherwise) {
    std::vector<double> numbers = numbersOf(name, node.attribute(name).as_string(otherwise));
    if (numbers.size() != wordsOf(otherwise).size()) {
        throw Error(std::string("the header's ") + name + " has the wrong count of numbers");
    }
    return numbers;
}

StoredImage readVtkXml(const ReadJob& job) {
    // Appended data is not XML, so the document is cut before it and closed.
    std::string xml;
    std::size_t appended = std::string::npos;
    while (appended == std::string::npos && std::ssize(xml) < job.bytes->size()) {
        xml.resize(std::min(std::max<std::int64_t>(4 * std::ssize(xml), 1 << 16), job.bytes->size()));
        job.bytes->read(0, xml.data(), std::ssize(xml));
        appended = xml.find('_', xml.find("<AppendedData"));
    }
    if (appended != std::string::npos) {
        xml.replace(appended, std::string::npos, "</AppendedData></VTKFile>");
    }
    pugi::xml_document document;
    if (const auto result = document.load_buffer_inplace(xml.data(), xml.size()); !result) {
        throw Error(std::string("its XML is cut short or damaged (") + result.description() + "); copy it again");
    }
    const pugi::xml_node root = document.child("VTKFile");
    const pugi::xml_node image = root.child("ImageData");
    const pugi::xml_node piece = image.child("Piece");
    if (!piece.next_sibling("Piece").empty()) {
        throw Error("an image in several pieces cannot be read; save it as one piece");
    }
    const pugi::xml_node array = chosenVtkArray(piece, job.options.part);
    auto extent = integersOf("Extent", piece.attribute("Extent").value());
    extent.resize(6);
    Geometry geometry;
    std::ranges::copy(vtkXmlNumbers(image, "Spacing", "1 1 1"), geometry.spacing.begin());
    std::ranges::copy(vtkXmlNumbers(image, "Origin", "0 0 0"), geometry.origin.begin());
    std::ranges::copy(vtkXmlNumbers(image, "Direction", "1 0 0 0 1 0 0 0 1"), geometry.direction.begin());
    ArrayShape shape{"zyxc",
                     {0, 0, 0, integerOf("NumberOfComponents", array.attribute("NumberOfComponents").as_string("1"))}};
    Vector3 firstVoxel{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t points = extent[2 * axis + 1] - extent[2 * axis] + 1;
        const bool cells = array.parent() == piece.child("CellData") && points > 1;
        shape.lengths[2 - axis] = cells ? points - 1 : points;
        firstVoxel[axis] = static_cast<double>(extent[2 * axis]) + (cells ? 0.5 : 0);
    }
    geometry.origin = geometry.positionOf(firstVoxel);

    const Scalar scalar = scalarNamed(array.attribute("type").value());
    const std::string_view format = array.attribute("format").value();
    const std::int64_t offset = integerOf("offset", array.attribute("offset").as_string("0"));
    const std::int64_t start = static_cast<std::int64_t>(appended + 1) + offset;
    StoredImage stored;
    if (format == "ascii") {
        stored = storedTextArray(array.child_value(), shape, scalar);
    } else if (format == "binary") {
        stored = vtkXmlBinaryArray(root, bytesInMemory(decodeVtkBase64(array.child_value())), 0, shape, scalar);
    } else if (appended == std::string::npos || offset < 0) {
        throw Error("its appended data is missing; copy the file again");
    } else if (std::string_view(root.child("AppendedData").attribute("encoding").value()) == "raw") {
        stored = vtkXmlBinaryArray(root, job.bytes, start, shape, scalar);
    } else {
        stored = vtkXmlBinaryArray(root, bytesInMemory(decodeVtkBase64(job.bytes->text(start, job.bytes->size()))), 0,
                                   shape, scalar);
    }
    stored.info.geometry = geometry;
    return stored;
}

}  // namespace

Format vtkXmlFormat() {
    return {.name = "VTK image", .extensions = {".vti"}, .read = readVtkXml};
}

}  // namespace voxlens
