#include "io/formats/format_table.h"
#include "io/formats/header_text.h"
#include "io/storage/array_reader.h"

namespace voxlens {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

/// What follows `key` in the header's Python dictionary, up to one of `enders`.
std::string_view npyField(std::string_view header, const std::string& key, std::string_view enders) {
    const std::size_t colon = header.find(':', header.find(key));
    const std::size_t from = header.find_first_not_of(": '\"(", colon);
    if (from == std::string_view::npos) {
        throw Error("the header has no '" + key + "'; the file is cut short or corrupt");
    }
    return header.substr(from, header.find_first_of(enders, from) - from);
}

StoredImage readNpy(const ReadJob& job) {
    const std::string start = job.bytes->text(0, 8);
    if (start.size() < 8 || !start.starts_with(npyMagic)) {
        throw Error("this is not a NumPy array; write it with numpy.save");
    }
    const std::int64_t lengthBytes = start[6] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    job.bytes->read(8, &length, lengthBytes);
    const std::string header = job.bytes->text(8 + lengthBytes, std::min(length, 1U << 16));

    const Encoding encoding = encodingOfNumpy(npyField(header, "descr", "'\""));
    ArrayShape shape =
        ArrayShape::unnamed(integersOf("shape", npyField(header, "shape", ")"), ", L"), job.options.axes);
    if (npyField(header, "fortran_order", ",} ") == "True") {
        std::ranges::reverse(shape.axes);
        std::ranges::reverse(shape.lengths);
    }
    return storedArray(job.bytes, 8 + lengthBytes + length, shape, encoding);
}

void writeNpy(const WriteJob& job) {
    const ArrayShape shape = ArrayShape::of(job.image.info(), plainAxesOf(job.image.info()));
    std::string fields = "{'descr': '" + numpyDescriptionOf(job.image.info().type) +
                         "', 'fortran_order': False, 'shape': (" +
                         formatNumbers(std::vector<double>(shape.lengths.begin(), shape.lengths.end()), ", ") + "), }";
    fields.append(63 - (fields.size() + 10) % 64, ' ').push_back('\n');  // The data starts at a multiple of 64.
    const std::string versionAndLength{1, 0, static_cast<char>(fields.size()), 0};
    writeArrayFile(job, job.path, std::string(npyMagic) + versionAndLength + fields, shape.axes);
}

}  // namespace

Format npyFormat() {
    return {.name = "NumPy",
            .extensions = {".npy"},
            .read = readNpy,
            .write = writeNpy,
            .recognises = [](std::string_view head) { return head.starts_with(npyMagic); },
            .keeps = Keeps::Nothing,
            .embedsNote = false,
            .namesAxes = true};
}

}  // namespace voxlens
