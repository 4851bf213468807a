#pragma once

#include "gui/render/scene.h"

class vtkVolumeProperty;

namespace voxlens::gui {

/// Gives one channel of a scene's volume the colour and opacity of each of its codes.
void setTransferFunctions(vtkVolumeProperty& property, const Scene& scene, int component);

}  // namespace voxlens::gui
