#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>

namespace voxlens {

/// What a Zarr group holds beside its image, and keeps when an export replaces that image.
class ZarrNeighbours {
public:
    /// Throws Error if an image of so many levels would leave no room for them.
    ZarrNeighbours(std::filesystem::path group, std::size_t levels);

    const std::vector<std::string>& names() const { return names_; }

    /// Adds the group's other attributes, and its other images, to those of the new image.
    void completeAttributes(nlohmann::json& attributes) const;

    /// Puts them into `folder` too. The group stays whole, in case the run is killed.
    void shareWith(const std::filesystem::path& folder) const;

private:
    std::filesystem::path group_;
    std::vector<std::string> names_;
};

}  // namespace voxlens
