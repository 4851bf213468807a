#pragma once

#include <future>
#include <map>
#include <span>
#include <type_traits>
#include <typeinfo>

#include "compute/device/device_list.h"
#include "compute/device/device_volume.h"
#include "compute/device/program_source.h"
#include "compute/image/progress.h"
#include "compute/image/volume.h"

namespace voxlens {

/// Departures from what suits the device. With them, tests run every path on whatever device there is.
struct DeviceOverrides {
    std::optional<bool> gpuSchedule{};
    bool withoutFp64 = false;
    bool portableOnly = false;      ///< No vendor's instructions.
    bool alwaysSpecialise = false;  ///< Wait for specialised programs, however small the work.
    std::optional<std::int64_t> workPerLaunch{};
};

/// How readily work gives way to something more urgent.
struct Pace {
    bool shortLaunches = false;
    std::function<void()> whileCompiling{};  ///< Is called every few milliseconds. It may use the device, and throw.
};

/// How many work-groups run, and how large each is.
struct LaunchGrid {
    Index3 groups{1, 1, 1};
    Index3 groupSize{1, 1, 1};
};

/// A kernel argument that reserves local memory.
struct LocalBytes {
    std::int64_t count;
};

/// A kernel argument whose layout is only known at run time.
using ArgumentBytes = std::vector<std::byte>;

/// `value` as a kernel argument of `type`.
ArgumentBytes voxelArgument(VoxelType type, double value);

inline std::array<std::int32_t, 4> int4Of(const Index3& values) {
    return {static_cast<std::int32_t>(values[0]), static_cast<std::int32_t>(values[1]),
            static_cast<std::int32_t>(values[2])};
}

/// copy.cl, for voxels of `type`.
ProgramSource copyProgram(VoxelType type);

/// A kernel that walks its first volume with FOR_ROWS.
struct RowKernel {
    const ProgramSource& source;
    const char* name;
    double cost = 32;        ///< As Device::inSlabs takes it.
    std::int64_t lanes = 1;  ///< The voxels that a work-item takes at a time.
    bool fewGroups = false;  ///< As Device::overRows takes it.
};

/// One OpenCL device with its queue, memory and programs. For use by one thread.
class Device {
public:
    explicit Device(const DeviceInfo& info, const DeviceOverrides& overrides = {});
    ~Device();

    const DeviceInfo& info() const;

    /// Many small work-items, rather than a few that sweep whole rows.
    bool gpuSchedule() const;
    bool hasFp64() const;

    /// Throws the DeviceError on which the engine gives the work to a device that has it.
    void requireFp64() const;

    /// False once the device has been lost.
    bool responds();

    std::int64_t localMemoryBytes() const;
    std::int64_t largestGroup() const;

    /// What a vector register of a CPU holds.
    std::int64_t vectorBytes() const;

    /// The LANES of float_lanes.cl.
    std::int64_t floatLanes() const { return gpuSchedule() ? 1 : std::min<std::int64_t>(vectorBytes() / 4, 16); }
    std::int64_t argumentBytes() const;

    void swapPace(Pace& other) noexcept;

    /// Freed memory is kept for reuse only while all buffers stay within `bytes`.
    void setMemoryBudget(std::int64_t bytes);

    /// What work that is quicker with more memory may take: the rest of the budget, and at least a sixteenth of it.
    std::int64_t spareBytes() const;

    /// The most bytes of buffers that were in use at once since the last call.
    std::int64_t takePeakBytes();

    BufferPtr allocate(std::int64_t bytes);
    DeviceVolume allocate(VoxelType type, const Region& region);
    static std::int64_t bytesHeldBy(const DeviceVolume& volume);

    /// A small buffer that starts as a copy of `values`.
    template <class T>
    BufferPtr table(const std::vector<T>& values) {
        return tableOf(std::as_bytes(std::span(values)));
    }

    template <class T>
    std::vector<T> read(const BufferPtr& buffer, std::int64_t count, std::int64_t first = 0) {
        std::vector<T> values(count);
        readInto(buffer, first * sizeof(T), std::as_writable_bytes(std::span(values)));
        return values;
    }

    /// An int that starts as 0, for a kernel to set.
    BufferPtr flag() { return table(std::vector<std::int32_t>{0}); }
    bool isSet(const BufferPtr& flagBuffer) { return read<std::int32_t>(flagBuffer, 1).front() != 0; }

    /// `values` as an array of the type Real of layout.cl.
    ArgumentBytes reals(std::span<const double> values) const;

    /// Whether volumes are used where they lie in host memory, so that upload and download cost nothing.
    bool usesHostMemory() const { return !gpuSchedule(); }

    /// `region` of an image, from a volume whose first voxel is at `start` in that image.
    DeviceVolume upload(const Volume& volume, const Index3& start, const Region& region);
    Volume download(const DeviceVolume& volume);

    /// The same as upload for voxels that were read for the device alone, which count against the budget wherever they
    /// lie.
    DeviceVolume adopt(const Volume& volume, const Region& region);

    /// Makes room for `region`. Another thread fills it by calling the result as it would upload, or on a device that
    /// uses host memory as it would adopt, while the device goes on with other work.
    using Upload = std::function<DeviceVolume(const Volume& volume, const Index3& start)>;
    Upload uploadBeside(VoxelType type, const Region& region);

    /// Starts filling the box of `to` at `at`, while the device goes on with other work.
    std::future<void> startDownload(const DeviceVolume& volume, Volume to, const Index3& at);

    /// Fills `to` from the voxels `shift` further on in `from`.
    void copy(const DeviceVolume& from, const DeviceVolume& to, const Index3& shift = {});

    /// Fills `to` from `from` with x and y exchanged.
    void transpose(const DeviceVolume& from, const DeviceVolume& to, const Progress& progress);

    /// Builds the programs that move voxels of `type`. A slice needs them at some settings only, and a slider that
    /// comes to one of those should not wait for a compiler.
    void prepareMoves(VoxelType type);

    /// Queues a kernel. A DeviceVolume becomes two arguments, its buffer and its Layout.
    template <class... Arguments>
    void launch(const ProgramSource& source, const char* kernel, const LaunchGrid& grid,
                const Arguments&... arguments) {
        select(source, kernel);
        (add(arguments), ...);
        enqueue(grid);
    }

    /// Launches a kernel slab by slab, with that slab of `target` as its first arguments.
    template <class... Arguments>
    void launchOverRows(const RowKernel& kernel, const DeviceVolume& target, const Progress& progress,
                        const Arguments&... arguments) {
        inSlabs(target.region, kernel.cost, progress, [&](const Region& slab) {
            launch(kernel.source, kernel.name, overRows(slab, kernel.lanes, kernel.fewGroups, groupLimitOf(kernel)),
                   target.view(slab), arguments...);
        });
    }

    /// The grid for a kernel that walks `region` with FOR_ROWS, each item taking `lanes` voxels at a time.
    /// With `fewGroups`, there are only enough to fill the device, as suits a reduction.
    LaunchGrid overRows(const Region& region, std::int64_t lanes = 1, bool fewGroups = false,
                        std::int64_t groupLimit = 256) const;

    /// The grid for a kernel that walks `count` pieces of work with FOR_ITEMS.
    LaunchGrid overItems(std::int64_t count) const;

    /// The bytes that one launch may load, to take tens of milliseconds. On a GPU that follows from its measured speed,
    /// so no rounding may depend on it.
    double workPerLaunch();
    bool wantsShortLaunches() const;

    /// Calls `work` on slabs of `region` that each take tens of milliseconds, and reports between them. `cost` is the
    /// bytes that are loaded for each voxel. Slabs are cut across `axes[0]` first, then `axes[1]`.
    void inSlabs(const Region& region, double cost, const Progress& progress,
                 const std::function<void(const Region&)>& work, std::array<int, 2> axes = {2, 1});

    /// The same for `count` pieces of work that each load `cost` bytes.
    void inBatches(std::int64_t count, double cost, const Progress& progress,
                   const std::function<void(std::int64_t first, std::int64_t end)>& work);

    /// Whether work on `voxels` repays building a program for that one case.
    bool worthSpecialising(std::int64_t voxels) const;

    /// Whether such a program can be used now. If not, it is built in the background.
    bool specialised(const ProgramSource& source);

    /// How many kernels have been made ready so far.
    std::size_t kernelCount() const;

    /// Waits for a background build, and says whether there was one.
    bool awaitPrograms();

    void finish();

private:
    struct State;

    static constexpr double launchSeconds = 0.035;

    /// How much slower a kind of work has been than the speed of copying lets one expect.
    struct Slowness {
        double factor = 1;
        double lastSlowSeconds = 0;  ///< Of the slab before, if that was too slow.

        void learnFrom(double seconds, bool fullSlab);
    };

    /// The most work-items that a group of this kernel may have. Throws if one of them alone might rouse a watchdog.
    std::int64_t groupLimitOf(const RowKernel& kernel);

    DeviceVolume compacted(const DeviceVolume& volume);
    BufferPtr tableOf(std::span<const std::byte> bytes);
    void readInto(const BufferPtr& buffer, std::int64_t offset, std::span<std::byte> bytes);
    void select(const ProgramSource& source, const char* kernel);
    void enqueue(const LaunchGrid& grid);
    void addBytes(const void* value, std::size_t size);
    void add(const BufferPtr& buffer);
    void add(LocalBytes local) { addBytes(nullptr, local.count); }
    void add(const ArgumentBytes& bytes) { addBytes(bytes.data(), bytes.size()); }

    void add(const DeviceVolume& volume) {
        add(volume.buffer);
        add(volume.layout());
    }

    template <class T>
    requires std::is_trivially_copyable_v<T>
    void add(const T& value) { addBytes(&value, sizeof value); }

    std::unique_ptr<State> state_;
    std::map<const std::type_info*, Slowness> slowness_;  ///< By the type of the function that does the work.
};

}  // namespace voxlens
