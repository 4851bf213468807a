#pragma once

#include "io/storage/array_writer.h"
#include "io/storage/placement.h"
#include "io/storage/stored_image.h"

namespace voxlens {

/// The one declaration of a file format.
struct Format {
    std::string name;
    std::vector<std::string> extensions;  ///< In lower case, with the dot, the usual one first.
    StoredImage (*read)(const ReadJob&) = nullptr;
    void (*write)(const WriteJob&) = nullptr;

    /// Whether the first bytes of a file are this format's.
    bool (*recognises)(std::string_view head) = nullptr;

    Keeps keeps = Keeps::Direction;
    std::vector<VoxelType> types{allVoxelTypes.begin(), allVoxelTypes.end()};  ///< That it writes, the widest last.
    std::vector<int> channelCounts{};                                          ///< That it writes; any when empty.
    bool flat = false;                                                         ///< Writes one slice only.
    bool timeless = false;                                                     ///< Writes one time point only.
    bool embedsNote = true;                                                    ///< Else the note goes into a sidecar.
    bool noteInFront = false;  ///< Unless the file is compressed, it embeds the note as plain text before the voxels.
    bool namesAxes = false;    ///< Its reader takes ReadOptions::axes that name every axis.
    bool folder = false;       ///< Stored as a folder, which its writer stages itself.
    std::vector<std::string> readOnlyExtensions{};

    bool writes(const std::string& extension) const {
        return write != nullptr && std::ranges::count(readOnlyExtensions, extension) == 0;
    }
};

const std::vector<Format>& formats();

/// The format with the longest extension that ends the name, in any letter case; null when there is none.
const Format* formatNamedBy(const std::filesystem::path& path);

/// The format's extension that ends the name, as the name spells it; else the name's last extension.
std::string extensionOf(const std::filesystem::path& path);

/// The format that the content shows, else the one that the name does; null when neither does.
const Format* formatOf(const std::filesystem::path& path, const ByteSource& bytes);

// Each is defined beside its reader.
Format aimFormat();
Format bmpFormat();
Format cziFormat();
Format dicomFormat();
Format digitalMicrographFormat();
Format hdf5Format();
Format imarisFormat();
Format isqFormat();
Format jpegFormat();
Format lifFormat();
Format lsmFormat();
Format metaImageFormat();
Format mghFormat();
Format mincFormat();
Format mrcFormat();
Format nd2Format();
Format niftiFormat();
Format npyFormat();
Format nrrdFormat();
Format omeTiffFormat();
Format omeZarrFormat();
Format pngFormat();
Format rawFormat();
Format tiffFormat();
Format vtkLegacyFormat();
Format vtkXmlFormat();

}  // namespace voxlens
