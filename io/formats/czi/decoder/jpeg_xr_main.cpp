// voxlens-jpegxr answers the requests of jpeg_xr_messages.h. jxrlib trusts its input and crashes on damaged data, so it
// runs here and not in the programs that need it.

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "io/formats/czi/jpeg_xr_messages.h"
#include "platform/child_process.h"

// Last, as it defines min and max.
#include <JXRGlue.h>

namespace voxlens {
namespace {

/// Nothing is freed after a failure, as the program then ends.
bool decodeJpegXr(const JpegXrRequest& request, std::vector<U8>& coded, std::vector<U8>& pixels) {
    WMPStream* stream = nullptr;
    PKImageDecode* decoder = nullptr;
    if (CreateWS_Memory(&stream, coded.data(), coded.size()) < 0 || PKImageDecode_Create_WMP(&decoder) < 0 ||
        decoder->Initialize(decoder, stream) < 0) {
        return false;
    }
    PKPixelInfo format{};
    format.pGUIDPixFmt = &decoder->guidPixFormat;
    const std::size_t pixelBytes = static_cast<std::size_t>(request.samples) * request.sampleBytes;
    const auto width = static_cast<int>(decoder->uWidth);
    const auto height = static_cast<int>(decoder->uHeight);
    if (PixelFormatLookup(&format, LOOKUP_FORWARD) < 0 || format.cbitUnit != 8 * pixelBytes ||
        std::abs(std::int64_t{width} - request.width) > 2 || std::abs(std::int64_t{height} - request.height) > 2) {
        return false;
    }
    decoder->WMP.wmiSCP.uAlphaMode = (format.grBit & PK_pixfmtHasAlpha) != 0 ? 2 : 0;
    std::vector<U8> decoded(pixelBytes * width * height);
    const PKRect all{0, 0, width, height};
    if (decoder->Copy(decoder, &all, decoded.data(), pixelBytes * width) < 0) {
        return false;
    }
    // A tile may be a pixel or two off the size that the directory gives. Zeiss's own reader crops or pads it too.
    pixels.assign(pixelBytes * request.width * request.height, 0);
    for (int y = 0; y < height && y < request.height; ++y) {
        std::copy_n(&decoded[pixelBytes * width * y], pixelBytes * (width < request.width ? width : request.width),
                    &pixels[pixelBytes * request.width * y]);
    }
    for (std::size_t at = 0; request.samples >= 3 && (format.grBit & PK_pixfmtBGR) == 0 && at < pixels.size();
         at += pixelBytes) {
        U8* const red = &pixels[at];
        std::swap_ranges(red, red + request.sampleBytes, red + 2L * request.sampleBytes);
    }
    decoder->Release(&decoder);
    stream->Close(&stream);
    return true;
}

}  // namespace
}  // namespace voxlens

int main() {
    using namespace voxlens;
    platform::becomeChild();
    std::vector<U8> coded;
    std::vector<U8> pixels;
    for (JpegXrRequest request; platform::receiveFromParent(&request, sizeof request);) {
        coded.resize(request.codedBytes);
        if (!platform::receiveFromParent(coded.data(), request.codedBytes) || !decodeJpegXr(request, coded, pixels) ||
            !platform::sendToParent(pixels.data(), std::ssize(pixels))) {
            std::_Exit(1);
        }
    }
    return 0;
}
