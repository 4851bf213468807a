#pragma once

#include "io/image_writer.h"

namespace voxlens {

/// Takes the hash of an image's voxels, for Provenance::inputHash, from the rows that are read of it anyway.
class InputHash {
public:
    explicit InputHash(ImagePtr image);

    /// The image to read in place of the one that was given.
    ImagePtr image() const;

    /// Reads the rows that nobody has. The options set how that is divided, not the result; a team must call this
    /// before any other reading.
    std::string finish(const Progress& progress = {}, const WriteOptions& options = {}) const;

private:
    class Watched;

    std::shared_ptr<const Watched> watched_;
};

/// To append to the hash of an image whose place matters too. Empty if the image has no geometry of its own.
std::string placeHashOf(const Geometry& geometry);

inline std::string hashOf(const ImagePtr& image, const Progress& progress = {}, const WriteOptions& options = {}) {
    return InputHash(image).finish(progress, options);
}

}  // namespace voxlens
