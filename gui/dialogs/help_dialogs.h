#pragma once

#include <QWidget>

#include "gui/render/volume_renderer.h"
#include "gui/session/session.h"

namespace voxlens::gui {

/// Shows what a bug report needs: versions, OpenCL devices, the OpenGL driver and the screen.
void showSystemInformation(QWidget* parent, const Session& session, VolumeRenderer& renderer);

/// Lists what the mouse does, and the keys that no menu shows.
void showControls(QWidget* parent);

}  // namespace voxlens::gui
