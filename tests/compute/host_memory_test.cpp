#include "compute/image/host_memory.h"

#include <gtest/gtest.h>

#include <fstream>

#include "tests/io/scratch_folder.h"

namespace voxlens {
namespace {

TEST(HostMemory, TheLimitOfAContainer_IsTheLeastOnTheWayUp_InEitherVersion) {
    const ScratchFolder root;
    const auto put = [&](const std::string& name, const char* text) {
        std::filesystem::create_directories((root / name).parent_path());
        std::ofstream(root / name) << text;
    };
    put("proc/self/cgroup", "0::/job/step\n");
    put("sys/fs/cgroup/job/step/memory.max", "max\n");
    EXPECT_EQ(controlGroupLimit(root.path()), std::nullopt);
    put("sys/fs/cgroup/job/memory.max", "5000\n");
    put("sys/fs/cgroup/memory.max", "7000\n");
    EXPECT_EQ(controlGroupLimit(root.path()), 5000);
    put("proc/self/cgroup", "3:cpu:/other\n2:blkio,memory:/unmounted\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "900\n");
    EXPECT_EQ(controlGroupLimit(root.path()), 900);
}

}  // namespace
}  // namespace voxlens
