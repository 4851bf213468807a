#pragma once

#include <filesystem>
#include <vector>

#include "io/formats/dicom/dicom_messages.h"

namespace voxlens {

struct DicomFile {
    std::filesystem::path path;
    DicomHeader header;
    std::vector<DicomFrame> frames;
};

/// The voxlens-dicom program, started at first use and again after a file has made it crash.
/// For one thread at a time. Failures are thrown as Error naming the file.
class DicomDecoder {
public:
    explicit DicomDecoder(bool paletteIndices) : paletteIndices_(paletteIndices) {}
    ~DicomDecoder() { stop(); }
    DicomDecoder(const DicomDecoder&) = delete;
    DicomDecoder& operator=(const DicomDecoder&) = delete;

    DicomFile describe(const std::filesystem::path& path);

    /// The stored pixels of one frame, with their samples side by side.
    std::vector<std::byte> pixels(const DicomFile& file, int frame);

private:
    void start();
    void stop();
    DicomHeader ask(const std::filesystem::path& path, int frame);
    void receive(const std::filesystem::path& path, void* into, std::int64_t count);

    bool paletteIndices_;
    int socket_ = -1;
    int process_ = -1;
};

}  // namespace voxlens
