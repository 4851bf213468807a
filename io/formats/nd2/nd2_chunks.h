#pragma once

#include <map>

#include "io/formats/tag_tree.h"

namespace voxlens {

/// The named chunks of an ND2 file of version 2 or 3. For any thread.
class Nd2Chunks {
public:
    /// Throws Error for a file of the older kind, or one without its map.
    explicit Nd2Chunks(BytesPtr bytes);

    bool has(const std::string& name) const { return positions_.contains(name); }

    /// Throws Error when there is no such chunk.
    Record data(const std::string& name) const;

    /// The tree under `stem` and `suffix`, as in "ImageMetadataSeq" and "|0!"; empty when there is none.
    TagTree metadata(const std::string& stem, const std::string& suffix = "!") const;

private:
    Record chunkAt(std::int64_t position) const;

    BytesPtr bytes_;
    std::map<std::string, std::int64_t> positions_;
};

bool startsAsNd2(std::string_view head);

}  // namespace voxlens
