#pragma once

#include "io/formats/tiff/tiff_directory.h"
#include "io/formats/tiff/tiff_file.h"
#include "io/storage/array_shape.h"
#include "io/storage/array_writer.h"
#include "io/storage/stored_image.h"

namespace voxlens {

/// `pages` as the planes of an array with the axes `planes`, which are from "tcz". Each page's samples count as
/// channels too.
StoredImage stackOfTiffPages(const std::shared_ptr<TiffFile>& file, std::vector<TiffPage> pages,
                             const ArrayShape& planes);

/// The image that such pages form, without its geometry.
ImageInfo infoOfTiffPages(const TiffPage& page, const ArrayShape& planes);

/// The spacing that a resolution tag stands for, without the noise of its single precision; 1 when unset.
double spacingOfResolution(double resolution);

StoredImage readImageJTiff(const ReadJob& job, const std::shared_ptr<TiffFile>& file, const TiffTags& tags);
StoredImage readOmeTiff(const ReadJob& job, const std::shared_ptr<TiffFile>& file, const std::string& xml);

bool isTifffileArray(std::string_view description);
StoredImage readTifffileArray(const std::shared_ptr<TiffFile>& file, const std::vector<TiffPage>& pages,
                              std::string_view description);

inline constexpr int lsmTag = 34412;
StoredImage readLsm(const ReadJob& job, const TiffDirectory& first);

/// Completes a plain file from the private tags of its first directory.
void takeInstrumentTags(const ReadJob& job, const TiffDirectory& tags, const TiffFile& file, StoredImage& stored);

/// The names and colours of a hyperstack's channels, and the tags that give them; empty if there is nothing to give.
std::vector<Channel> channelsOfImageJ(const ImageJExtras& extras, int count);
ImageJExtras imageJExtrasOf(const ImageInfo& info);

/// The first page's description, for planes ordered t, z, c with `samples` channels in each.
std::string imageJDescription(const ImageInfo& info, int samples, const std::string& note);
std::string omeDescription(const ImageInfo& info, int samples, const std::string& note);

void writeTiff(const WriteJob& job);

/// The header and every directory of a file whose planes follow them without gaps. BigTIFF past 4 GiB.
std::string tiffDirectories(const ImageInfo& info, int samples, const std::string& description,
                            const ImageJExtras& extras = {});

/// A file whose only page is one compressed strip of grey pixels.
std::string tiffOfStrip(const Index3& size, VoxelType type, std::int64_t compression, std::int64_t predictor,
                        std::string_view strip);

}  // namespace voxlens
