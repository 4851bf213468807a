#include "io/storage/recoding.h"

#include <filesystem>

namespace voxlens {
namespace {

/// Paths are the standard library's way between UTF-8 and UTF-16.
template <class Convert>
auto recoded(const Convert& convert) -> decltype(convert()) {
    try {
        return convert();
    } catch (const std::filesystem::filesystem_error&) {
        return {};
    }
}

std::string textOfLetters(const std::u16string& letters) {
    const std::u8string text = recoded([&] { return std::filesystem::path(letters.c_str()).u8string(); });
    return {text.begin(), text.end()};
}

}  // namespace

std::string textOfUtf16(std::string_view bytes, bool bigEndian) {
    std::u16string letters;
    for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        letters += static_cast<char16_t>(bigEndian ? first << 8 | second : second << 8 | first);
    }
    return textOfLetters(letters);
}

std::string textOfLatin1(std::string_view bytes) {
    std::u16string letters;
    for (const unsigned char byte : bytes) {
        letters += byte;
    }
    return textOfLetters(letters);
}

std::u16string utf16Of(const std::string& text) {
    return recoded([&] { return std::filesystem::path(std::u8string(text.begin(), text.end())).u16string(); });
}

}  // namespace voxlens
