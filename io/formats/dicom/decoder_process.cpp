#include "io/formats/dicom/decoder_process.h"

#include "io/storage/file_error.h"

namespace voxlens {

void DicomDecoder::ask(const std::filesystem::path& path, int frame, std::int64_t workBytes, const Progress& progress,
                       const std::function<std::span<std::byte>(const DicomHeader&)>& roomFor) {
    const std::string name = std::filesystem::absolute(path).string();
    const DicomRequest request{static_cast<std::int32_t>(name.size()), frame, paletteIndices_};
    DicomHeader header;
    helpers_.use([&](const HelperProcess& helper) {
        namingFile(path, [&] {
            helper.send(&request, sizeof request);
            helper.send(name.data(), request.pathLength);
            helper.receive(&header, sizeof header, workBytes, progress);
            const std::span<std::byte> room = header.problem.front() == 0 ? roomFor(header) : std::span<std::byte>();
            helper.receive(room.data(), std::ssize(room), workBytes, progress);
        });
    });
    if (header.problem.front() != 0) {
        throw FileError(path, header.problem.data());
    }
}

DicomFile DicomDecoder::describe(const std::filesystem::path& path, const Progress& progress) {
    DicomFile file{path, {}, {}};
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(path, unknown);
    ask(path, -1, unknown ? 0 : static_cast<std::int64_t>(size), progress, [&](const DicomHeader& header) {
        file.header = header;
        file.frames.resize(header.frameCount);
        return std::as_writable_bytes(std::span(file.frames));
    });
    return file;
}

std::vector<std::byte> DicomDecoder::pixels(const DicomFile& file, int frame, const Progress& progress) {
    std::vector<std::byte> bytes;
    ask(file.path, frame, file.header.frameBytes() * file.header.frameCount, progress, [&](const DicomHeader& header) {
        if (header.frameBytes() != file.header.frameBytes()) {
            throw Error("the file has changed since it was opened");
        }
        bytes.resize(header.frameBytes());
        return std::span(bytes);
    });
    return bytes;
}

}  // namespace voxlens
