#include <gmock/gmock.h>

#include <future>

#include "platform/child_process.h"
#include "platform/system.h"
#include "tests/io/scratch_folder.h"

namespace voxlens::platform {
namespace {

using namespace std::chrono_literals;

TEST(Platform, AFile_IsWrittenAndReadAtAnyOffset_UnderAnyName_AndCanBeReplacedWhileOpen) {
    const ScratchFolder folder;
    const std::filesystem::path path = folder.path() / u8"µm 画像.raw";
    File written(path, File::Mode::Create);
    written.write(3, "def", 3);
    written.write(0, "abc", 3);
    written.close();
    File(path, File::Mode::Change).write(1, "B", 1);
    flushToDisk(path);
    flushToDisk(folder.path());
    const File file(path, File::Mode::Read);
    std::filesystem::rename(path, folder / "moved");
    std::string text(10, '.');
    EXPECT_EQ(file.read(1, text.data(), 10), 5);
    EXPECT_EQ(file.read(99, text.data(), 10), 0);
    EXPECT_EQ(text, "Bcdef.....");
    EXPECT_EQ(file.size(), 6);
    EXPECT_THAT([&] { File(path, File::Mode::Read); },
                testing::ThrowsMessage<std::system_error>(testing::StartsWith("cannot open the file: ")));
    EXPECT_TRUE(isWritableFolder(folder.path()));
    EXPECT_FALSE(isWritableFolder(folder / "none"));
}

TEST(Platform, ALock_HasOneHolder_AndLeavesNoFile) {
    const ScratchFolder folder;
    auto first = std::make_unique<LockFile>(folder / "lock", false);
    EXPECT_TRUE(first->held());
    EXPECT_FALSE(LockFile(folder / "lock", false).held());
    auto waiting = std::async(std::launch::async, [&] { return LockFile(folder / "lock", true).held(); });
    EXPECT_EQ(waiting.wait_for(50ms), std::future_status::timeout);
    first.reset();
    EXPECT_TRUE(waiting.get());
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    EXPECT_THROW(LockFile(folder / "none" / "lock", true), std::system_error);
}

TEST(Platform, AChild_Answers_IsSeenToBeSilent_AndToHaveGone) {
    const std::filesystem::path program = folderOfThisCode() / "echo-child";
    ASSERT_TRUE(ChildProcess::exists(program));
    const ChildProcess child(program);
    char letter = 0;
    const auto answer = [&] { return child.receive(&letter, 1, 60s); };
    EXPECT_EQ(child.receive(&letter, 1, 20ms), 0);
    child.send("a", 1);
    EXPECT_EQ(answer(), 1);
    EXPECT_EQ(letter, 'a');
    child.send("", 1);
    EXPECT_EQ(answer(), std::nullopt);
    child.send("b", 1);
    EXPECT_THROW(ChildProcess(folderOfThisCode() / "none"), std::system_error);
}

}  // namespace
}  // namespace voxlens::platform
