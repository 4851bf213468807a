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
#include "gui/display/object_colours.h"
#include "gui/document/files.h"
#include "gui/document/roi.h"
#include "gui/document/view_state.h"
#include "workflow/measuring.h"

namespace voxlens::gui {

/// Everything that Undo restores.
struct Edits {
    Source source;
    ImagePtr image;
    Recipe recipe{};
    Roi roi{};

    bool operator==(const Edits&) const = default;
};

/// Everything that a workspace keeps of a document.
struct DocumentState {
    QString name;
    Edits edits;
    std::optional<std::size_t> stage{};  ///< The stage on show, when it is not the last.
    std::optional<ViewState> view{};
    Rendering rendering{};
    std::map<int, ContrastMemory> contrasts{};
    Layers layers{{Layer::beforeId}, {Layer::resultId}};
    std::string imageHash{};  ///< Empty until strokes have needed it.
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

    /// Takes the same file as it was read in another way, for `recipe`.
    void replaceImage(const Source& source, const ImagePtr& image, const Recipe& recipe, const QString& description);
    /// The hash of the image, once its strokes have needed one. It is empty while it is being found.
    std::optional<std::string> imageHash() const;
    void setImageHash(const ImagePtr& image, const std::string& hash) { hashed_ = {image->serial(), hash}; }

    QUndoStack& history() { return history_; }

    /// The edits between these two calls, such as a slider's moves, are undone as one.
    void beginGesture();
    void endGesture();
    bool inGesture() const { return inGesture_; }

    const Recipe& recipe() const { return edits_.recipe; }
    const std::vector<Step>& steps() const { return edits_.recipe.steps(); }

    /// Another `content` needs the image to be read again, and goes through replaceImage.
    void changeRecipe(const QString& description, const std::function<void(Recipe&)>& change);
    void addStep(const Step& step);
    void removeStep(std::size_t index);
    void moveStep(std::size_t from, std::size_t to);
    void enableStep(std::size_t index, bool enabled);

    /// Every step before the first that does not suit its input.
    const Pipeline& pipeline() const { return pipeline_; }
    const std::optional<StepError>& problem() const { return problem_; }

    /// What step `index` is given, as far as that can be planned.
    Pipeline inputOf(std::size_t index) const;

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
    bool isRestricted() const { return mask_.node || selection().region; }

    /// Why the mask does not apply to the shown stage, or what the user should know of how it does.
    const std::vector<std::string>& maskRemarks() const { return mask_.warnings; }

    /// The objects of the shown stage, while that is a mask or labels, within the region of interest. Without them,
    /// `measurementProblem` may say why.
    const std::optional<ObjectMeasurement>& measurement() const { return measurement_; }
    const QString& measurementProblem() const { return measurementProblem_; }

    /// The objects that the table lists, and their layer: the one that the view chooses, else the top one that has any.
    const std::optional<ObjectMeasurement>& tabulated() const { return tabulated_; }
    int tabulatedLayer() const { return tabulatedLayer_; }

    /// Names the colours that the view asks of those objects; empty if it asks for none.
    std::string wantedColours() const;

    /// Null unless the layer's objects are coloured by a column, and that is up to date.
    std::shared_ptr<const ObjectColours> objectColours(int layer) const;
    void setObjectColours(const Table& table, const std::optional<Levels>& levels = {});

    const Layers& layers() const { return layers_; }
    void changeLayers(const std::function<void(Layers&)>& change);

    /// On the shown stage's grid, with one channel or those of a colour. Without a node, its warnings say why.
    const SecondImage& imageOf(const Layer& layer) const { return layerImages_.at(layer.id); }

    /// A file, or a step by its identity, on that grid. Throws Error when the two cannot meet.
    SecondImage linedUp(Operand source, Role role) const;

    /// The step that strokes go to, if the one on show takes any, or the next is waiting for its first.
    std::optional<std::size_t> drawnStep() const;

    /// What Operation::marks and Operation::doubts give for that step; null without them.
    const NodePtr& marks() const { return marks_; }
    const NodePtr& doubts() const { return doubts_; }

    /// While a stroke is under way. With `draft`, the marks show those strokes and the steps stay as they are.
    void setStroking(bool stroking, const std::optional<Strokes>& draft = {});
    bool stroking() const { return stroking_; }

    const ViewState& view() const { return view_; }
    void changeView(const std::function<void(ViewState&)>& change);

    /// The voxel of the image under the crosshair, or the nearest.
    Index3 cursorVoxel() const;

    /// Turns the slices about the crosshair.
    void tiltTo(const Vector3& degrees);

    /// Moves the crosshair to a voxel and brings it into sight.
    void jumpTo(const Index3& voxel);

    const Rendering& rendering() const { return rendering_; }
    void changeRendering(const std::function<void(Rendering&)>& change);

    Contrast contrast(Aspect aspect, int channel) const;
    void changeContrast(int channel, const std::function<void(ContrastMemory&)>& change);

signals:
    /// The image, the steps or the shown stage.
    void pipelineChanged();
    void roiChanged();
    void layersChanged();
    void marksChanged();
    void viewChanged();
    void renderingChanged();
    void contrastChanged();
    void gestureEnded();

private:
    class Edit;

    void record(const QString& description, Edits edits);
    void adopt(const Edits& edits);

    void carryViewOver(const ImageInfo& from);
    void constrain(ViewState& view) const;

    // In document_planning.cpp.
    void plan();
    void planLayers();
    void planMarks(const std::optional<Strokes>& draft = {});
    void planMeasurements();
    void planTable();

    QString name_;
    Edits edits_;
    std::pair<std::uint64_t, std::string> hashed_;  ///< With the serial of its image.
    std::optional<std::size_t> chosenStage_;
    Pipeline pipeline_;
    Pipeline shown_;
    Pipeline before_;
    std::optional<StepError> problem_;
    SecondImage mask_;
    std::optional<ObjectMeasurement> measurement_;
    QString measurementProblem_;
    std::optional<ObjectMeasurement> tabulated_;
    int tabulatedLayer_ = Layer::resultId;
    std::shared_ptr<const ObjectColours> objectColours_;
    Layers layers_;
    std::map<int, SecondImage> layerImages_;
    NodePtr marks_;
    NodePtr doubts_;
    ViewState view_;
    Sheet sheet_;                                                      ///< Of the shown stage.
    std::vector<std::pair<Sheet, std::vector<Ruler>>> shelvedRulers_;  ///< Those that were drawn on other voxels.
    Rendering rendering_;
    std::map<int, ContrastMemory> contrasts_;
    QUndoStack history_;
    int gestureCount_ = 0;
    bool inGesture_ = false;
    bool stroking_ = false;
};

}  // namespace voxlens::gui
