#include "gui/document/step_region.h"

#include <algorithm>
#include <array>
#include <utility>

namespace voxlens::gui {
namespace {

/// The axis along which a parameter is a position or a count, or -1.
int positionAxisOf(const Parameter& parameter) {
    const int axis = static_cast<int>(parameter.scale) - static_cast<int>(Parameter::Scale::PositionX);
    return axis >= 0 && axis < 3 ? axis : -1;
}

}  // namespace

bool takesRegion(const Operation& operation) {
    return std::ranges::count(operation.parameters, 0, positionAxisOf) == 2;
}

void setRegion(Step& step, const Region& box) {
    std::array<bool, 3> started{};
    for (const Parameter& parameter : step.operation().parameters) {
        if (const int axis = positionAxisOf(parameter); axis >= 0) {
            step.set(parameter.name,
                     static_cast<double>(std::exchange(started[axis], true) ? box.size[axis] : box.start[axis]));
        }
    }
}

}  // namespace voxlens::gui
