#include "io/text_writer.h"

#include "io/formats/format_table.h"
#include "io/storage/file_error.h"
#include "io/storage/staging_folder.h"

namespace voxlens {

void writeText(std::string_view text, const std::filesystem::path& path, bool overwrite) {
    checkTextWritable(path, overwrite);
    namingFile(path, [&] {
        const StagingFolder staging(path);
        writeWholeFile(staging.file(), text);
        staging.publish(overwrite);
    });
}

void checkTextWritable(const std::filesystem::path& path, bool overwrite) {
    namingFile(path, [&] {
        if (formatNamedBy(path) != nullptr) {
            throw UsageError("this is the name of an image; text needs a name such as table.csv");
        }
        requirePlaceForFile(path);
        if (!overwrite) {
            requireAbsent(path);
        }
    });
}

}  // namespace voxlens
