#include "io/file_stack.h"

#include <map>
#include <set>

#include "compute/image/text.h"
#include "io/formats/companion_file.h"
#include "io/formats/dicom/dicom_series.h"
#include "io/formats/format_table.h"
#include "io/storage/array_shape.h"
#include "io/storage/file_error.h"
#include "io/storage/staging_folder.h"

namespace voxlens {
namespace {

using Paths = std::vector<std::filesystem::path>;

constexpr std::string_view nameDigits = "0123456789";

/// The runs of digits in a name, without their leading zeros, and the name with a # for each.
struct NumberedName {
    explicit NumberedName(std::string_view name) {
        for (std::size_t at = 0; at < name.size();) {
            const std::size_t end = std::min(name.find_first_not_of(nameDigits, at), name.size());
            if (end == at) {
                pattern += lowerCase(name.substr(at, 1));
                key += pattern.back();
                ++at;
                continue;
            }
            at = std::min(name.find_first_not_of('0', at), end - 1);
            numbers.emplace_back(name.substr(at, end - at));
            pattern += '#';
            key += std::string{'0', static_cast<char>(end - at)} + numbers.back();
            at = end;
        }
    }

    std::string pattern;
    std::string key;  ///< Sorts naturally, as each number follows its length.
    std::vector<std::string> numbers;
};

void sortNaturally(Paths& paths) {
    std::map<std::pair<std::string, std::string>, std::filesystem::path> ordered;
    for (const auto& path : paths) {
        ordered[{NumberedName(path.string()).key, path.string()}] = path;
    }
    paths.clear();
    for (const auto& entry : ordered) {
        paths.push_back(entry.second);
    }
}

bool isHiddenFile(const std::filesystem::path& path) {
    return path.filename().string().starts_with('.');
}

/// The format of a file that may be a slice; null for the files that systems and scanners leave beside slices.
const Format* sliceFormatOf(const std::filesystem::path& path) {
    if (isHiddenFile(path) || lowerCase(path.filename().string()).starts_with("dicomdir")) {
        return nullptr;
    }
    const Format* named = formatNamedBy(path);
    // Some scanners call their DICOM files .img or .dat.
    const std::string extension = lowerCase(path.extension().string());
    const bool vague =
        named == formatNamedBy(".raw") ||
        (extension == ".img" && !std::filesystem::exists(std::filesystem::path(path).replace_extension(".hdr")));
    return named != nullptr && !vague ? named : formatOf(path, *bytesOfFile(path));
}

bool isDicomFormat(const Format* format) {
    return format != nullptr && format->name == "DICOM";
}

Paths dicomFilesBelow(const std::filesystem::path& folder, const Progress& progress) {
    constexpr int depthLimit = 6;
    constexpr int strangerLimit = 2000;  // Past so many other files with no DICOM among them, this is no study.
    Paths found;
    int strangers = 0;
    std::filesystem::recursive_directory_iterator entry(folder,
                                                        std::filesystem::directory_options::skip_permission_denied);
    for (; entry != end(entry) && (strangers < strangerLimit || !found.empty()); ++entry) {
        progress.report(0);
        if (entry.depth() >= depthLimit || isHiddenFile(entry->path())) {
            entry.disable_recursion_pending();
        }
        if (entry->is_regular_file() && isDicomFormat(sliceFormatOf(entry->path()))) {
            found.push_back(entry->path());
        } else {
            ++strangers;
        }
    }
    sortNaturally(found);
    return found;
}

void warnOfNumbering(const Paths& slices, std::vector<std::string>& warnings) {
    std::vector<NumberedName> names;
    for (const auto& slice : slices) {
        names.emplace_back(slice.filename().string());
    }
    const auto alike = [&](const NumberedName& name) { return name.pattern == names.front().pattern; };
    if (!std::ranges::all_of(names, alike)) {
        return;
    }
    std::vector<std::size_t> varying;
    for (std::size_t i = 0; i < names.front().numbers.size(); ++i) {
        if (std::ranges::any_of(
                names, [&](const NumberedName& name) { return name.numbers[i] != names.front().numbers[i]; })) {
            varying.push_back(i);
        }
    }
    if (varying.size() > 1) {
        warnings.emplace_back(
            "several numbers vary in the file names; if one counts channels or time points, set the axes");
    }
    const auto tooLong = [&](const NumberedName& name) { return name.numbers[varying[0]].size() > 18; };
    if (varying.size() != 1 || std::ranges::any_of(names, tooLong)) {
        return;
    }
    std::vector<std::int64_t> steps;
    for (std::size_t i = 1; i < names.size(); ++i) {
        steps.push_back(std::stoll(names[i].numbers[varying[0]]) - std::stoll(names[i - 1].numbers[varying[0]]));
    }
    const auto gap =
        std::ranges::find_if(steps, [least = std::ranges::min(steps)](std::int64_t step) { return step > least; });
    if (gap != steps.end()) {
        const auto index = static_cast<std::size_t>(gap - steps.begin());
        warnings.push_back("the numbering has a gap between " + slices[index].filename().string() + " and " +
                           slices[index + 1].filename().string() + "; slices may be missing");
    }
}

/// Leaves out the files that hold the voxels of a header among them, such as a.img beside a.hdr.
void dropDataFiles(Paths& files) {
    const auto stemAndKind = [](const std::filesystem::path& path) {
        const std::string name = lowerCase(path.string());
        const std::size_t length = name.size() - extensionOf(path).size();
        return std::pair(name.substr(0, length), name.substr(length));
    };
    std::set<std::string> headers;
    for (const auto& file : files) {
        if (const auto [stem, kind] = stemAndKind(file);
            kind.starts_with(".hdr") || kind == ".mhd" || kind == ".nhdr") {
            headers.insert(stem);
        }
    }
    std::erase_if(files, [&](const std::filesystem::path& file) {
        const auto [stem, kind] = stemAndKind(file);
        return headers.contains(stem) && (kind.starts_with(".img") || formatNamedBy(file) == formatNamedBy(".raw"));
    });
}

OpenFile stackOfSlices(const Paths& slices, const ReadOptions& options) {
    OpenFile stack = openFile(slices.front(), options);
    const ImageInfo first = stack.stored.info;
    if (slices.size() == 1 || stack.stored.spansFiles) {
        return stack;
    }
    if (first.size[2] > 1) {
        throw FileError(slices.front(), "this is a volume, and only 2D files form a stack; open one file at a time");
    }
    const auto last = std::make_shared<std::pair<std::int64_t, StoredImage>>(0, stack.stored);
    const auto readPlane = [slices, options, first, last](Frame frame, const Region& region) {
        const std::filesystem::path& path = slices[region.start[2]];
        if (last->first != region.start[2]) {
            StoredImage slice = openFile(path, options).stored;
            if (describeShape(slice.info) != describeShape(first)) {
                throw FileError(path, "this slice is " + describeShape(slice.info) + " and " +
                                          slices.front().filename().string() + " is " + describeShape(first) +
                                          "; move the odd one away");
            }
            *last = {region.start[2], std::move(slice)};
        }
        return namingFile(path, [&] { return last->second.read(frame, region.slab(2, 0), {}); });
    };
    stack.stored.info.size[2] = std::ssize(slices);
    stack.stored.info.chunk = first.size;
    stack.stored.read = readByPlanes(first.type, readPlane);
    stack.stored.inMemory = false;
    stack.stored.sequential = false;
    warnOfNumbering(slices, stack.stored.warnings);
    return stack;
}

/// Keeps the largest set of files that are named alike, if it is most of them. Scanners add previews and the like.
void dropStrangers(Paths& slices, std::vector<std::string>& warnings) {
    const auto patternOf = [](const std::filesystem::path& path) {
        return NumberedName(path.filename().string()).pattern;
    };
    std::map<std::string, std::size_t> counts;
    for (const auto& slice : slices) {
        ++counts[patternOf(slice)];
    }
    const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    if (counts.size() == 1) {
        return;
    }
    if (2 * most->second <= slices.size()) {
        warnings.emplace_back(
            "the files are not named as one series; all of them are stacked, in the order of their names");
        return;
    }
    const auto stranger = [&](const std::filesystem::path& path) { return patternOf(path) != most->first; };
    const std::string example = std::ranges::find_if(slices, stranger)->filename().string();
    const std::size_t dropped = std::erase_if(slices, stranger);
    warnings.push_back(example + (dropped > 1 ? " and " + std::to_string(dropped - 1) + " more are" : " is") +
                       " named unlike the slices and left out");
}

}  // namespace

OpenFile openFolder(const std::filesystem::path& folder, const ReadOptions& options, const Progress& progress) {
    return namingFile(folder, [&]() -> OpenFile {
        Paths slices;
        Paths headerless;
        Paths unknown;
        bool dicom = false;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            progress.report(0);
            // A link to a slice that is gone must fail by name, and not shorten the stack.
            const bool lost = !entry.exists() && formatNamedBy(entry.path()) != nullptr;
            if ((entry.is_regular_file() || lost) && !isHiddenFile(entry.path())) {
                const Format* format = sliceFormatOf(entry.path());
                dicom = dicom || isDicomFormat(format);
                Paths& known = format == formatNamedBy(".raw") ? headerless : slices;
                (format == nullptr ? unknown : known).push_back(entry.path());
            }
        }
        if (!options.raw && (dicom || slices.empty() || findCompanion(folder / "DICOMDIR", "DICOMDIR"))) {
            if (const Paths files = dicomFilesBelow(folder, progress); !files.empty()) {
                return {readDicomSeries(files, options, progress)};
            }
        }
        if (options.raw && headerless.empty()) {  // Such as scan.001 and scan.002.
            slices.insert(slices.end(), unknown.begin(), unknown.end());
        } else if (options.raw || slices.empty()) {
            slices = headerless;
        } else {
            dropDataFiles(slices);
        }
        if (slices.empty()) {
            const bool zarr = formatNamedBy((folder / "").parent_path()) == formatNamedBy(".zarr");
            throw Error(zarr ? "the store has no Zarr metadata; copy it again with its hidden files"
                             : "the folder holds no image files");
        }
        sortNaturally(slices);
        std::vector<std::string> warnings;
        dropStrangers(slices, warnings);
        OpenFile stack = stackOfSlices(slices, options);
        stack.stored.warnings.insert(stack.stored.warnings.end(), warnings.begin(), warnings.end());
        return stack;
    });
}

OpenFile openFileStack(const Paths& paths, const ReadOptions& options, const Progress& progress) {
    return namingFile(folderOf(paths.front()), [&]() -> OpenFile {
        Paths slices;
        Paths dicom;
        for (const auto& path : paths) {
            progress.report(0);
            if (std::filesystem::is_directory(path)) {
                throw FileError(path, "a folder cannot be one of several inputs; open it alone");
            }
            if (const Format* format = sliceFormatOf(path); format != nullptr || options.raw) {
                (isDicomFormat(format) && !options.raw ? dicom : slices).push_back(path);
            }
        }
        if (!dicom.empty()) {
            sortNaturally(dicom);
            return {readDicomSeries(dicom, options, progress)};
        }
        if (slices.empty()) {
            throw Error("none of the chosen files is an image");
        }
        if (!options.raw) {
            dropDataFiles(slices);
        }
        sortNaturally(slices);
        OpenFile stack = stackOfSlices(slices, options);
        stack.stackedFiles = slices.size() > 1 && !stack.stored.spansFiles ? slices.size() : 0;
        return stack;
    });
}

}  // namespace voxlens
