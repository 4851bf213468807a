#include "voxlens/compute.h"

#include <cmath>
#include <cstring>

#include "compute/pipeline/engine.h"
#include "compute/pipeline/recipe.h"

namespace voxlens::compute {
namespace {

static_assert(static_cast<int>(VoxelType::Float64) == static_cast<int>(voxlens::VoxelType::Float64));

template <class Work>
auto withPublicErrors(const Work& work) {
    try {
        return work();
    } catch (const voxlens::Error& error) {
        throw Error(error.what());
    }
}

Volume zeros(VoxelType type, const Index3& size) {
    const double voxels = static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
    if (std::ranges::min(size) < 1 || std::ranges::max(size) >= 1 << 30 || voxels > 1e15) {
        throw Error("an image cannot be " + formatSize(size) + "; each side must be from 1 to 2^30 - 1");
    }
    Volume volume = withPublicErrors([&] { return Volume(static_cast<voxlens::VoxelType>(type), size); });
    std::memset(volume.data(), 0, volume.byteCount());
    return volume;
}

Geometry geometryOf(const Image& image) {
    const std::optional<Unit> unit = image.unit.empty() ? Unit::None : unitNamed(image.unit);
    if (!unit) {
        throw Error("the unit '" + image.unit + "' is not m, mm, um, nm, angstrom or empty");
    }
    if (!std::ranges::all_of(image.spacing, [](double value) { return std::isnormal(value) && value > 0; })) {
        throw Error("the spacing must be greater than 0 on each axis");
    }
    return {image.spacing, *unit, image.origin, image.direction};
}

}  // namespace

struct Image::Voxels {
    Volume volume;
};

Image::Image(VoxelType type, const Index3& size) : Image(std::make_shared<Voxels>(Voxels{zeros(type, size)})) {}

Image::Image(std::shared_ptr<Voxels> voxels) : voxels_(std::move(voxels)) {}

VoxelType Image::type() const {
    return static_cast<VoxelType>(voxels_->volume.type());
}

const Index3& Image::size() const {
    return voxels_->volume.size();
}

template <class T>
std::span<T> Image::voxels() {
    Volume& volume = voxels_->volume;
    if (!withVoxelType(volume.type(), []<class Stored>(Stored) { return std::is_same_v<Stored, T>; })) {
        throw Error("the voxels are " + std::string(nameOf(volume.type())) + "; ask for them as that type");
    }
    return volume.values<T>();
}

template std::span<std::uint8_t> Image::voxels();
template std::span<std::int8_t> Image::voxels();
template std::span<std::uint16_t> Image::voxels();
template std::span<std::int16_t> Image::voxels();
template std::span<std::uint32_t> Image::voxels();
template std::span<std::int32_t> Image::voxels();
template std::span<float> Image::voxels();
template std::span<double> Image::voxels();

struct Processor::State {
    explicit State(const EngineOptions& options) : engine(options) {}

    /// A new source each time, as the caller may have changed the voxels since the engine last saw them.
    static ImagePtr sourceOf(const Image& image) { return makeImage(image.voxels_->volume, geometryOf(image)); }

    static ImageLoader loaderOf(const RunOptions& options) {
        return [&options](const std::string& name) {
            const auto found = options.images.find(name);
            if (found == options.images.end()) {
                throw voxlens::Error("there is no image '" + name + "'; add it to RunOptions::images");
            }
            return sourceOf(found->second);
        };
    }

    Image run(const Image& input, const std::vector<Step>& steps, const RunOptions& options) {
        const Pipeline pipeline(sourceOf(input), steps);
        Volume volume = engine.compute(pipeline, {}, pipeline.info().region(), Progress(options.progress));
        const auto isShared = [&](const Image& given) { return given.voxels_->volume.data() == volume.data(); };
        if (isShared(input) ||
            std::ranges::any_of(options.images, [&](const auto& named) { return isShared(named.second); })) {
            Volume own(volume.type(), volume.size());
            own.paste(volume, {});
            volume = own;
        }
        Image result(std::make_shared<Image::Voxels>(Image::Voxels{volume}));
        const Geometry& geometry = pipeline.info().geometry;
        result.spacing = geometry.spacing;
        result.origin = geometry.origin;
        result.direction = geometry.direction;
        result.unit = nameOf(geometry.unit);
        return result;
    }

    Engine engine;
};

Processor::Processor(const std::string& device, std::int64_t memoryBytes)
    : state_(withPublicErrors([&] {
          return std::make_shared<State>(EngineOptions{device, memoryBytes});
      })) {}

std::string Processor::deviceName() const {
    return state_->engine.device().name;
}

Image Processor::run(const Image& input, const std::vector<std::string>& steps, const RunOptions& options) {
    return withPublicErrors([&] {
        std::vector<Step> parsed;
        std::ranges::transform(steps, std::back_inserter(parsed),
                               [&](const std::string& text) { return Step::parse(text, State::loaderOf(options)); });
        return state_->run(input, parsed, options);
    });
}

Image Processor::runRecipe(const Image& input, const std::string& recipe, const RunOptions& options) {
    return withPublicErrors([&] { return state_->run(input, parseRecipe(recipe, State::loaderOf(options)), options); });
}

Statistics Processor::statistics(const Image& image) {
    return withPublicErrors([&] {
        const auto found = state_->engine.statistics(Pipeline(State::sourceOf(image), {}), {});
        return Statistics{found.count, found.nanCount, found.min,  found.max,
                          found.minAt, found.maxAt,    found.mean, found.deviation};
    });
}

}  // namespace voxlens::compute
