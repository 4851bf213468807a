#include "io/formats/companion_file.h"

#include "compute/image/text.h"
#include "io/storage/file_error.h"
#include "io/storage/staging_folder.h"

namespace voxlens {

std::optional<std::filesystem::path> findCompanion(const std::filesystem::path& header, const std::string& name) {
    // A header that was moved with its data may still hold the path from the machine that wrote it.
    const std::string bareName = name.substr(name.find_last_of("/\\") + 1);
    std::error_code ignored;
    for (const std::string& candidate : {name, bareName}) {
        if (std::filesystem::is_regular_file(header.parent_path() / candidate, ignored)) {
            return header.parent_path() / candidate;
        }
    }
    // That machine may also have ignored letter case.
    std::vector<std::filesystem::path> alike;
    for (const auto& entry : std::filesystem::directory_iterator(folderOf(header), ignored)) {
        if (lowerCase(entry.path().filename().string()) == lowerCase(bareName)) {
            alike.push_back(header.parent_path() / entry.path().filename());
        }
    }
    return alike.size() == 1 ? std::optional(alike.front()) : std::nullopt;
}

std::filesystem::path companionOf(const std::filesystem::path& header, const std::string& name) {
    if (const auto found = findCompanion(header, name)) {
        return *found;
    }
    throw Error("its data file " + excerpt(name) + " is missing; keep the two files together");
}

StoredImage storedInCompanion(const std::filesystem::path& header, const std::filesystem::path& data,
                              const std::function<StoredImage(const BytesPtr&)>& open) {
    const std::filesystem::path both = header.string() + " (voxels in " + data.filename().string() + ")";
    StoredImage stored = namingFile(both, [&] { return open(bytesOfFile(data)); });
    stored.read = [both, read = std::move(stored.read)](Frame frame, const Region& region, const Progress& progress) {
        return namingFile(both, [&] { return read(frame, region, progress); });
    };
    return stored;
}

std::filesystem::path detachedDataOf(const std::filesystem::path& header) {
    const std::string name = header.filename().string();
    if (name.find_first_of("%\r\n") != std::string::npos || name.starts_with("LIST") || trimmed(name) != name) {
        throw Error("the header cannot quote this name; avoid %, line breaks, and a blank or LIST at its start");
    }
    return std::filesystem::path(header).replace_extension(".raw");
}

}  // namespace voxlens
