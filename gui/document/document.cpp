#include "gui/document/document.h"

#include <QUndoCommand>
#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/display/orientation.h"
#include "gui/display/wording.h"

namespace voxlens::gui {
namespace {

Index3 middleOf(const ImageInfo& info) {
    return {info.size[0] / 2, info.size[1] / 2, info.size[2] / 2};
}

}  // namespace

class Document::Edit final : public QUndoCommand {
public:
    Edit(Document& document, const QString& description, Edits after)
        : QUndoCommand(description),
          document_(document),
          before_(document.edits_),
          after_(std::move(after)),
          gesture_(document.inGesture_ ? document.gestureCount_ : -1) {}

    void undo() override { document_.adopt(before_); }
    void redo() override { document_.adopt(after_); }
    int id() const override { return gesture_; }

    bool mergeWith(const QUndoCommand* later) override {
        after_ = static_cast<const Edit*>(later)->after_;
        setObsolete(before_ == after_);
        return true;
    }

private:
    Document& document_;
    Edits before_;
    Edits after_;
    int gesture_;
};

Document::Document(DocumentState state)
    : name_(std::move(state.name)),
      edits_(std::move(state.edits)),
      chosenStage_(state.stage),
      pipeline_(edits_.image, {}),
      shown_(pipeline_),
      before_(pipeline_),
      rendering_(std::move(state.rendering)),
      contrasts_(std::move(state.contrasts)) {
    history_.setUndoLimit(500);
    plan();
    view_.cursor = middleOf(shown_.info());
    view_.crosshair = isVolume(shown_.info());
    view_ = state.view.value_or(view_);
    constrain(view_);
}

DocumentState Document::state() const {
    return {name_, edits_, chosenStage_, view_, rendering_, contrasts_};
}

void Document::replaceImage(const Source& source, const ImagePtr& image, const Recipe& recipe,
                            const QString& description) {
    Roi roi = edits_.roi;
    if (const std::optional<std::size_t> stage = roi.stageIn(pipeline_)) {  // The box stays on its voxels.
        std::optional<StepError> ignored;
        roi.redraw(Pipeline(image, edits_.recipe, ignored).upTo(*stage).info(),
                   roi.boxOn(pipeline_.upTo(*stage).info()));
    }
    record(description, {source, image, recipe, roi});
}

void Document::beginGesture() {
    ++gestureCount_;
    inGesture_ = true;
}

void Document::endGesture() {
    if (std::exchange(inGesture_, false)) {
        emit gestureEnded();
    }
}

void Document::changeRecipe(const QString& description, const std::function<void(Recipe&)>& change) {
    Edits changed = edits_;
    change(changed.recipe);
    record(description, std::move(changed));
}

void Document::addStep(const Step& step) {
    changeRecipe("Add " + qt(step.operation().title), [&](Recipe& recipe) { recipe.add(step); });
}

void Document::removeStep(std::size_t index) {
    changeRecipe("Remove " + qt(steps().at(index).operation().title), [&](Recipe& recipe) { recipe.remove(index); });
}

void Document::moveStep(std::size_t from, std::size_t to) {
    changeRecipe("Move " + qt(steps().at(from).operation().title), [&](Recipe& recipe) { recipe.move(from, to); });
}

void Document::enableStep(std::size_t index, bool enabled) {
    changeRecipe((enabled ? "Switch On " : "Switch Off ") + qt(steps().at(index).operation().title),
                 [&](Recipe& recipe) { recipe.step(index).enabled = enabled; });
}

Pipeline Document::inputOf(std::size_t index) const {
    return pipeline_.upTo(index < steps().size() ? recipe().inputStageOf(index) : index);
}

void Document::showStage(std::size_t stage) {
    const ImageInfo earlier = shown_.info();
    chosenStage_ = stage < steps().size() ? std::optional(stage) : std::nullopt;
    plan();
    carryViewOver(earlier);
    emit pipelineChanged();
}

void Document::setRoi(const Roi& roi, const QString& description) {
    record(description, {edits_.source, edits_.image, edits_.recipe, roi});
}

Selection Document::selection() const {
    const std::optional<Region> box = edits_.roi.boxOn(shown_.info());
    return {.region = box, .ellipsoid = box && edits_.roi.ellipsoid, .mask = mask_.node};
}

void Document::changeView(const std::function<void(ViewState&)>& change) {
    ViewState changed = view_;
    change(changed);
    constrain(changed);
    if (changed != view_) {
        view_ = std::move(changed);
        emit viewChanged();
    }
}

void Document::jumpTo(const Index3& voxel) {
    changeView([&](ViewState& view) {
        view.cursor = voxel;
        view.centre = {voxel[0] + 0.5, voxel[1] + 0.5, voxel[2] + 0.5};
        view.crosshair = true;
    });
}

void Document::changeRendering(const std::function<void(Rendering&)>& change) {
    Rendering changed = rendering_;
    change(changed);
    if (changed != rendering_) {
        rendering_ = std::move(changed);
        emit renderingChanged();
    }
}

Contrast Document::contrast(Layer layer, int channel) const {
    const auto found = contrasts_.find(channel);
    return found == contrasts_.end() ? Contrast{} : found->second.of(layer);
}

void Document::changeContrast(int channel, const std::function<void(ContrastMemory&)>& change) {
    change(contrasts_[channel]);
    emit contrastChanged();
}

void Document::record(const QString& description, Edits edits) {
    if (edits != edits_) {
        history_.push(new Edit(*this, description, std::move(edits)));
    }
}

void Document::adopt(const Edits& edits) {
    const Edits earlier = std::exchange(edits_, edits);
    if (earlier.image != edits_.image || earlier.recipe != edits_.recipe) {
        const auto operationOf = [](const Step& step) { return &step.operation(); };
        const bool sameList = std::ranges::equal(earlier.recipe.steps(), steps(), {}, operationOf, operationOf);
        showStage(sameList ? chosenStage_.value_or(steps().size()) : steps().size());
        if (!sameList) {
            endGesture();  // The control that began it may have gone with its step.
        }
    }
    if (earlier.roi != edits_.roi) {
        planMeasurements();
        emit roiChanged();
    }
}

void Document::plan() {
    pipeline_ = Pipeline(edits_.image, edits_.recipe, problem_);
    shown_ = pipeline_.upTo(chosenStage_.value_or(pipeline_.lastStage()));
    std::size_t earliest = 0;
    while (earliest < stage() && pipeline_.upTo(earliest).info().grid() != shown_.info().grid()) {
        ++earliest;
    }
    before_ = pipeline_.upTo(earliest);
    planMeasurements();
}

void Document::planMeasurements() {
    try {
        mask_ = edits_.roi.mask ? maskFor(shown_, *edits_.roi.mask) : SecondImage();
    } catch (const Error& error) {
        mask_ = {nullptr, {error.what()}};
    }
    measurement_.reset();
    measurementProblem_.clear();
    try {
        if (showsOverlay()) {
            measurement_ = ObjectMeasurement(shown_, edits_.recipe).within(selection());
        }
    } catch (const Error& error) {
        measurementProblem_ = error.what();
    }
}

void Document::carryViewOver(const ImageInfo& from) {
    const ImageInfo& to = shown_.info();
    if (from.grid() != to.grid()) {
        // The crosshair stays on the same point in space, if the new image has it.
        const Vector3 place = to.geometry.toSpace().inverse()(from.geometry.positionOf(pointOf(view_.cursor)));
        for (int axis = 0; axis < 3; ++axis) {
            const double index = std::round(place[axis]);
            const bool kept = index >= 0 && index < to.size[axis] && from.size[axis] > 1;
            view_.cursor[axis] = from.size == to.size ? view_.cursor[axis]
                                 : kept               ? static_cast<std::int64_t>(index)
                                                      : middleOf(to)[axis];
        }
        view_.magnification = 0;
        view_.ruler.reset();
    }
    view_.chosenLabel = 0;
    constrain(view_);
}

void Document::constrain(ViewState& view) const {
    const ImageInfo& info = shown_.info();
    for (int axis = 0; axis < 3; ++axis) {
        view.cursor[axis] = std::clamp<std::int64_t>(view.cursor[axis], 0, info.size[axis] - 1);
        view.centre[axis] = std::clamp<double>(view.centre[axis], 0, info.size[axis]);
    }
    view.magnification = view.magnification > 0 ? std::clamp(view.magnification, 1e-4, 256.0) : 0;
    view.maximised = std::clamp(view.maximised, -1, volumePane);
    view.time = std::clamp(view.time, 0, info.times - 1);
    view.channel = std::clamp(view.channel, 0, std::max(info.channels, before_.info().channels) - 1);
    view.split = std::clamp(view.split, 0.02, 0.98);
    view.slab = std::clamp(view.slab, 1, 255);
    view.overlayOpacity = std::clamp(view.overlayOpacity, 0.0, 1.0);
    if (view.ruler && !(info.region().contains(view.ruler->from) && info.region().contains(view.ruler->to))) {
        view.ruler.reset();
    }
}

}  // namespace voxlens::gui
