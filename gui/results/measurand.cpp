#include "gui/results/measurand.h"

#include "compute/ops/selection.h"
#include "gui/document/layers.h"

namespace voxlens::gui {

std::string Measurand::key() const {
    return Signature("statistics", image->key, frame.channel, frame.time, keyOf(selection)).digest();
}

Region Measurand::bounds() const {
    return boundsOf(selection, image->info);
}

Measurand measurandOf(const Document& document) {
    const NodePtr& shown = document.shown().result();
    const Frame frame = chosenFrame(shown->info, document.view());
    if (!document.showsOverlay()) {
        return {shown, frame, document.selection()};
    }
    const NodePtr image = intensitiesOf(document) ? intensitiesOf(document) : shown;
    const NodePtr objects = shown->info.channels > 1 ? channelNode(shown, frame.channel) : shown;
    return {image, chosenFrame(image->info, document.view()), narrowedTo(document.selection(), objects)};
}

NodePtr intensitiesOf(const Document& document) {
    const std::optional<ObjectMeasurement>& measurement = document.measurement();
    return measurement ? measurement->intensity() : nullptr;
}

}  // namespace voxlens::gui
