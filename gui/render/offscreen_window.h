#pragma once

#include <vtkGenericOpenGLRenderWindow.h>

#include "gui/render/render_control.h"

namespace voxlens::gui {

/// Draws into a context that is always current. VTK's own abort check comes only five times a second.
class OffscreenWindow final : public vtkGenericOpenGLRenderWindow {
public:
    static OffscreenWindow* New();

    void OpenGLInitContext() override;
    bool IsCurrent() override { return true; }
    int CheckAbortStatus() override { return GetAbortRender(); }

    /// The CPU mapper asks before each row of rays.
    int GetAbortRender() override;

    bool usable() const { return Initialized; }

    const RenderControl* control = nullptr;
    bool onCpu = false;
    bool mayAbandon = false;
};

}  // namespace voxlens::gui
