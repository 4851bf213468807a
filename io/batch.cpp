#include "io/batch.h"

#include <set>

#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

bool holdsDicom(const std::filesystem::path& input) {
    std::filesystem::path file = input;
    std::error_code failed;
    for (std::filesystem::recursive_directory_iterator entry(input, failed); !failed && entry != end(entry);
         entry.increment(failed)) {
        if (entry->is_regular_file() && !entry->path().filename().string().starts_with('.')) {
            file = entry->path();
            break;
        }
    }
    try {
        return formatOf(file, *bytesOfFile(file)) == formatNamedBy(".dcm");
    } catch (const Error&) {
        return false;  // Reading it will say what is wrong.
    }
}

std::string batchOutputName(const std::filesystem::path& input, const std::string& suffix, std::string extension) {
    const std::filesystem::path whole = (std::filesystem::absolute(input) / "").lexically_normal().parent_path();
    const Format* format = formatNamedBy(whole);
    const std::string own = format == nullptr ? "" : extensionOf(whole);
    std::string stem = whole.filename().string();
    stem.resize(stem.size() - own.size());
    std::ranges::replace(stem, ':', '-');
    std::ranges::replace(stem, '#', '-');  // These would ask for a file a slice.
    if (extension.empty()) {
        extension = format != nullptr && format->writes(lowerCase(own)) ? own : holdsDicom(input) ? ".nii.gz" : ".tif";
    }
    return stem + suffix + (extension.starts_with('.') ? "" : ".") + extension;
}

}  // namespace

std::vector<BatchItem> runBatch(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& folder,
                                const std::string& extension, const BatchWork& work, const Progress& progress,
                                const std::string& suffix) {
    if (const Format* format = formatNamedBy("name." + extension);
        !extension.empty() && (format == nullptr || !format->writes(lowerCase(extensionOf("name." + extension))) ||
                               extension.find('/') != std::string::npos)) {
        throw UsageError("the format " + excerpt(extension) +
                         " cannot be written; use an extension such as tif or nii.gz");
    }
    namingFile(folder, [&] { std::filesystem::create_directories(folder); });
    const auto identityOf = [](const std::filesystem::path& path) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    };
    std::set<std::filesystem::path> taken;
    for (const auto& input : inputs) {
        taken.insert(identityOf(input));
    }
    std::vector<BatchItem> items;
    for (const auto& input : inputs) {
        const Progress share = progress.share(items.size(), inputs.size());
        BatchItem& item = items.emplace_back(BatchItem{input, {}});
        try {
            share.report(0);
            item.output = folder / batchOutputName(input, suffix, extension);
            if (!taken.insert(identityOf(item.output)).second) {
                throw FileError(input,
                                "its output " + item.output.string() +
                                    " would replace an input or another output; choose another folder or rename it");
            }
            item.warnings = work(item, share);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            const bool named = std::string_view(error.what()).starts_with(input.string());
            item.failure = (named ? "" : input.string() + ": ") + error.what();
        }
    }
    return items;
}

}  // namespace voxlens
