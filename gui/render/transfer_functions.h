#pragma once

#include "gui/render/scene.h"

class vtkVolumeProperty;

namespace voxlens::gui {

/// Gives each code of `volume`, which is or stands for that part of the scene, its colour, opacity and shading.
void setAppearance(vtkVolumeProperty& property, const Scene& scene, DisplayVolume::Part part,
                   const DisplayVolume& volume);

/// Whether the part shows the brightest value along each ray.
bool projectsMaximum(const Scene& scene, DisplayVolume::Part part);

}  // namespace voxlens::gui
