#include "tests/io/fuzz/parse_sample.h"

#include "io/formats/format_table.h"
#include "io/kernel_text.h"
#include "io/storage/note.h"
#include "io/storage/placement.h"

namespace voxlens {
namespace {

void readCorners(StoredImage stored) {
    repairGeometry(stored.info.geometry, stored.warnings);
    const ImageInfo& info = stored.info;
    const Index3 size = info.region().intersected(Region::whole({40, 40, 8})).size;
    stored.read({}, Region::whole(size), {});
    stored.read({info.channels - 1, info.times - 1},
                {{info.size[0] - size[0], info.size[1] - size[1], info.size[2] - size[2]}, size}, {});
    std::ranges::for_each(stored.reducedLevels, readCorners);
}

void readZarrSample(const std::string& name, std::string_view content, const std::filesystem::path& store) {
    std::filesystem::remove_all(store);
    std::filesystem::create_directories(store / "0");
    writeWholeFile(store / "0/.zarray",
                   R"({"shape": [2, 3, 4], "chunks": [2, 3, 4], "dtype": "|u1", "compressor": null})");
    for (const char* chunk : {"0.0", "0.0.0", "c.0.0"}) {
        writeWholeFile(store / chunk, content);
    }
    writeWholeFile(store / name, content);
    readCorners(omeZarrFormat().read({store, nullptr}));
}

}  // namespace

void parseSample(std::string_view sample, const std::filesystem::path& folder) {
    const std::string name(sample.substr(0, sample.find('\n')));
    const std::string content(sample.substr(std::min(name.size() + 1, sample.size())));
    const Format* format = formatNamedBy(name);
    if (name == "kernel") {
        const Volume kernel = parseKernelText(content);
        const Volume again = parseKernelText(formatKernelText(kernel));
        if (again.size() != kernel.size() || !std::ranges::equal(again.values<double>(), kernel.values<double>())) {
            throw std::logic_error("a kernel does not survive being written and read");
        }
    } else if (name == "note") {
        formatNote(parseNote(content));
    } else if (name == ".zarray" || name == ".zattrs" || name == "zarr.json") {
        readZarrSample(name, content, folder / "sample.zarr");
    } else if (format != nullptr && !format->folder && format->name != "DICOM" && format->name != "HDF5") {
        ReadJob job{folder / std::filesystem::path(name).filename(), bytesInMemory(content)};
        if (format->name == "Imaris" || format->name == "MINC2") {
            writeWholeFile(job.path, content);
        }
        try {
            readCorners(format->read(job));
        } catch (const PartNeeded& need) {
            job.options.part = need.parts().back().id;
            readCorners(format->read(job));
        }
    }
}

}  // namespace voxlens
