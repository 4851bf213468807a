// Python's tifffile spreads an array over pages, and gives its shape and axes as JSON in the description.

#include <cstring>
#include <mutex>

#include "compute/image/text.h"
#include "io/formats/axis_names.h"
#include "io/formats/header_text.h"
#include "io/formats/tiff/tiff_dialects.h"
#include "io/storage/array_reader.h"

namespace voxlens {
namespace {

/// The text between the two marks that follow `key`. tifffile's JSON may hold NaN, so it is not parsed whole.
std::string_view tifffileField(std::string_view description, std::string_view key, char open, char close) {
    const std::size_t at = description.find(key);
    const std::size_t from = at == std::string_view::npos ? at : description.find(open, at + key.size());
    return from == std::string_view::npos ? ""
                                          : description.substr(from + 1, description.find(close, from + 1) - from - 1);
}

/// The decoded pages one after another, which is the array as it lay in memory.
class TiffPageBytes final : public ByteSource {
public:
    TiffPageBytes(std::shared_ptr<TiffFile> file, std::vector<TiffPage> pages)
        : file_(std::move(file)),
          pages_(std::move(pages)),
          first_(pages_.front()),
          pieces_(first_.planar ? first_.samples : 1),
          pieceBytes_(first_.width * first_.height * first_.samples / pieces_ * bytesOf(first_.encoding.voxelType())) {}

    std::int64_t size() const override { return std::ssize(pages_) * pieces_ * pieceBytes_; }

    std::int64_t readSome(std::int64_t offset, void* into, std::int64_t count) const override {
        const std::scoped_lock lock(mutex_);
        count = std::clamp<std::int64_t>(size() - offset, 0, count);
        for (std::int64_t done = 0, length = 0; done < count; done += length) {
            const std::int64_t within = (offset + done) % pieceBytes_;
            length = std::min(count - done, pieceBytes_ - within);
            std::memcpy(static_cast<char*>(into) + done, piece((offset + done) / pieceBytes_).data() + within, length);
        }
        return count;
    }

private:
    const Volume& piece(std::int64_t index) const {
        if (index != heldIndex_) {
            std::vector<Volume> samples(first_.samples / pieces_);
            for (std::size_t sample = 0; sample < samples.size(); ++sample) {
                samples[sample] = file_->read(pages_[index / pieces_], static_cast<int>(index % pieces_ + sample),
                                              Region::whole({first_.width, first_.height, 1}));
            }
            held_ = interleaved(samples);
            heldIndex_ = index;
        }
        return held_;
    }

    std::shared_ptr<TiffFile> file_;
    std::vector<TiffPage> pages_;
    TiffPage first_;
    std::int64_t pieces_;  ///< Of a page.
    std::int64_t pieceBytes_;
    mutable std::mutex mutex_;
    mutable Volume held_;
    mutable std::int64_t heldIndex_ = -1;
};

/// The axes that count the pages; else the pages are slices.
ArrayShape axesOfTifffilePages(const std::vector<std::int64_t>& lengths, const std::string& axes,
                               std::int64_t pageCount) {
    ArrayShape leading;
    double planes = 1;
    for (std::size_t axis = 0; axis < lengths.size() && planes < static_cast<double>(pageCount); ++axis) {
        leading.lengths.push_back(lengths[axis]);
        planes *= static_cast<double>(lengths[axis]);
    }
    const std::size_t rank = leading.lengths.size();
    if (planes != static_cast<double>(pageCount) || rank > 3) {
        return {"z", {pageCount}};
    }
    leading.axes = axes.substr(0, rank);
    if (leading.axes.size() != rank || leading.axes.find_first_not_of("tcz") != std::string::npos) {
        leading.axes = std::string("tcz").substr(3 - rank);
    }
    return leading;
}

/// Whether the pages are the array's pictures, with nothing but channels as their samples.
bool pagesArePictures(const ArrayShape& shape, const TiffPage& page) {
    const std::string_view ending = page.samples == 1 ? "yx" : page.planar ? "cyx" : "yxc";
    return shape.axes.ends_with(ending) && shape.size()[0] == page.width && shape.size()[1] == page.height;
}

}  // namespace

bool isTifffileArray(std::string_view description) {
    return description.starts_with('{') && description.find("\"shape\": [") != std::string_view::npos;
}

StoredImage readTifffileArray(const std::shared_ptr<TiffFile>& file, const std::vector<TiffPage>& pages,
                              std::string_view description) {
    if (description.find("\"truncated\": true") != std::string_view::npos) {
        throw Error("only its first plane has a directory; write it without tifffile's truncate option");
    }
    const TiffPage& page = pages.front();
    const auto lengths = integersOf("shape", tifffileField(description, "\"shape\"", '[', ']'), ", ");
    const std::string letters(tifffileField(description, "\"axes\"", '"', '"'));
    const bool samplesNamed = letters.find_first_of("Ss") != std::string::npos;
    // Colours and channels together are counted as channels, page by page.
    const bool both = samplesNamed && letters.find_first_of("Cc") != std::string::npos;
    const ArrayShape shape{both ? lowerCase(letters) : axesOfNames({letters}, lengths.size()), lengths};
    const auto bytes = std::make_shared<TiffPageBytes>(file, pages);
    const VoxelType type = page.encoding.voxelType();
    if (!both && !shape.axes.empty() && !pagesArePictures(shape, page) &&
        byteCountOf(shape.info(type)) == bytes->size()) {
        StoredImage stored = storedArray(bytes, 0, shape, {scalarOf(type)});
        stored.wideIntegers = page.encoding.wideInteger();
        return stored;
    }
    StoredImage stored = stackOfTiffPages(file, pages, axesOfTifffilePages(lengths, shape.axes, std::ssize(pages)));
    // Unasked, tifffile stores any axis of four as RGBA. Only bytes side by side are likely to be a picture.
    const bool picture = samplesNamed || (letters.empty() && !page.planar && type == VoxelType::UInt8);
    if (stored.info.isAlpha(stored.info.channels - 1) && !picture) {
        stored.info.colours = ColourModel::Channels;
    }
    return stored;
}

}  // namespace voxlens
