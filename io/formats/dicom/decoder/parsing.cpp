#include "io/formats/dicom/decoder/parsing.h"

#include <filesystem>

#include "compute/image/error.h"
#include "io/formats/dicom/dicom_messages.h"
#include "platform/system.h"

namespace voxlens {
namespace {

/// Notices a read past the end of the file, after which GDCM would go on with zeros.
class WatchedFile : public std::filebuf {
public:
    bool overran = false;

protected:
    std::streamsize xsgetn(char* into, std::streamsize count) override {
        const std::streamsize got = std::filebuf::xsgetn(into, count);
        overran = overran || (got < count && count > 4);  // A failed read of one tag is how a whole file ends.
        return got;
    }
};

}  // namespace

void openDicomFile(std::filebuf& file, const std::string& path) {
    if (file.open(path, std::ios::in | std::ios::binary) == nullptr) {
        throw Error("cannot open the file: " + std::generic_category().message(errno));
    }
}

void parseWatched(gdcm::Reader& reader, const std::string& path, const std::function<bool()>& parse) {
    WatchedFile file;
    openDicomFile(file, path);
    std::istream stream(&file);
    reader.SetStream(stream);
    // GDCM allocates whatever length an element claims.
    const std::optional<std::int64_t> usual = platform::allocationLimit();
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // Their shadow memory is beyond any limit.
    const auto tight = static_cast<std::int64_t>((512 << 20) + 64 * std::filesystem::file_size(path));
    platform::setAllocationLimit(std::min(tight, usual.value_or(tight)));
#endif
    bool parsed = false;
    try {
        parsed = parse();
    } catch (const std::exception&) {
        parsed = false;
    }
    platform::setAllocationLimit(usual);
    if (!parsed || (file.overran && !reader.GetFile().GetHeader().GetDataSetTransferSyntax().IsEncoded())) {
        throw Error(dicomCutShort);
    }
}

std::int64_t parseUpToPixels(gdcm::Reader& reader, const std::string& path) {
    const gdcm::Tag pixelData(0x7fe0, 0x10);
    std::int64_t position = 0;
    parseWatched(reader, path, [&] {
        const bool parsed = reader.ReadUpToTag(pixelData, {pixelData});
        position = static_cast<std::int64_t>(reader.GetStreamCurrentPosition());
        return parsed;
    });
    return position;
}

}  // namespace voxlens
