#pragma once

#include <vtkFixedPointVolumeRayCastMapper.h>
#include <vtkSmartPointer.h>

#include "gui/render/render_control.h"

namespace voxlens::gui {

/// VTK's CPU ray caster, quicker to start on a new volume, and giving way while it does. A `coloured` volume has four
/// dependent components.
vtkSmartPointer<vtkFixedPointVolumeRayCastMapper> createCpuMapper(const RenderControl& control, bool coloured);

}  // namespace voxlens::gui
