#include "io/open_file.h"

#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/storage/file_error.h"
#include "io/storage/note.h"

namespace voxlens {
namespace {

void refuseVendorFormat(const std::filesystem::path& path) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> vendors{{{".czi", "Zeiss CZI"},
                                                                                    {".nd2", "Nikon ND2"},
                                                                                    {".lif", "Leica LIF"},
                                                                                    {".txm", "Zeiss TXM"},
                                                                                    {".txrm", "Zeiss TXRM"}}};
    for (const auto& [extension, name] : vendors) {
        if (lowerCase(path.extension().string()) == extension) {
            throw Error(std::string(name) + " files cannot be read; convert it to OME-TIFF with Bio-Formats: " +
                        "bfconvert INPUT" + std::string(extension) + " OUTPUT.ome.tif");
        }
    }
}

const Format& formatToRead(const ReadJob& job) {
    refuseVendorFormat(job.path);
    if (job.bytes->size() == 0) {
        throw Error("the file is empty; copy it again");
    }
    const Format* format = formatOf(job.path, *job.bytes);
    if (format == nullptr) {
        throw Error("unknown format");
    }
    return *format;
}

}  // namespace

OpenFile openFile(const std::filesystem::path& path, const ReadOptions& options, const Progress& progress) {
    return namingFile(path, [&] {
        const ReadJob job{path, bytesOfFile(path), options, progress};
        const Format& format = formatToRead(job);
        if (!format.namesAxes && options.axes.find('x') != std::string::npos) {
            throw UsageError(format.name + " files fix their own x and y; give axes from t, c and z only");
        }
        OpenFile file{format.read(job)};
        try {
            const std::string text = format.embedsNote ? file.stored.note : readSidecar(path);
            if (!text.empty()) {
                const Note note = parseNote(text);
                applyNote(note, file.stored.info);
                file.provenance = note.provenance;
            }
        } catch (const Error& error) {
            file.stored.warnings.push_back(std::string("the recorded history is ignored: ") + error.what());
        }
        return file;
    });
}

}  // namespace voxlens
