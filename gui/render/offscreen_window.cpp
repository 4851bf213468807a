#include "gui/render/offscreen_window.h"

#include <vtkVersionMacros.h>

#if VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 4, 0)
#include <vtk_glew.h>
#else
#include <QOpenGLContext>
#endif

namespace voxlens::gui {

OffscreenWindow* OffscreenWindow::New() {
    auto* window = new OffscreenWindow;
    window->InitializeObjectBase();
    return window;
}

void OffscreenWindow::OpenGLInitContext() {
#ifdef GLEW_ERROR_NO_GLX_DISPLAY
    // Under Wayland GLEW loads all of OpenGL and then misses GLX. VTK would give up, though it needs no GLX here.
    if (!Initialized && glewInit() == GLEW_ERROR_NO_GLX_DISPLAY && GLEW_VERSION_3_2) {
        Initialized = GlewInitValid = true;
        MaximumHardwareLineWidth = 1;
    }
#elif VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0)
    SetOpenGLSymbolLoader(
        [](void*, const char* name) { return QOpenGLContext::currentContext()->getProcAddress(name); }, nullptr);
#endif
    vtkGenericOpenGLRenderWindow::OpenGLInitContext();
}

int OffscreenWindow::GetAbortRender() {
    if (control != nullptr && onCpu) {
        control->giveWay();
    }
    return control != nullptr && mayAbandon && control->abandoned ? 1 : 0;
}

}  // namespace voxlens::gui
