#include "gui/results/measured_voxels.h"

#include "compute/ops/selection.h"
#include "gui/document/aspects.h"

namespace voxlens::gui {
namespace {

/// `objects` only matter if the document shows such.
MeasuredVoxels under(const NodePtr& objects, const Document& document) {
    const NodePtr image = intensitiesOf(document) ? intensitiesOf(document) : document.shown().result();
    return {image, chosenFrame(image->info, document.view()),
            document.showsOverlay() ? narrowedTo(document.selection(), objects) : document.selection()};
}

}  // namespace

std::string MeasuredVoxels::key() const {
    return Signature("statistics", image->key, frame.channel, frame.time, keyOf(selection)).digest();
}

Region MeasuredVoxels::bounds() const {
    return boundsOf(selection, image->info);
}

MeasuredVoxels measuredVoxelsOf(const Document& document) {
    const NodePtr& shown = document.shown().result();
    const bool picksObjects = document.showsOverlay() && shown->info.channels > 1;
    return under(picksObjects ? channelNode(shown, chosenFrame(shown->info, document.view()).channel) : shown,
                 document);
}

MeasuredVoxels measuredVoxelsOfEveryFrame(const Document& document) {
    return under(document.shown().result(), document);
}

NodePtr intensitiesOf(const Document& document) {
    const std::optional<ObjectMeasurement>& measurement = document.measurement();
    return measurement ? measurement->intensity() : nullptr;
}

}  // namespace voxlens::gui
