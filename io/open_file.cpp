#include "io/open_file.h"

#include "compute/image/text.h"
#include "io/formats/companion_file.h"
#include "io/formats/format_table.h"
#include "io/formats/scene_choice.h"
#include "io/storage/file_error.h"
#include "io/storage/note.h"

namespace voxlens {
namespace {

void refuseVendorFormat(const std::filesystem::path& path) {
    static const std::map<std::string, std::string> vendors{
        {".lof", "Leica LOF"},   {".xlef", "Leica XLEF"}, {".oib", "Olympus OIB"}, {".oif", "Olympus OIF"},
        {".oir", "Olympus OIR"}, {".txm", "Zeiss TXM"},   {".txrm", "Zeiss TXRM"}, {".zvi", "Zeiss ZVI"}};
    if (const auto vendor = vendors.find(lowerCase(path.extension().string())); vendor != vendors.end()) {
        throw Error(vendor->second + " files cannot be read; " + conversionAdvice(vendor->first));
    }
}

bool isImgWithoutHeader(const std::filesystem::path& path) {
    const std::string stem = path.stem().string();
    return lowerCase(path.extension().string()) == ".img" && !findCompanion(path, stem + ".hdr") &&
           !findCompanion(path, stem + ".hdr.gz");
}

const Format& formatToRead(const ReadJob& job) {
    if (!job.bytes) {
        return *formatNamedBy(".zarr");
    }
    if (job.bytes->size() == 0) {
        throw Error("the file is empty; copy it again");
    }
    const Format* format = job.options.raw ? nullptr : formatOf(job.path, *job.bytes);
    if (job.options.raw || (format == formatNamedBy(job.path) && isImgWithoutHeader(job.path))) {
        return *formatNamedBy(".raw");
    }
    if (format == nullptr || format->folder) {
        if (const std::string head = job.bytes->text(0, 4); head.starts_with("\x1f\x8b") || head == "PK\3\4") {
            throw Error("this is a gzip or zip archive; unpack it first");
        }
        throw Error("neither its name nor its content is of a known format; if it has no header, open it as raw");
    }
    return *format;
}

}  // namespace

OpenFile openFile(const std::filesystem::path& path, const ReadOptions& options, const Progress& progress) {
    return namingFile(path, [&] {
        refuseVendorFormat(path);
        const ReadJob job{path, std::filesystem::is_directory(path) ? nullptr : bytesOfFile(path), options, progress};
        const Format& format = formatToRead(job);
        if (!format.namesAxes && options.axes.find('x') != std::string::npos) {
            throw UsageError(format.name + " files fix their own x and y; give axes from t, c and z only");
        }
        OpenFile file{format.read(job)};
        try {
            const std::string text = format.embedsNote ? file.stored.note : readSidecar(path);
            if (!text.empty()) {
                const Note note = parseNote(text);
                applyNote(note, format.keeps, file.stored);
                file.stored.depthUnknown = file.stored.depthUnknown && file.stored.info.geometry != note.geometry;
                file.provenance = note.provenance;
            }
        } catch (const Error& error) {
            file.stored.warnings.push_back(std::string("the recorded history is ignored: ") + error.what());
        }
        return file;
    });
}

}  // namespace voxlens
