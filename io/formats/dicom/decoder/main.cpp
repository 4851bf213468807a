// voxlens-dicom answers the requests of dicom_messages.h.
// GDCM aborts on many damaged files and is slow to load, so it runs here and not in the programs that need it.

#include <filesystem>

#include "compute/image/error.h"
#include "io/formats/dicom/decoder/delivery.h"
#include "io/formats/dicom/decoder/parsing.h"
#include "io/formats/dicom/decoder/tags.h"
#include "platform/child_process.h"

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
        return platform::sendToParent(&header, sizeof header);
    }

    static bool sendHeader(const DicomRequest& request, const std::string& path) {
        gdcm::Reader reader;
        parseUpToPixels(reader, path);
        const DicomHeader header = headerOf(reader.GetFile(), request.paletteIndices != 0);
        requirePlausible(header, reader.GetFile(), path);
        const Delivery delivery(reader.GetFile().GetDataSet(), header);
        return platform::sendToParent(&delivery.header(), sizeof(DicomHeader)) &&
               platform::sendToParent(delivery.frames().data(), std::span(delivery.frames()).size_bytes());
    }

    bool sendFrame(const DicomRequest& request, const std::string& path) {
        if (!last_ || last_->second.path() != path) {
            last_.reset();
            gdcm::Reader reader;
            const std::int64_t offset = parseUpToPixels(reader, path);
            const gdcm::File& file = reader.GetFile();
            const bool indices = request.paletteIndices != 0;
            last_.emplace(Delivery(file.GetDataSet(), headerOf(file, indices)),
                          FilePixels(path, file, offset, indices));
        }
        auto& [delivery, pixels] = *last_;
        const std::span<const char> frame = delivery.frame(pixels, request.frame);
        return platform::sendToParent(&delivery.header(), sizeof(DicomHeader)) &&
               platform::sendToParent(frame.data(), std::ssize(frame));
    }

    std::optional<std::pair<Delivery, FilePixels>> last_;
};

}  // namespace
}  // namespace voxlens

int main() {
    using namespace voxlens;
    platform::becomeChild();
    Decoder decoder;
    for (DicomRequest request; platform::receiveFromParent(&request, sizeof request);) {
        std::string path(request.pathLength, '\0');
        if (!platform::receiveFromParent(path.data(), request.pathLength) || !decoder.answer(request, path)) {
            return 1;
        }
    }
    return 0;
}
