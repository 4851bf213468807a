#include "io/formats/dicom/decoder/pixels.h"

#include <gdcmImageChangePhotometricInterpretation.h>
#include <gdcmPixmapReader.h>

#include <fstream>

#include "compute/image/error.h"
#include "io/formats/dicom/decoder/parsing.h"
#include "io/formats/dicom/decoder/tags.h"
#include "io/formats/dicom/decoder/values.h"

namespace voxlens {
namespace {

/// Clears the bits above the stored ones in 16-bit words, or fills them with the sign. They may hold an overlay.
void keepStoredBits(std::vector<char>& pixels, const DicomHeader& header) {
    const int spare = 16 - header.bitsStored;
    for (std::uint16_t& word : std::span(reinterpret_cast<std::uint16_t*>(pixels.data()), pixels.size() / 2)) {
        word <<= spare;
        word = header.isSigned ? static_cast<std::int16_t>(word) >> spare : word >> spare;
    }
}

/// GDCM reports success on these, with the bytes of each value in the wrong places.
void refuseMisdecodedKinds(const gdcm::File& file, const DicomHeader& header) {
    const gdcm::TransferSyntax::TSType syntax = file.GetHeader().GetDataSetTransferSyntax();
    if (syntax == gdcm::TransferSyntax::RLELossless && header.bitsAllocated > 8 &&
        shortOf(file.GetDataSet(), {0x28, 0x02}) > 1) {
        throw Error("RLE colour of more than 8 bits cannot be read; decompress the file with dcmdrle");
    }
    if (syntax == gdcm::TransferSyntax::ExplicitVRBigEndian && header.bitsAllocated > 16) {
        throw Error("big-endian pixels of more than 16 bits cannot be read; export the file as little-endian");
    }
}

std::vector<char> decodePixels(const std::string& path, bool paletteIndices, DicomHeader& header) {
    gdcm::PixmapReader reader;
    parseWatched(reader, path, [&] { return reader.Read(); });
    header = headerOf(reader.GetFile(), paletteIndices);
    refuseMisdecodedKinds(reader.GetFile(), header);
    const gdcm::Pixmap& pixmap = reader.GetPixmap();
    std::vector<char> pixels(pixmap.GetBufferLength());
    const gdcm::ByteValue* plain = pixmap.GetDataElement().GetByteValue();
    const auto colours = static_cast<gdcm::PhotometricInterpretation::PIType>(pixmap.GetPhotometricInterpretation());
    const bool subsampled = colours == gdcm::PhotometricInterpretation::YBR_FULL_422;
    if (plain != nullptr && !subsampled && plain->GetLength() < pixels.size()) {
        throw Error(dicomCutShort);
    }
    if (!pixmap.GetBuffer(pixels.data())) {
        throw Error("its pixels cannot be decoded; the file is corrupt or its compression is unknown");
    }
    if (colours == gdcm::PhotometricInterpretation::PALETTE_COLOR && !paletteIndices) {
        std::vector<char> rgb(3 * pixels.size());
        if (!pixmap.GetLUT().Decode(rgb.data(), rgb.size(), pixels.data(), pixels.size())) {
            throw Error("its palette is corrupt");
        }
        pixels = std::move(rgb);
    }
    if (std::ssize(pixels) != header.frameBytes() * header.frameCount) {
        throw Error("its pixels are not of the size that its header gives; the file is corrupt");
    }
    if (header.isSigned && header.bitsAllocated == 16 && header.bitsStored > 0 && header.bitsStored < 16) {
        keepStoredBits(pixels, header);  // Some encoders compress signed pixels as unsigned ones.
    }
    if (pixmap.GetPlanarConfiguration() == 1 && pixmap.GetPixelFormat().GetSamplesPerPixel() == 3) {
        const std::vector<char> planes = pixels;
        const std::int64_t width = header.bitsAllocated / 8;
        const std::int64_t area = std::int64_t{header.columns} * header.rows;
        for (std::int64_t i = 0; i < std::ssize(planes) / width; ++i) {
            const std::int64_t target = i / (3 * area) * 3 * area + i % area * 3 + i / area % 3;
            std::copy_n(&planes[i * width], width, &pixels[target * width]);
        }
    }
    if ((subsampled || colours == gdcm::PhotometricInterpretation::YBR_FULL) && header.bitsAllocated == 8) {
        for (std::size_t i = 0; i + 2 < pixels.size(); i += 3) {
            auto* pixel = reinterpret_cast<std::uint8_t*>(&pixels[i]);
            const std::array ybr{pixel[0], pixel[1], pixel[2]};
            gdcm::ImageChangePhotometricInterpretation::YBR2RGB(pixel, ybr.data());
        }
    }
    return pixels;
}

/// Whether grey pixels start at `offset`, uncompressed and in the low bits of little-endian 16-bit words.
bool hasPlainPixels(const gdcm::File& file, const DicomHeader& header, const std::string& path, std::int64_t offset) {
    const gdcm::TransferSyntax::TSType syntax = file.GetHeader().GetDataSetTransferSyntax();
    std::uint32_t length = 0;
    std::ifstream(path, std::ios::binary).seekg(offset - 4).read(reinterpret_cast<char*>(&length), sizeof length);
    return (syntax == gdcm::TransferSyntax::ImplicitVRLittleEndian ||
            syntax == gdcm::TransferSyntax::ExplicitVRLittleEndian) &&
           header.samples == 1 && header.bitsAllocated == 16 && header.bitsStored > 0 && header.bitsStored <= 16 &&
           shortOf(file.GetDataSet(), {0x28, 0x102}) == header.bitsStored - 1 &&
           length == header.frameBytes() * header.frameCount;
}

}  // namespace

FilePixels::FilePixels(std::string path, const gdcm::File& file, std::int64_t offset, bool paletteIndices)
    : path_(std::move(path)), header_(headerOf(file, paletteIndices)) {
    if (header_.isFloat) {
        const std::string_view floats = floatPixelsOf(file.GetDataSet());
        if (std::ssize(floats) < header_.frameBytes() * header_.frameCount) {
            throw Error(dicomCutShort);
        }
        pixels_.assign(floats.begin(), floats.end());
    } else if (hasPlainPixels(file, header_, path_, offset)) {
        offset_ = offset;
    } else {
        pixels_ = decodePixels(path_, paletteIndices, header_);
    }
}

std::span<const char> FilePixels::frame(int index) {
    if (index >= header_.frameCount) {
        throw Error("the file has changed since it was opened");
    }
    const std::int64_t bytes = header_.frameBytes();
    if (!offset_) {
        return std::span(pixels_).subspan(index * bytes, bytes);
    }
    pixels_.resize(bytes);
    std::ifstream file;
    openDicomFile(*file.rdbuf(), path_);
    if (!file.seekg(*offset_ + index * bytes).read(pixels_.data(), bytes)) {
        throw Error(dicomCutShort);
    }
    keepStoredBits(pixels_, header_);
    return pixels_;
}

}  // namespace voxlens
