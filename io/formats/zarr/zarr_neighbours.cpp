#include "io/formats/zarr/zarr_neighbours.h"

#include <set>

#include "io/formats/zarr/zarr_documents.h"
#include "io/storage/file_error.h"

namespace voxlens {

ZarrNeighbours::ZarrNeighbours(std::filesystem::path group, std::size_t levels) : group_(std::move(group)) {
    if (!std::filesystem::is_directory(group_) || isZarrArray(group_)) {
        return;
    }
    std::set<std::filesystem::path> replaced{".zattrs", ".zgroup", ".zmetadata", "zarr.json"};
    if (const nlohmann::json images = multiscalesOf(zarrAttributes(group_)); !images.empty()) {
        for (const nlohmann::json& level : images.at(0).value("datasets", nlohmann::json::array())) {
            replaced.insert(level.value("path", ""));
        }
    }
    for (const auto& entry : std::filesystem::directory_iterator(group_)) {
        if (!replaced.contains(entry.path().filename())) {
            names_.push_back(entry.path().filename().string());
        }
    }
    std::ranges::sort(names_);
    for (std::size_t level = 0; level < levels; ++level) {
        if (std::ranges::count(names_, std::to_string(level)) > 0) {
            throw Error("the export would replace the group's dataset " + excerpt(std::to_string(level)) +
                        "; choose another name");
        }
    }
    if (!names_.empty() && std::filesystem::exists(group_ / "zarr.json")) {
        throw Error("the export is of Zarr version 2, and would hide this version 3 group's other datasets, such as " +
                    excerpt(names_.front()) + "; choose another name");
    }
}

void ZarrNeighbours::completeAttributes(nlohmann::json& attributes) const {
    if (!std::filesystem::is_directory(group_) || isZarrArray(group_)) {
        return;
    }
    nlohmann::json others = zarrAttributes(group_);
    const nlohmann::json images = multiscalesOf(others);
    for (std::size_t index = 1; index < images.size(); ++index) {
        attributes["multiscales"].push_back(images.at(index));
    }
    for (const char* ofTheImage : {"omero", "image-label", "ome"}) {
        others.erase(ofTheImage);
    }
    others.update(attributes);
    attributes = std::move(others);
}

void ZarrNeighbours::shareWith(const std::filesystem::path& folder) const {
    using enum std::filesystem::copy_options;
    for (const std::string& name : names_) {
        std::filesystem::remove_all(folder / name);
        std::error_code unlinkable;
        std::filesystem::copy(group_ / name, folder / name, recursive | copy_symlinks | create_hard_links, unlinkable);
        if (unlinkable) {
            std::filesystem::remove_all(folder / name);
            std::filesystem::copy(group_ / name, folder / name, recursive | copy_symlinks);
        }
    }
}

}  // namespace voxlens
