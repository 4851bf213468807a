// voxlens-dicom answers the requests of dicom_messages.h on the socket that is its standard input.
// GDCM aborts on many damaged files and is slow to load, so it runs here and not in the programs that need it.

#include <gdcmImageChangePhotometricInterpretation.h>
#include <gdcmMediaStorage.h>
#include <gdcmPixmapReader.h>
#include <gdcmSequenceOfItems.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <span>

#include "compute/image/error.h"
#include "compute/image/text.h"
#include "io/formats/dicom/dicom_messages.h"

namespace voxlens {
namespace {

using gdcm::DataSet;
using gdcm::Tag;

constexpr const char* cutShort = "the file is cut short or corrupt; copy it again";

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

template <class Parse>
void parseWatched(gdcm::Reader& reader, const std::string& path, Parse&& parse) {
    WatchedFile file;
    if (file.open(path, std::ios::in | std::ios::binary) == nullptr) {
        throw Error("cannot open the file");
    }
    std::istream stream(&file);
    reader.SetStream(stream);
    // GDCM allocates whatever length an element claims.
    rlimit usual{};
    getrlimit(RLIMIT_DATA, &usual);
    const rlimit tight{std::min<rlim_t>((512 << 20) + 64 * std::filesystem::file_size(path), usual.rlim_cur),
                       usual.rlim_max};
    setrlimit(RLIMIT_DATA, &tight);
    bool parsed = false;
    try {
        parsed = parse();
    } catch (const std::exception&) {
        parsed = false;
    }
    setrlimit(RLIMIT_DATA, &usual);
    if (!parsed || (file.overran && !reader.GetFile().GetHeader().GetDataSetTransferSyntax().IsEncoded())) {
        throw Error(cutShort);
    }
}

std::string_view valueOf(const DataSet& set, const Tag& tag) {
    const gdcm::ByteValue* value = set.FindDataElement(tag) ? set.GetDataElement(tag).GetByteValue() : nullptr;
    return value == nullptr ? std::string_view() : std::string_view(value->GetPointer(), value->GetLength());
}

std::string_view textOf(const DataSet& set, const Tag& tag) {
    const std::string_view value = valueOf(set, tag);
    return trimmed(value.substr(0, value.find('\0')));
}

DicomText fixedText(std::string_view text) {
    DicomText fixed{};
    text.copy(fixed.data(), fixed.size() - 1);
    return fixed;
}

int shortOf(const DataSet& set, const Tag& tag, int otherwise = 0) {
    std::uint16_t value = otherwise;
    valueOf(set, tag).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

std::vector<double> decimalsOf(const DataSet& set, const Tag& tag) {
    std::vector<double> numbers;
    for (const std::string_view word : split(textOf(set, tag), '\\')) {
        std::string text(trimmed(word));
        std::ranges::replace(text, ',', '.');  // Some exporters write in their locale.
        if (const auto number = parseNumber(text); number && std::isfinite(*number)) {
            numbers.push_back(*number);
        }
    }
    return numbers;
}

/// Leaves `into` as it is unless the tag has enough numbers.
bool takeDecimals(const DataSet& set, const Tag& tag, std::span<double> into) {
    const std::vector<double> numbers = decimalsOf(set, tag);
    std::copy_n(numbers.begin(), numbers.size() >= into.size() ? into.size() : 0, into.begin());
    return numbers.size() >= into.size();
}

int integerIn(const DataSet& set, const Tag& tag, double otherwise = 0) {
    takeDecimals(set, tag, {&otherwise, 1});
    return static_cast<int>(std::clamp(otherwise, -1e9, 1e9));
}

std::vector<DataSet> itemsOf(const DataSet& set, const Tag& tag) {
    std::vector<DataSet> items;
    if (set.FindDataElement(tag)) {
        const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = set.GetDataElement(tag).GetValueAsSQ();
        for (std::size_t i = 1; sequence != nullptr && i <= sequence->GetNumberOfItems(); ++i) {
            items.push_back(sequence->GetItem(i).GetNestedDataSet());
        }
    }
    return items;
}

void takeFrameTags(const DataSet& set, DicomFrame& frame) {
    frame.placed = takeDecimals(set, {0x20, 0x32}, frame.position) || frame.placed;
    takeDecimals(set, {0x20, 0x37}, frame.orientation);
    takeDecimals(set, {0x18, 0x1164}, frame.pixelSpacing);  // At the detector, unless the next one is given.
    takeDecimals(set, {0x28, 0x30}, frame.pixelSpacing);
    takeDecimals(set, {0x18, 0x50}, {&frame.thickness, 1});
    takeDecimals(set, {0x18, 0x88}, {&frame.thickness, 1});
    takeDecimals(set, {0x3004, 0x0e}, {&frame.slope, 1});  // Of a dose grid.
    takeDecimals(set, {0x28, 0x1053}, {&frame.slope, 1});
    takeDecimals(set, {0x28, 0x1052}, {&frame.intercept, 1});
    takeDecimals(set, {0x20, 0x100}, {&frame.timeIndex, 1});
    frame.timeIndex += shortOf(set, {0x20, 0x9128});
}

/// An enhanced file keeps the same tags in groups: measures, position, orientation, rescaling and frame content.
void takeFrameGroups(const DataSet& groups, DicomFrame& frame) {
    for (const Tag& tag :
         {Tag(0x28, 0x9110), Tag(0x20, 0x9113), Tag(0x20, 0x9116), Tag(0x28, 0x9145), Tag(0x20, 0x9111)}) {
        for (const DataSet& group : itemsOf(groups, tag)) {
            takeFrameTags(group, frame);
        }
    }
}

std::vector<DicomFrame> framesOf(const DataSet& set, int count) {
    DicomFrame shared;
    takeFrameTags(set, shared);
    for (const DataSet& groups : itemsOf(set, {0x5200, 0x9229})) {
        takeFrameGroups(groups, shared);
    }
    const std::vector<DataSet> perFrame = itemsOf(set, {0x5200, 0x9230});
    const std::vector<double> offsets = decimalsOf(set, {0x3004, 0x0c});
    std::vector<DicomFrame> frames(count, shared);
    for (int i = 0; i < count; ++i) {
        const double along =
            i < std::ssize(offsets) ? offsets[i] - offsets[0] : i * (shared.thickness == 0 ? 1 : shared.thickness);
        const auto& o = shared.orientation;
        for (int axis = 0; axis < 3; ++axis) {
            const int b = (axis + 1) % 3;
            const int c = (axis + 2) % 3;
            frames[i].position[axis] += along * (o[b] * o[3 + c] - o[c] * o[3 + b]);
        }
        if (i < std::ssize(perFrame)) {
            takeFrameGroups(perFrame[i], frames[i]);
        }
    }
    return frames;
}

DicomHeader headerOf(const gdcm::File& file) {
    const DataSet& set = file.GetDataSet();
    const std::string_view photometric = textOf(set, {0x28, 0x04});
    DicomHeader header{.image = shortOf(set, {0x28, 0x10}) > 0,
                       .seriesId = fixedText(textOf(set, {0x20, 0x0e})),
                       .instanceId = fixedText(textOf(set, {0x08, 0x18})),
                       .description = fixedText(textOf(set, {0x08, 0x103e})),
                       .modality = fixedText(textOf(set, {0x08, 0x60})),
                       .seriesNumber = integerIn(set, {0x20, 0x11}),
                       .instanceNumber = integerIn(set, {0x20, 0x13}),
                       .echoNumber = integerIn(set, {0x18, 0x86}),
                       .columns = shortOf(set, {0x28, 0x11}),
                       .rows = shortOf(set, {0x28, 0x10}),
                       .samples = photometric == "PALETTE COLOR" ? 3 : shortOf(set, {0x28, 0x02}, 1),
                       .frameCount = std::max(integerIn(set, {0x28, 0x08}, 1), 1),
                       .bitsAllocated = shortOf(set, {0x28, 0x100}),
                       .bitsStored = shortOf(set, {0x28, 0x101}),
                       .isSigned = shortOf(set, {0x28, 0x103}) == 1,
                       .zeroIsWhite = photometric == "MONOCHROME1",
                       .mosaic = textOf(set, {0x08, 0x08}).find("MOSAIC") != std::string_view::npos};
    const std::string storage(textOf(file.GetHeader(), {0x02, 0x02}));
    const auto kind = gdcm::MediaStorage::GetMSType(storage.c_str());
    if (!header.image && (set.IsEmpty() || (kind != gdcm::MediaStorage::MS_END && gdcm::MediaStorage::IsImage(kind)))) {
        throw Error(cutShort);
    }
    return header;
}

std::int64_t frameBytesOf(const DicomHeader& header) {
    return std::int64_t{header.columns} * header.rows * header.samples * (header.bitsAllocated / 8);
}

void requirePlausible(const DicomHeader& header, const gdcm::File& file, const std::string& path) {
    const gdcm::TransferSyntax& syntax = file.GetHeader().GetDataSetTransferSyntax();
    const double ratio = syntax.IsEncapsulated() || syntax.IsEncoded() ? 1e5 : header.samples;
    const auto size = static_cast<double>(std::filesystem::file_size(path));
    if (static_cast<double>(frameBytesOf(header)) * header.frameCount > ratio * size || header.frameCount > size) {
        throw Error("the file is shorter than its pixels; copy it again");
    }
}

/// All frames of a file, as grey or RGB with the samples side by side.
std::vector<char> decodePixels(const std::string& path, DicomHeader& header) {
    gdcm::PixmapReader reader;
    parseWatched(reader, path, [&] { return reader.Read(); });
    header = headerOf(reader.GetFile());
    const gdcm::Pixmap& pixmap = reader.GetPixmap();
    std::vector<char> pixels(pixmap.GetBufferLength());
    const gdcm::ByteValue* plain = pixmap.GetDataElement().GetByteValue();
    const auto colours = static_cast<gdcm::PhotometricInterpretation::PIType>(pixmap.GetPhotometricInterpretation());
    const bool subsampled = colours == gdcm::PhotometricInterpretation::YBR_FULL_422;
    if (plain != nullptr && !subsampled && plain->GetLength() < pixels.size()) {
        throw Error(cutShort);
    }
    if (!pixmap.GetBuffer(pixels.data())) {
        throw Error("its pixels cannot be decoded; the file is corrupt or its compression is unknown");
    }
    if (colours == gdcm::PhotometricInterpretation::PALETTE_COLOR) {
        std::vector<char> rgb(3 * pixels.size());
        if (!pixmap.GetLUT().Decode(rgb.data(), rgb.size(), pixels.data(), pixels.size())) {
            throw Error("its palette is corrupt");
        }
        pixels = std::move(rgb);
    }
    if (std::ssize(pixels) != frameBytesOf(header) * header.frameCount) {
        throw Error("its pixels are not of the size that its header gives; the file is corrupt");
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

class Decoder {
public:
    bool answer(const DicomRequest& request, const std::string& path) {
        try {
            return request.frame < 0 ? sendHeader(path) : sendFrame(path, request.frame);
        } catch (const Error& error) {
            return sendProblem(error.what());
        } catch (const std::exception&) {
            return sendProblem(cutShort);
        }
    }

private:
    static bool sendProblem(const char* problem) {
        const DicomHeader header{.problem = fixedText(problem)};
        return sendDicomBytes(STDIN_FILENO, &header, sizeof header);
    }

    static bool sendHeader(const std::string& path) {
        gdcm::Reader reader;
        const Tag pixelData(0x7fe0, 0x10);
        parseWatched(reader, path, [&] { return reader.ReadUpToTag(pixelData, {pixelData}); });
        const DicomHeader header = headerOf(reader.GetFile());
        requirePlausible(header, reader.GetFile(), path);
        const std::vector<DicomFrame> frames = framesOf(reader.GetFile().GetDataSet(), header.frameCount);
        return sendDicomBytes(STDIN_FILENO, &header, sizeof header) &&
               sendDicomBytes(STDIN_FILENO, frames.data(), std::span(frames).size_bytes());
    }

    bool sendFrame(const std::string& path, int frame) {
        if (path != decodedPath_) {
            decodedPath_.clear();
            pixels_ = decodePixels(path, header_);
            decodedPath_ = path;
        }
        if (frame >= header_.frameCount) {
            throw Error("the file has changed since it was opened");
        }
        return sendDicomBytes(STDIN_FILENO, &header_, sizeof header_) &&
               sendDicomBytes(STDIN_FILENO, pixels_.data() + frame * frameBytesOf(header_), frameBytesOf(header_));
    }

    std::string decodedPath_;
    DicomHeader header_;
    std::vector<char> pixels_;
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
