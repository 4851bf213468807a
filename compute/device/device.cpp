#include "compute/device/device.h"

#include <bit>
#include <cmath>
#include <set>

#include "compute/device/buffer_pool.h"
#include "compute/device/driver_cache.h"
#include "compute/device/program_cache.h"
#include "compute/device/staging.h"
#include "compute/device/stopwatch.h"

namespace voxlens {
namespace {

/// NVIDIA's Hopper and later compare two 16-bit keys in one instruction, which OpenCL C cannot ask for.
bool hasPackedMinimum(const cl::Device& device) {
    return device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") != std::string::npos &&
           device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() >= 9;
}

std::string flagDefinition(const std::string& name, bool value) {
    return "#define " + name + (value ? " 1\n" : " 0\n");
}

/// Completes once everything that is queued now has run.
cl::Event markerOn(const cl::CommandQueue& queue) {
    return withDeviceErrors([&] {
        cl::Event reached;
        queue.enqueueMarkerWithWaitList(nullptr, &reached);
        queue.flush();
        return reached;
    });
}

/// The bytes that the device loads and stores in a second. The best of a few turns counts, as clocks take time to rise.
double copySpeedOf(const cl::Context& context, const cl::CommandQueue& queue) {
    constexpr std::size_t bytes = 16 << 20;
    constexpr int copies = 8;
    const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 2 * bytes);
    double quickest = INFINITY;
    for (int turn = 0; turn < 3; ++turn) {
        queue.finish();
        quickest = std::min(quickest, millisecondsOf([&] {
                                          for (int copy = 0; copy < (turn == 0 ? 1 : copies); ++copy) {
                                              queue.enqueueCopyBuffer(buffer, buffer, 0, bytes, bytes);
                                          }
                                          queue.finish();
                                      }) * (turn == 0 ? copies : 1));
    }
    return 2000.0 * bytes * copies / std::max(quickest, 0.05);
}

/// `region` of an image, in a buffer that holds `volume`, whose first voxel is at `start`.
DeviceVolume overHostVolume(BufferPtr buffer, const Volume& volume, const Index3& start, const Region& region) {
    const Index3& size = volume.size();
    DeviceVolume shared{std::move(buffer), volume.type(), region, 0, size[0], size[0] * size[1]};
    shared.origin = -shared.indexOf(start);
    return shared;
}

std::shared_ptr<const std::byte> memoryOf(const Volume& volume) {
    return {std::make_shared<const Volume>(volume), volume.data()};
}

}  // namespace

ArgumentBytes voxelArgument(VoxelType type, double value) {
    return withVoxelType(type, [&]<class T>(T) {
        const auto bytes = std::bit_cast<std::array<std::byte, sizeof(T)>>(static_cast<T>(nearestOf(type, value)));
        return ArgumentBytes(bytes.begin(), bytes.end());
    });
}

ProgramSource copyProgram(VoxelType type) {
    return ProgramSource("copy.cl").define("VOXEL", unsignedOfSize(bytesOf(type)));
}

struct Device::State {
    /// Transfers on a queue of their own, so that they overlap kernels.
    struct SideLane {
        SideLane(const cl::Context& context, const cl::Device& device)
            : queue(context, device), staging(context, queue) {}

        cl::CommandQueue queue;
        Staging staging;
        std::mutex mutex;
    };

    State(DeviceInfo described, const DeviceOverrides& chosen)
        : info(std::move(described)),
          overrides(chosen),
          device(openClDevices().at(info.index)),
          // A CPU without vectors of its own, such as llvmpipe, makes them of neighbouring work-items as a GPU does.
          gpuSchedule(
              chosen.gpuSchedule.value_or(info.gpu || device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() == 1)),
          fp64(info.fp64 && !chosen.withoutFp64),
          localMemoryBytes(static_cast<std::int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>())),
          largestGroup(static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>())),
          argumentBytes(static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>())),
          context(device),
          queue(context, device),
          pool(std::make_shared<BufferPool>(context, !gpuSchedule)),
          staging(context, queue),
          uploads(context, device),
          downloads(context, device),
          // PoCL keeps binaries on disk itself, and asking for one makes it compile each kernel a second time.
          programs(context, device,
                   flagDefinition("CPU_SCHEDULE", !gpuSchedule) + flagDefinition("CPU_DEVICE", !info.gpu) +
                       flagDefinition("HAS_FP64", fp64) +
                       flagDefinition("PTX_MIN_U16X2", !chosen.portableOnly && hasPackedMinimum(device)),
                   info.gpu ? cacheFolder("programs") : std::filesystem::path()) {}

    DeviceInfo info;
    DeviceOverrides overrides;
    cl::Device device;
    bool gpuSchedule;
    bool fp64;
    std::int64_t localMemoryBytes;
    std::int64_t largestGroup;
    std::int64_t argumentBytes;
    cl::Context context;
    cl::CommandQueue queue;
    std::shared_ptr<BufferPool> pool;
    Staging staging;
    SideLane uploads;
    SideLane downloads;
    ProgramCache programs;
    Pace pace;
    double bytesPerSecond = 0;
    std::set<std::int64_t> movableSizes;
    cl::Kernel* kernel = nullptr;
    cl_uint nextArgument = 0;
};

Device::Device(const DeviceInfo& info, const DeviceOverrides& overrides)
    : state_(withDeviceErrors([&] { return std::make_unique<State>(info, overrides); })) {
    setMemoryBudget(info.memoryBytes / 2);
    if (!info.gpu) {
        DriverCache::watchForCrashes();
    }
}

Device::~Device() = default;

const DeviceInfo& Device::info() const {
    return state_->info;
}

bool Device::gpuSchedule() const {
    return state_->gpuSchedule;
}

bool Device::hasFp64() const {
    return state_->fp64;
}

void Device::requireFp64() const {
    if (!hasFp64()) {
        throw DeviceError(DeviceError::Kind::Unable, "this work is only exact in float64, which the device lacks",
                          "install PoCL (Debian: pocl-opencl-icd), or choose another --device");
    }
}

bool Device::responds() {
    try {
        finish();
        return read<std::int32_t>(table(std::vector<std::int32_t>{7}), 1).front() == 7;
    } catch (const DeviceError&) {
        return false;
    }
}

std::int64_t Device::localMemoryBytes() const {
    return state_->localMemoryBytes;
}

std::int64_t Device::largestGroup() const {
    return state_->largestGroup;
}

std::int64_t Device::vectorBytes() const {
    return std::max<std::int64_t>(16, std::int64_t{4} * state_->device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>());
}

std::int64_t Device::argumentBytes() const {
    return state_->argumentBytes;
}

void Device::swapPace(Pace& other) noexcept {
    std::swap(state_->pace, other);
}

void Device::setMemoryBudget(std::int64_t bytes) {
    state_->pool->setLimit(bytes);
}

std::int64_t Device::spareBytes() const {
    return state_->pool->spare();
}

std::int64_t Device::takePeakBytes() {
    return state_->pool->takePeak();
}

BufferPtr Device::allocate(std::int64_t bytes) {
    return withDeviceErrors([&] { return state_->pool->take(bytes); });
}

DeviceVolume Device::allocate(VoxelType type, const Region& region) {
    const std::int64_t lead = gpuSchedule() ? region.start[0] & (gpuRowAlignment - 1) : 0;
    const std::int64_t rowPitch = gpuSchedule() ? roundUp(lead + region.size[0], gpuRowAlignment) : region.size[0];
    const std::int64_t planePitch = rowPitch * region.size[1];
    DeviceVolume volume{allocate(planePitch * region.size[2] * bytesOf(type)), type, region, 0, rowPitch, planePitch};
    volume.origin = lead - volume.indexOf(region.start);
    return volume;
}

std::int64_t Device::bytesHeldBy(const DeviceVolume& volume) {
    return volume.buffer->bytes;
}

BufferPtr Device::tableOf(std::span<const std::byte> bytes) {
    constexpr std::array<std::byte, 8> placeholder{};  // OpenCL has no empty buffers.
    bytes = bytes.empty() ? placeholder : bytes;
    return withDeviceErrors([&] {
        return std::make_shared<Buffer>(Buffer{cl::Buffer(state_->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                                          bytes.size(), const_cast<std::byte*>(bytes.data())),
                                               std::ssize(bytes)});
    });
}

void Device::readInto(const BufferPtr& buffer, std::int64_t offset, std::span<std::byte> bytes) {
    if (!bytes.empty()) {
        withDeviceErrors([&] { state_->staging.read(*buffer, offset, bytes); });
    }
}

DeviceVolume Device::upload(const Volume& volume, const Index3& start, const Region& region) {
    return withDeviceErrors([&] {
        if (!usesHostMemory()) {
            DeviceVolume uploaded = allocate(volume.type(), region);
            state_->staging.upload(volume, region.relativeTo(start).start, uploaded);
            return uploaded;
        }
        const bool fits = volume.byteCount() + voxelSlack <= info().largestAllocation;
        const Volume held = fits ? volume : volume.cropped(region.relativeTo(start));
        return overHostVolume(std::make_shared<Buffer>(state_->pool->wrap(memoryOf(held), held.byteCount())), held,
                              fits ? start : region.start, region);
    });
}

DeviceVolume Device::adopt(const Volume& volume, const Region& region) {
    if (!usesHostMemory()) {
        return upload(volume, region.start, region);
    }
    return withDeviceErrors([&] {
        return overHostVolume(state_->pool->adopt(memoryOf(volume), volume.byteCount()), volume, region.start, region);
    });
}

Device::Upload Device::uploadBeside(VoxelType type, const Region& region) {
    if (usesHostMemory()) {
        return [this, region](const Volume& volume, const Index3& start) {
            return adopt(volume.cropped(region.relativeTo(start)), region);
        };
    }
    // Kernels that are queued already may still use the buffer that the pool hands out.
    DeviceVolume room = allocate(type, region);
    return [this, room, free = markerOn(state_->queue)](const Volume& volume, const Index3& start) {
        State::SideLane& lane = state_->uploads;
        const std::scoped_lock lock(lane.mutex);
        withDeviceErrors([&] {
            free.wait();
            lane.staging.upload(volume, room.region.relativeTo(start).start, room);
            lane.queue.finish();
        });
        return room;
    };
}

DeviceVolume Device::compacted(const DeviceVolume& volume) {
    const Index3& size = volume.region.size;
    const std::int64_t padding = usesHostMemory() ? 0 : 2 * gpuRowAlignment;
    const bool compact =
        volume.rowPitch <= size[0] + padding && (size[2] == 1 || volume.planePitch == volume.rowPitch * size[1]);
    // A small result must not keep a large buffer alive.
    const bool shareable = volume.indexOf(volume.region.start) == 0 &&
                           volume.buffer->bytes <= 2 * productOf(size) * bytesOf(volume.type) + 1024;
    if (compact && (shareable || !usesHostMemory())) {
        return volume;
    }
    DeviceVolume gathered = allocate(volume.type, volume.region);
    copy(volume, gathered);
    return gathered;
}

Volume Device::download(const DeviceVolume& volume) {
    const DeviceVolume source = compacted(volume);
    return withDeviceErrors([&] {
        if (!usesHostMemory()) {
            Volume result(source.type, source.region.size);
            state_->staging.download(source, result, {});
            return result;
        }
        const Buffer& buffer = *source.buffer;
        void* mapped = state_->queue.enqueueMapBuffer(buffer.handle, CL_FALSE, CL_MAP_READ, 0, buffer.bytes);
        state_->queue.enqueueUnmapMemObject(buffer.handle, mapped);
        state_->queue.finish();
        return Volume(source.type, source.region.size, {std::const_pointer_cast<Buffer>(source.buffer), buffer.host});
    });
}

std::future<void> Device::startDownload(const DeviceVolume& volume, Volume to, const Index3& at) {
    if (usesHostMemory()) {  // The cores that would copy are the ones that compute.
        to.paste(download(volume), at);
        return std::async(std::launch::deferred, [] {});
    }
    DeviceVolume source = compacted(volume);
    cl::Event computed = markerOn(state_->queue);
    return std::async(std::launch::async, [this, source, computed, to = std::move(to), at]() mutable {
        const std::scoped_lock lock(state_->downloads.mutex);
        withDeviceErrors([&] {
            computed.wait();
            state_->downloads.staging.download(source, to, at);
        });
    });
}

void Device::copy(const DeviceVolume& from, const DeviceVolume& to, const Index3& shift) {
    const Index3& size = to.region.size;
    const bool contiguous = to.rowPitch == size[0] && to.planePitch == to.rowPitch * size[1];
    if (gpuSchedule() && contiguous && from.region == to.region && from.rowPitch == to.rowPitch &&
        from.planePitch == to.planePitch && to.indexOf(to.region.start) == 0 && shift == Index3{}) {
        const std::int64_t bytes = bytesOf(to.type);
        return withDeviceErrors([&] {
            state_->queue.enqueueCopyBuffer(from.buffer->handle, to.buffer->handle,
                                            from.indexOf(to.region.start) * bytes, 0, to.planePitch * size[2] * bytes);
        });
    }
    launch(copyProgram(to.type), "copyBox", overRows(to.region), to, from, int4Of(shift));
}

void Device::transpose(const DeviceVolume& from, const DeviceVolume& to, const Progress& progress) {
    const std::int64_t rows = gpuSchedule() ? 1 : to.region.size[1];
    launchOverRows({copyProgram(to.type), "transposeBox", 64.0 * static_cast<double>(rows)},
                   gpuSchedule() ? to : to.view(to.region.slab(1, to.region.start[1])), progress,
                   static_cast<std::int32_t>(rows), from);
}

void Device::prepareMoves(VoxelType type) {
    if (state_->movableSizes.insert(bytesOf(type)).second) {
        const Region voxel = Region::whole({1, 1, 1});
        const std::array volumes{allocate(type, voxel), allocate(type, voxel)};
        copy(volumes[0], volumes[1]);
        transpose(volumes[0], volumes[1], {});
    }
}

ArgumentBytes Device::reals(std::span<const double> values) const {
    ArgumentBytes bytes;
    for (const double value : values) {
        std::ranges::copy(voxelArgument(hasFp64() ? VoxelType::Float64 : VoxelType::Float32, value),
                          std::back_inserter(bytes));
    }
    return bytes;
}

double Device::workPerLaunch() {
    if (state_->overrides.workPerLaunch) {
        return static_cast<double>(*state_->overrides.workPerLaunch);
    }
    if (!gpuSchedule()) {  // No watchdog looks after a CPU, and its cores differ little.
        return 5e8 * info().computeUnits / (state_->pace.shortLaunches ? 6 : 1);
    }
    if (state_->bytesPerSecond == 0) {
        state_->bytesPerSecond = withDeviceErrors([&] { return copySpeedOf(state_->context, state_->queue); });
    }
    return state_->bytesPerSecond * launchSeconds / (state_->pace.shortLaunches ? 16 : 1);
}

std::int64_t Device::groupLimitOf(const RowKernel& kernel) {
    if (!gpuSchedule()) {
        return 1;
    }
    if (state_->bytesPerSecond > 0 && info().gpu && kernel.cost > state_->bytesPerSecond / 200) {
        throw DeviceError(DeviceError::Kind::Unable, "a single voxel would hold the device for too long",
                          "make the step smaller, or use --device cpu");
    }
    select(kernel.source, kernel.name);
    return withDeviceErrors([&] {
        return static_cast<std::int64_t>(state_->kernel->getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(state_->device));
    });
}

bool Device::wantsShortLaunches() const {
    return state_->pace.shortLaunches;
}

bool Device::worthSpecialising(std::int64_t voxels) const {
    return state_->overrides.alwaysSpecialise || voxels >= 4 << 20;
}

bool Device::specialised(const ProgramSource& source) {
    return state_->overrides.alwaysSpecialise || withDeviceErrors([&] { return state_->programs.ready(source); });
}

std::size_t Device::kernelCount() const {
    return state_->programs.kernelCount();
}

bool Device::awaitPrograms() {
    return state_->programs.awaitBackground();
}

void Device::finish() {
    withDeviceErrors([&] { state_->queue.finish(); });
}

void Device::select(const ProgramSource& source, const char* kernel) {
    if (source.usesDouble()) {
        requireFp64();
    }
    state_->kernel =
        withDeviceErrors([&] { return &state_->programs.kernel(source, kernel, state_->pace.whileCompiling); });
    state_->nextArgument = 0;
}

void Device::addBytes(const void* value, std::size_t size) {
    withDeviceErrors([&] { state_->kernel->setArg(state_->nextArgument++, size, value); });
}

void Device::add(const BufferPtr& buffer) {
    withDeviceErrors([&] { state_->kernel->setArg(state_->nextArgument++, buffer->handle); });
}

void Device::enqueue(const LaunchGrid& grid) {
    withDeviceErrors([&] {
        state_->queue.enqueueNDRangeKernel(
            *state_->kernel, cl::NullRange,
            cl::NDRange(grid.groups[0] * grid.groupSize[0], grid.groups[1] * grid.groupSize[1],
                        grid.groups[2] * grid.groupSize[2]),
            cl::NDRange(grid.groupSize[0], grid.groupSize[1], grid.groupSize[2]));
    });
}

}  // namespace voxlens
