// libFuzzer's entry point. Seed it with samples as parse_sample.h describes them; findings become damage tests.
//
//   CXX=clang++ CXXFLAGS=-fsanitize=fuzzer-no-link,address,undefined cmake --preset dev -B build-fuzz -DVOXLENS_FUZZ=ON
//   cmake --build build-fuzz --target io-fuzzer && build-fuzz/bin/io-fuzzer CORPUS

#include "compute/image/error.h"
#include "tests/io/fuzz/parse_sample.h"
#include "tests/io/scratch_folder.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
    static const voxlens::ScratchFolder folder;
    try {
        voxlens::parseSample({bytes, count}, folder.path());
    } catch (const voxlens::Error&) {
        return 0;
    }
    return 0;
}
