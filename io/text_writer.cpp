#include "io/text_writer.h"

#include "io/formats/format_table.h"
#include "io/storage/file_error.h"
#include "io/storage/staging_folder.h"

namespace voxlens {

void writeText(std::string_view text, const std::filesystem::path& path, bool overwrite) {
    writeTextInPieces([text](const TextSink& write) { write(text); }, path, overwrite);
}

void writeTextInPieces(const std::function<void(const TextSink&)>& produce, const std::filesystem::path& path,
                       bool overwrite) {
    checkTextWritable(path, overwrite);
    const StagingFolder staging = namingFile(path, [&] { return StagingFolder(path); });
    const auto sink = namingFile(path, [&] { return createFile(staging.file()); });
    std::int64_t length = 0;
    produce([&](std::string_view piece) {
        namingFile(path, [&] { sink->writeText(length, piece); });
        length += std::ssize(piece);
    });
    namingFile(path, [&] {
        sink->finish();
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
