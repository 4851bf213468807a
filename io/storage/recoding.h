#pragma once

#include <string>

namespace voxlens {

// Text that is not in the encoding that it claims gives nothing.

/// Up to the first zero.
std::string textOfUtf16(std::string_view bytes, bool bigEndian = false);
std::string textOfLatin1(std::string_view bytes);
std::u16string utf16Of(const std::string& text);

}  // namespace voxlens
