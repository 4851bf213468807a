// voxlens-dicom answers the requests of dicom_messages.h on the socket that is its standard input.
// GDCM aborts on many damaged files and is slow to load, so it runs here and not in the programs that need it.

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "compute/image/error.h"
#include "io/formats/dicom/decoder/parsing.h"
#include "io/formats/dicom/decoder/pixels.h"
#include "io/formats/dicom/decoder/tags.h"

namespace voxlens {
namespace {

void requirePlausible(const DicomHeader& header, const gdcm::File& file, const std::string& path) {
    const gdcm::TransferSyntax& syntax = file.GetHeader().GetDataSetTransferSyntax();
    const double ratio = syntax.IsEncapsulated() || syntax.IsEncoded() ? 1e5 : header.samples;
    const auto size = static_cast<double>(std::filesystem::file_size(path));
    if (static_cast<double>(header.frameBytes()) * header.frameCount > ratio * size || header.frameCount > size) {
        throw Error("the file is shorter than its pixels; copy it again");
    }
}

class Decoder {
public:
    bool answer(const DicomRequest& request, const std::string& path) {
        try {
            return request.frame < 0 ? sendHeader(request, path) : sendFrame(request, path);
        } catch (const Error& error) {
            return sendProblem(error.what());
        } catch (const std::exception&) {
            return sendProblem(dicomCutShort);
        }
    }

private:
    static bool sendProblem(const char* problem) {
        const DicomHeader header{.problem = fixedText(problem)};
        return sendDicomBytes(STDIN_FILENO, &header, sizeof header);
    }

    static bool sendHeader(const DicomRequest& request, const std::string& path) {
        gdcm::Reader reader;
        parseUpToPixels(reader, path);
        const DicomHeader header = headerOf(reader.GetFile(), request.paletteIndices != 0);
        requirePlausible(header, reader.GetFile(), path);
        const std::vector<DicomFrame> frames = framesOf(reader.GetFile().GetDataSet(), header.frameCount);
        return sendDicomBytes(STDIN_FILENO, &header, sizeof header) &&
               sendDicomBytes(STDIN_FILENO, frames.data(), std::span(frames).size_bytes());
    }

    bool sendFrame(const DicomRequest& request, const std::string& path) {
        if (!last_ || last_->path() != path) {
            last_.emplace(path, request.paletteIndices != 0);
        }
        const std::span<const char> frame = last_->frame(request.frame);
        return sendDicomBytes(STDIN_FILENO, &last_->header(), sizeof(DicomHeader)) &&
               sendDicomBytes(STDIN_FILENO, frame.data(), std::ssize(frame));
    }

    std::optional<FilePixels> last_;
};

}  // namespace
}  // namespace voxlens

int main() {
    using namespace voxlens;
    std::signal(SIGINT, SIG_IGN);   // Ctrl-C is for the program that asks; this one ends when its socket closes.
    const rlimit noCoreFile{0, 0};  // It would hold patient data.
    setrlimit(RLIMIT_CORE, &noCoreFile);
    Decoder decoder;
    for (DicomRequest request; receiveDicomBytes(STDIN_FILENO, &request, sizeof request);) {
        std::string path(request.pathLength, '\0');
        if (!receiveDicomBytes(STDIN_FILENO, path.data(), request.pathLength) || !decoder.answer(request, path)) {
            return 1;
        }
    }
    return 0;
}
