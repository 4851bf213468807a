#include "io/formats/format_table.h"

#include "compute/image/text.h"

namespace voxlens {
namespace {

std::pair<const Format*, std::size_t> longestExtensionMatch(const std::filesystem::path& path) {
    const std::string name = lowerCase(path.filename().string());
    std::pair<const Format*, std::size_t> best{};
    for (const Format& format : formats()) {
        for (const std::string& extension : format.extensions) {
            if (name.ends_with(extension) && extension.size() > best.second) {
                best = {&format, extension.size()};
            }
        }
    }
    return best;
}

}  // namespace

const std::vector<Format>& formats() {
    static const std::vector<Format> table{
        dicomFormat(),  tiffFormat(),      omeTiffFormat(), niftiFormat(),
        nrrdFormat(),   metaImageFormat(), mrcFormat(),     npyFormat(),
        hdf5Format(),   omeZarrFormat(),   cziFormat(),     lsmFormat(),
        nd2Format(),    lifFormat(),       imarisFormat(),  digitalMicrographFormat(),
        isqFormat(),    aimFormat(),       mghFormat(),     mincFormat(),
        pngFormat(),    jpegFormat(),      bmpFormat(),     vtkLegacyFormat(),
        vtkXmlFormat(), rawFormat()};
    return table;
}

const Format* formatNamedBy(const std::filesystem::path& path) {
    return longestExtensionMatch(path).first;
}

std::string extensionOf(const std::filesystem::path& path) {
    const std::size_t length = longestExtensionMatch(path).second;
    return length == 0 ? path.extension().string() : path.string().substr(path.string().size() - length);
}

const Format* formatOf(const std::filesystem::path& path, const ByteSource& bytes) {
    const std::string head = bytes.text(0, 1024);
    const Format* named = formatNamedBy(path);
    const bool dicomNamedAsRaw = named == formatNamedBy(".raw") && head.size() >= 132 && head.substr(128, 4) == "DICM";
    if (named != nullptr && !dicomNamedAsRaw && (named->recognises == nullptr || named->recognises(head))) {
        return named;
    }
    const auto found = std::ranges::find_if(
        formats(), [&](const Format& format) { return format.recognises != nullptr && format.recognises(head); });
    return found == formats().end() ? named : &*found;
}

}  // namespace voxlens
