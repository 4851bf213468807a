#include "io/formats/zarr/zarr_documents.h"

#include "io/storage/file_error.h"
#include "io/storage/json_text.h"
#include "io/storage/note.h"

namespace voxlens {
namespace {

/// Python writes NaN and Infinity as bare words, which JSON does not allow. Zarr's own way is to quote them.
std::string withNonNumbersQuoted(std::string_view text) {
    constexpr std::array<std::string_view, 3> words{"NaN", "Infinity", "-Infinity"};
    std::string quoted;
    for (bool inString = false; !text.empty();) {
        const auto* word =
            inString ? words.end() : std::ranges::find_if(words, [&](auto w) { return text.starts_with(w); });
        const bool bare = word != words.end();
        const std::string_view next = text.substr(0, bare ? word->size() : text.front() == '\\' ? 2 : 1);
        quoted.append(bare ? "\"" : "").append(next).append(bare ? "\"" : "");
        inString = inString != (next == "\"");
        text.remove_prefix(next.size());
    }
    return quoted;
}

}  // namespace

nlohmann::json zarrDocument(const std::filesystem::path& path) {
    if (!std::filesystem::exists(path)) {
        return nlohmann::json::object();
    }
    return namingFile(path, [&] { return parseJson(withNonNumbersQuoted(bytesOfFile(path)->text(0, noteByteLimit))); });
}

nlohmann::json zarrAttributes(const std::filesystem::path& folder) {
    return zarrDocument(folder / "zarr.json").value("attributes", zarrDocument(folder / ".zattrs"));
}

bool isZarrArray(const std::filesystem::path& folder) {
    return std::filesystem::exists(folder / ".zarray") ||
           zarrDocument(folder / "zarr.json").value("node_type", "") == "array";
}

nlohmann::json multiscalesOf(const nlohmann::json& attributes) {
    return attributes.value("ome", attributes).value("multiscales", nlohmann::json::array());
}

}  // namespace voxlens
