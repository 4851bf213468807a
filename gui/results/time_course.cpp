#include "gui/results/time_course.h"

#include <cmath>

#include "gui/document/aspects.h"

namespace voxlens::gui {

TimeCourse TimeCourse::wantedBy(const Document& document) {
    const NodePtr image = measuredVoxelsOfEveryFrame(document).image;
    Selection selection = document.selection();
    if (!document.isRestricted()) {
        selection.region = {document.cursorVoxel(), {1, 1, 1}};
    }
    return {{image, {chosenFrame(image->info, document.view()).channel, 0}, selection}};
}

void TimeCourse::find(Engine& engine, const Progress& progress) {
    const int times = measuredVoxels.image->info.times;
    for (int time = 0; time < times; ++time) {
        const Statistics found = engine.statistics(measuredVoxels.image, {measuredVoxels.frame.channel, time},
                                                   measuredVoxels.selection, progress.share(time, times));
        means.push_back(found.count > 0 ? found.mean : NAN);
    }
}

}  // namespace voxlens::gui
