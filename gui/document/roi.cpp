#include "gui/document/roi.h"

namespace voxlens::gui {

std::optional<Region> Roi::boxOn(const ImageInfo& info) const {
    return box ? sameBoxOn(info.grid(), drawnOn, *box) : std::nullopt;
}

std::optional<std::size_t> Roi::stageIn(const Pipeline& pipeline) const {
    for (std::size_t stage = 0; stage <= pipeline.lastStage(); ++stage) {
        if (boxOn(pipeline.upTo(stage).info())) {
            return stage;
        }
    }
    return std::nullopt;
}

void Roi::redraw(const ImageInfo& info, const std::optional<Region>& moved) {
    drawnOn = info.grid();
    box = moved && info.region().contains(*moved) ? moved : std::nullopt;
}

}  // namespace voxlens::gui
