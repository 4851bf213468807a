#include "compute/device/program_source.h"

#include "compute/image/text.h"
#include "kernels/kernel_sources.h"

namespace voxlens {
namespace {

/// Includes are expanded here because drivers look for them on disk, and because the cache is keyed by the whole text.
void appendExpanded(std::string_view file, std::string& text) {
    constexpr std::string_view directive = "#include \"";
    for (const std::string_view line : split(kernelSources().at(file), '\n')) {
        if (!line.starts_with(directive)) {
            text.append(line).push_back('\n');
            continue;
        }
        appendExpanded(line.substr(directive.size(), line.rfind('"') - directive.size()), text);
    }
}

}  // namespace

ProgramSource& ProgramSource::define(std::string_view name, std::string_view value) {
    defines_.append("#define ").append(name).append(" ").append(value).push_back('\n');
    return *this;
}

ProgramSource& ProgramSource::define(std::string_view name, VoxelType type) {
    constexpr std::array names{"uchar", "char", "ushort", "short", "uint", "int", "float", "double"};
    usesDouble_ |= type == VoxelType::Float64;
    return define(name, names.at(static_cast<std::size_t>(type)));
}

ProgramSource& ProgramSource::defineVoxel(VoxelType type) {
    define("VOXEL", type).define("FLOATING", isFloat(type));
    if (!isFloat(type)) {
        return define("LOWEST", formatNumber(lowestOf(type))).define("HIGHEST", formatNumber(highestOf(type)));
    }
    return define("HIGHEST", type == VoxelType::Float32 ? "FLT_MAX" : "DBL_MAX").define("LOWEST", "(-HIGHEST)");
}

std::string ProgramSource::text() const {
    std::string all = defines_;
    appendExpanded(file_, all);
    return all;
}

std::string unsignedOfSize(std::int64_t bytes) {
    if (bytes <= 4) {
        return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : "uint";
    }
    return bytes <= 64 ? "uint" + std::to_string(bytes / 4) : "ulong16";
}

}  // namespace voxlens
