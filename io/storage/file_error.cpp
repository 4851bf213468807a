#include "io/storage/file_error.h"

#include "io/image_writer.h"

namespace voxlens {

void rethrowNaming(const std::filesystem::path& path) {
    try {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const FileError&) {
        throw;
    } catch (const OutputExists&) {
        throw;
    } catch (const RawLayoutNeeded& error) {
        throw RawLayoutNeeded(path.string() + ": " + error.what(), error.guess());
    } catch (const PartNeeded& error) {
        throw PartNeeded(path.string() + ": " + error.what(), error.parts(), error.kind());
    } catch (const ValuesDoNotFit& error) {
        throw ValuesDoNotFit(path.string() + ": " + error.what());
    } catch (const UsageError& error) {
        throw UsageError(path.string() + ": " + error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        throw FileError(path, error.code().message());
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(path.string() + ": there is no room in memory for its voxels; close other programs");
    } catch (const OutOfMemory& error) {
        const std::string_view cause = error.what();
        throw OutOfMemory((cause.starts_with("there is no room") ? path.string() + ": " : "") + error.what());
    } catch (const std::exception& error) {
        throw FileError(path, error.what());
    }
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(
        shown, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace voxlens
