#include "voxlens/compute.h"

#include <cstring>

#include "compute/pipeline/engine.h"
#include "compute/pipeline/recipe_json.h"
#include "library/translation.h"

namespace voxlens::compute {
namespace {

static_assert(static_cast<int>(Align::Space) == static_cast<int>(voxlens::Align::Space));

Volume zeros(VoxelType type, const Index3& size) {
    const double voxels = static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
    if (std::ranges::min(size) < 1 || std::ranges::max(size) >= 1 << 30 || voxels > 1e15) {
        throw Error("an image cannot be " + formatSize(size) + "; each side must be from 1 to 2^30 - 1");
    }
    Volume volume = withPublicErrors([&] { return Volume(static_cast<voxlens::VoxelType>(type), size); });
    std::memset(volume.data(), 0, volume.byteCount());
    return volume;
}

Statistics publicStatistics(const voxlens::Statistics& found) {
    return {found.count, found.nanCount, found.min, found.max, found.minAt, found.maxAt, found.mean, found.deviation};
}

Table publicTable(voxlens::Table table) {
    Table result;
    for (voxlens::Column& column : table.columns) {
        result.columns.push_back({column.name, table.unitOf(column), std::move(column.values)});
    }
    return result;
}

}  // namespace

struct Image::Voxels {
    Volume volume;
    Content content = Content::Undeclared;
    bool placed = false;
};

Image::Image(VoxelType type, const Index3& size) : Image(std::make_shared<Voxels>(Voxels{zeros(type, size)})) {}

Image::Image(std::shared_ptr<Voxels> voxels) : voxels_(std::move(voxels)) {}

VoxelType Image::type() const {
    return static_cast<VoxelType>(voxels_->volume.type());
}

const Index3& Image::size() const {
    return voxels_->volume.size();
}

Content Image::content() const {
    return voxels_->content;
}

void Image::setContent(Content content) {
    voxels_ = std::make_shared<Voxels>(Voxels{voxels_->volume, content, voxels_->placed});
}

bool Image::placed() const {
    return voxels_->placed;
}

void Image::setPlaced(bool placed) {
    voxels_ = std::make_shared<Voxels>(Voxels{voxels_->volume, voxels_->content, placed});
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

const std::vector<double>& Table::operator[](const std::string& name) const {
    const auto found = std::ranges::find(columns, name, &Column::name);
    return found != columns.end() ? found->values : throw Error("there is no column '" + name + "'");
}

struct Processor::State {
    State(const std::string& device, std::int64_t memoryBytes)
        : engine({device, memoryBytes, [this](const std::string& message) { warnings.push_back(message); }}) {}

    /// A new source each time, as the caller may have changed the voxels since the engine last saw them.
    static ImagePtr sourceOf(const Image& image, std::optional<voxlens::Content> content = {}) {
        ImageInfo info = infoOf(image);
        if (content) {
            declareContent(info, *content);
        }
        return makeImage(info, {image.voxels_->volume});
    }

    /// Starts a call on `image` alone.
    Pipeline begin(const Image& image) {
        warnings.clear();
        return {sourceOf(image), {}};
    }

    NodePtr secondImage(const Pipeline& first, const Image& second, Role role, Align align) {
        const Operand operand{.path = role == Role::Mask ? "the mask" : "the intensity image",
                              .image = sourceOf(second)};
        const SecondImage linedUp = first.secondImage(operand, role, static_cast<voxlens::Align>(align));
        warnings = linedUp.warnings;
        return linedUp.node;
    }

    static FileLoader loaderOf(const RunOptions& options) {
        return {[&options](const std::string& name) {
            const auto found = options.images.find(name);
            if (found == options.images.end()) {
                throw voxlens::Error("there is no image '" + name + "'; add it to RunOptions::images");
            }
            return withContentGuessed(sourceOf(found->second));
        }};
    }

    Image run(const Image& input, const Recipe& recipe, const RunOptions& options) {
        const bool undeclared = input.content() == Content::Undeclared;
        const Pipeline pipeline(withContentGuessed(sourceOf(input, undeclared ? recipe.content : std::nullopt)),
                                recipe);
        warnings = pipeline.warnings();
        if (std::ranges::any_of(recipe.steps(), [](const Step& step) {
                return step.enabled && step.strokes() != nullptr && step.modelParameter() == nullptr;
            })) {
            warnings.emplace_back("the recipe has edits by hand, which only suit the image that they were made on");
        }
        Volume volume = engine.compute(pipeline, {}, pipeline.info().region(), Progress(options.progress));
        const auto isShared = [&](const Image& given) { return given.voxels_->volume.data() == volume.data(); };
        if (isShared(input) ||
            std::ranges::any_of(options.images, [&](const auto& named) { return isShared(named.second); })) {
            volume = volume.copy();
        }
        Image result(std::make_shared<Image::Voxels>(Image::Voxels{volume}));
        describe(result, pipeline.info());
        return result;
    }

    std::vector<std::string> warnings;
    Engine engine;
};

Processor::Processor(const std::string& device, std::int64_t memoryBytes)
    : state_(withPublicErrors([&] { return std::make_shared<State>(device, memoryBytes); })) {}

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
    return withPublicErrors([&] { return publicStatistics(state_->engine.statistics(state_->begin(image), {})); });
}

Statistics Processor::statistics(const Image& image, const Image& mask, Align align) {
    return withPublicErrors([&] {
        const Pipeline pipeline = state_->begin(image);
        const Selection selection{.mask = state_->secondImage(pipeline, mask, Role::Mask, align)};
        return publicStatistics(state_->engine.statistics(pipeline, {}, selection));
    });
}

Table Processor::measure(const Image& objects) {
    return withPublicErrors([&] { return publicTable(state_->engine.objects(state_->begin(objects), {})); });
}

Table Processor::measure(const Image& objects, const Image& intensity, Align align) {
    return withPublicErrors([&] {
        const Pipeline pipeline = state_->begin(objects);
        return publicTable(
            state_->engine.objects(pipeline, {}, state_->secondImage(pipeline, intensity, Role::Values, align)));
    });
}

const std::vector<std::string>& Processor::warnings() const {
    return state_->warnings;
}

}  // namespace voxlens::compute
