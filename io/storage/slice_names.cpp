#include "io/storage/slice_names.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/storage/staging_folder.h"

namespace voxlens {

bool namesSequence(const std::filesystem::path& path) {
    return path.filename().string().find("##") != std::string::npos;
}

std::filesystem::path sliceName(const std::filesystem::path& pattern, std::int64_t z) {
    std::string name = pattern.filename().string();
    const std::size_t from = name.find("##");
    const std::size_t width = name.find_first_not_of('#', from) - from;
    std::string number = std::to_string(z);
    number.insert(0, width - std::min(width, number.size()), '0');
    return pattern.parent_path() / name.replace(from, width, number);
}

std::vector<std::filesystem::path> slicesPresent(const std::filesystem::path& pattern) {
    const std::size_t from = pattern.filename().string().find("##");
    const std::size_t width = pattern.filename().string().find_first_not_of('#', from) - from;
    std::vector<std::filesystem::path> present;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folderOf(pattern), absent)) {
        const std::string name = entry.path().filename().string();
        const std::string digits = name.substr(std::min(from, name.size()), width);
        std::uint32_t z = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), z);
        if (sliceName(pattern, z).filename() == name && !entry.is_directory()) {
            present.push_back(sliceName(pattern, z));
        }
    }
    // A wider number is a slice only where the series runs on into it. Otherwise it may be a date, say.
    const auto firstWider = static_cast<std::int64_t>(std::pow(10, std::min<std::size_t>(width, 9)));
    for (std::int64_t z = firstWider; width < 9 && std::filesystem::is_regular_file(sliceName(pattern, z - 1)) &&
                                      std::filesystem::is_regular_file(sliceName(pattern, z));
         ++z) {
        present.push_back(sliceName(pattern, z));
    }
    std::ranges::sort(present);
    return present;
}

std::filesystem::path strayAmongSlices(const std::filesystem::path& pattern) {
    const std::string own = pattern.filename().string();
    const std::size_t from = own.find("##");
    const std::string ending = own.substr(own.find_first_not_of('#', from));
    const std::vector<std::filesystem::path> slices = slicesPresent(pattern);
    for (const auto& entry : std::filesystem::directory_iterator(folderOf(pattern))) {
        const std::string name = entry.path().filename().string();
        if (name.size() > from + ending.size() && name.starts_with(own.substr(0, from)) && name.ends_with(ending) &&
            name.find_first_not_of("0123456789", from) >= name.size() - ending.size() &&
            !std::ranges::binary_search(slices, pattern.parent_path() / name)) {
            return name;
        }
    }
    return {};
}

}  // namespace voxlens
