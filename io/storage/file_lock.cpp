#include "io/storage/file_lock.h"

#include <xxhash.h>

#include "io/storage/file_error.h"
#include "io/storage/staging_folder.h"

namespace voxlens {

FileLock::FileLock(const std::filesystem::path& output, IfTaken ifTaken)
    : file_(withSystemErrors([&] {
          const std::string name = output.filename().string();
          return platform::LockFile(
              folderOf(output) / (".voxlens-lock-" + std::to_string(XXH3_64bits(name.data(), name.size()))),
              ifTaken == IfTaken::Wait);
      })) {
    if (!file_.held()) {
        throw Error("another run is writing it now; wait for that, or choose another name");
    }
}

}  // namespace voxlens
