#pragma once

#include <QObject>
#include <QString>
#include <QUndoStack>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compute/ops/statistics.h"
#include "compute/pipeline/pipeline.h"
#include "gui/display/contrast.h"
#include "gui/document/source.h"
#include "gui/document/view_state.h"

namespace voxlens::gui {

/// The voxels that the user has picked for the statistics.
struct Roi {
    std::optional<Region> box;
    Index3 drawnOn{};  ///< The size of the image that `box` refers to.
    bool ellipsoid = false;
    std::string maskPath;
    ImagePtr mask;

    bool operator==(const Roi&) const = default;
};

/// Everything that Undo restores.
struct Edits {
    Source source;
    ImagePtr image;
    std::vector<Step> steps{};
    Roi roi{};
};

/// Everything that a workspace keeps of a document.
struct DocumentState {
    QString name;
    Edits edits;
    std::optional<std::size_t> stage{};  ///< The stage on show, when it is not the last.
    std::optional<ViewState> view{};
    Rendering rendering{};
    std::map<int, ContrastMemory> contrasts{};
};

/// An open image with its steps, its undo history and the way it is looked at. Views and panels talk through it.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(DocumentState state);

    DocumentState state() const;
    const QString& name() const { return name_; }
    const Source& source() const { return edits_.source; }
    const ImagePtr& image() const { return edits_.image; }
    void replaceImage(const Source& source, const ImagePtr& image);
    QUndoStack& history() { return history_; }

    /// The edits between these two calls, such as a slider's moves, are undone as one.
    void beginGesture();
    void endGesture();
    bool inGesture() const { return inGesture_; }

    const std::vector<Step>& steps() const { return edits_.steps; }
    void setSteps(std::vector<Step> steps, const QString& description);
    void addStep(const Step& step);
    void removeStep(std::size_t index);
    void moveStep(std::size_t from, std::size_t to);
    void enableStep(std::size_t index, bool enabled);

    /// Throws UsageError, and changes nothing, unless the parameter can take `value`.
    void setValue(std::size_t index, const std::string& parameter, const Value& value);

    /// Every step before the first that does not suit its input.
    const Pipeline& pipeline() const { return pipeline_; }
    const std::optional<StepError>& problem() const { return problem_; }

    /// What step `index` is given, as far as that can be planned.
    ImageInfo inputOf(std::size_t index) const;

    /// The stage that the views show: 0 is the input.
    std::size_t stage() const { return shown_.lastStage(); }
    void showStage(std::size_t stage);
    const Pipeline& shown() const { return shown_; }

    /// What the shown stage is compared with and drawn over: the earliest stage with the same voxel grid.
    const Pipeline& before() const { return before_; }

    /// Whether the shown stage is a mask or labels, drawn in colour over `before`.
    bool showsOverlay() const { return shown_.info().content != Content::Intensity; }

    const Roi& roi() const { return edits_.roi; }
    void setRoi(const Roi& roi, const QString& description);

    /// The part of the region of interest that applies to the shown stage.
    Selection selection() const;

    const ViewState& view() const { return view_; }
    void changeView(const std::function<void(ViewState&)>& change);

    /// Moves the crosshair to a voxel and brings it into sight.
    void jumpTo(const Index3& voxel);

    const Rendering& rendering() const { return rendering_; }
    void changeRendering(const std::function<void(Rendering&)>& change);

    Contrast contrast(Layer layer, int channel) const;
    void changeContrast(int channel, const std::function<void(ContrastMemory&)>& change);

signals:
    /// The image, the steps or the shown stage.
    void pipelineChanged();
    void roiChanged();
    void viewChanged();
    void renderingChanged();
    void contrastChanged();
    void gestureEnded();

private:
    class Edit;

    void record(const QString& description, Edits edits);
    void adopt(const Edits& edits);
    void reorder(const std::vector<std::size_t>& order, const QString& description);
    void plan();
    void carryViewOver(const ImageInfo& from);
    void constrain(ViewState& view) const;

    QString name_;
    Edits edits_;
    std::optional<std::size_t> chosenStage_;
    Pipeline pipeline_;
    Pipeline shown_;
    Pipeline before_;
    std::optional<StepError> problem_;
    ViewState view_;
    Rendering rendering_;
    std::map<int, ContrastMemory> contrasts_;
    QUndoStack history_;
    int gestureCount_ = 0;
    bool inGesture_ = false;
};

}  // namespace voxlens::gui
