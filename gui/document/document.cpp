#include "gui/document/document.h"

#include <QUndoCommand>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "gui/display/orientation.h"
#include "gui/display/wording.h"

namespace voxlens::gui {
namespace {

bool sameGrid(const ImageInfo& a, const ImageInfo& b) {
    return a.size == b.size && a.geometry == b.geometry;
}

Index3 middleOf(const ImageInfo& info) {
    return {info.size[0] / 2, info.size[1] / 2, info.size[2] / 2};
}

bool sameEdits(const Edits& a, const Edits& b) {
    return a.image == b.image && a.steps == b.steps && a.roi == b.roi;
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
        setObsolete(sameEdits(before_, after_));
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

void Document::replaceImage(const Source& source, const ImagePtr& image) {
    record("Correct Image", {source, image, edits_.steps, edits_.roi});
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

void Document::setSteps(std::vector<Step> steps, const QString& description) {
    record(description, {edits_.source, edits_.image, std::move(steps), edits_.roi});
}

void Document::addStep(const Step& step) {
    std::vector<Step> steps = edits_.steps;
    steps.push_back(step);
    setSteps(std::move(steps), "Add " + qt(step.operation().title));
}

void Document::removeStep(std::size_t index) {
    std::vector<std::size_t> order(edits_.steps.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase(order, index);
    reorder(order, "Remove " + qt(edits_.steps.at(index).operation().title));
}

void Document::moveStep(std::size_t from, std::size_t to) {
    std::vector<std::size_t> order(edits_.steps.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase(order, from);
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(std::min(to, order.size())), from);
    reorder(order, "Move " + qt(edits_.steps.at(from).operation().title));
}

void Document::reorder(const std::vector<std::size_t>& order, const QString& description) {
    // An operand follows the step that it names; when that step goes, it takes what that step was given.
    const auto renumbered = [&](int stage) {
        for (; stage > 0; --stage) {
            if (const auto found = std::ranges::find(order, static_cast<std::size_t>(stage - 1));
                found != order.end()) {
                return static_cast<int>(found - order.begin()) + 1;
            }
        }
        return 0;
    };
    std::vector<Step> steps;
    for (const std::size_t index : order) {
        Step& step = steps.emplace_back(edits_.steps[index]);
        for (const Parameter& parameter : step.operation().parameters) {
            if (const auto* operand = std::get_if<Operand>(&step.value(parameter.name))) {
                Operand moved = *operand;
                moved.step = renumbered(moved.step);
                step.set(parameter.name, moved);
            }
        }
    }
    setSteps(std::move(steps), description);
}

void Document::enableStep(std::size_t index, bool enabled) {
    std::vector<Step> steps = edits_.steps;
    steps.at(index).enabled = enabled;
    setSteps(steps, (enabled ? "Switch On " : "Switch Off ") + qt(steps[index].operation().title));
}

void Document::setValue(std::size_t index, const std::string& parameter, const Value& value) {
    std::vector<Step> steps = edits_.steps;
    steps.at(index).set(parameter, value);
    setSteps(std::move(steps), "Change " + capitalised(qt(parameter)));
}

ImageInfo Document::inputOf(std::size_t index) const {
    return pipeline_.upTo(std::min(index, pipeline_.lastStage())).info();
}

void Document::showStage(std::size_t stage) {
    const ImageInfo earlier = shown_.info();
    chosenStage_ = stage < edits_.steps.size() ? std::optional(stage) : std::nullopt;
    plan();
    carryViewOver(earlier);
    emit pipelineChanged();
}

void Document::setRoi(const Roi& roi, const QString& description) {
    record(description, {edits_.source, edits_.image, edits_.steps, roi});
}

Selection Document::selection() const {
    const Roi& roi = edits_.roi;
    const Index3& size = shown_.info().size;
    Selection selection;
    if (roi.box && roi.drawnOn == size) {
        selection.region = roi.box;
        selection.ellipsoid = roi.ellipsoid;
    }
    if (roi.mask && roi.mask->info().size == size) {
        selection.mask = roi.mask;
    }
    return selection;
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
    if (!sameEdits(edits, edits_)) {
        history_.push(new Edit(*this, description, std::move(edits)));
    }
}

void Document::adopt(const Edits& edits) {
    const Edits earlier = std::exchange(edits_, edits);
    if (earlier.image != edits_.image || earlier.steps != edits_.steps) {
        const auto operationOf = [](const Step& step) { return &step.operation(); };
        const bool sameList = std::ranges::equal(earlier.steps, edits_.steps, {}, operationOf, operationOf);
        showStage(sameList ? chosenStage_.value_or(edits_.steps.size()) : edits_.steps.size());
        if (!sameList) {
            endGesture();  // The control that began it may have gone with its step.
        }
    }
    if (earlier.roi != edits_.roi) {
        emit roiChanged();
    }
}

void Document::plan() {
    problem_.reset();
    try {
        pipeline_ = Pipeline(edits_.image, edits_.steps);
    } catch (const StepError& error) {
        problem_ = error;
        const auto first = edits_.steps.begin();
        pipeline_ = Pipeline(edits_.image, {first, first + static_cast<std::ptrdiff_t>(error.index())});
    }
    shown_ = pipeline_.upTo(std::min(chosenStage_.value_or(pipeline_.lastStage()), pipeline_.lastStage()));
    std::size_t earliest = stage();
    while (earliest > 0 && sameGrid(inputOf(earliest - 1), shown_.info())) {
        --earliest;
    }
    before_ = pipeline_.upTo(earliest);
}

void Document::carryViewOver(const ImageInfo& from) {
    const ImageInfo& to = shown_.info();
    if (!sameGrid(from, to)) {
        // The crosshair stays on the same point in space, if the new image has it.
        const Vector3 position =
            from.geometry.positionOf({1.0 * view_.cursor[0], 1.0 * view_.cursor[1], 1.0 * view_.cursor[2]});
        for (int axis = 0; axis < 3; ++axis) {
            double along = 0;
            for (int row = 0; row < 3; ++row) {
                along += to.geometry.direction[row * 3 + axis] * (position[row] - to.geometry.origin[row]);
            }
            const double index = std::round(along / to.geometry.spacing[axis]);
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
