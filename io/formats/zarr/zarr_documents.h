#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>

namespace voxlens {

/// An empty object when there is no such file.
nlohmann::json zarrDocument(const std::filesystem::path& path);

nlohmann::json zarrAttributes(const std::filesystem::path& folder);
bool isZarrArray(const std::filesystem::path& folder);

/// The list of OME's multiscale images among a group's attributes.
nlohmann::json multiscalesOf(const nlohmann::json& attributes);

}  // namespace voxlens
