#include "gui/render/volume_renderer.h"

#include <QGuiApplication>
#include <QOpenGLFunctions>  // glGetString
#include <QRegularExpression>
#include <QSurfaceFormat>

#include "compute/image/error.h"
#include "gui/render/ray_caster.h"
#include "gui/results/worker_lane.h"

namespace voxlens::gui {

VolumeRenderer::VolumeRenderer() = default;

VolumeRenderer::~VolumeRenderer() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
        control_.abandoned = true;
    }
    wake_.notify_one();
    if (thread_) {
        thread_->wait();
    }
}

void VolumeRenderer::start() {
    if (!thread_) {
        thread_.reset(QThread::create([this] { serve(); }));
        thread_->start();
    }
}

void VolumeRenderer::request(const Scene& scene) {
    const std::scoped_lock lock(mutex_);
    waiting_ = scene;
    control_.abandoned = true;
    wake_.notify_one();
}

std::future<QImage> VolumeRenderer::order(const Scene& scene) {
    const std::scoped_lock lock(mutex_);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    wake_.notify_one();
    return ordered_.emplace(scene, std::promise<QImage>()).second.get_future();
}

void VolumeRenderer::interrupt() {
    const std::scoped_lock lock(mutex_);
    waiting_.reset();
    control_.abandoned = true;
}

void VolumeRenderer::setSlicesWaiting(bool waiting) {
    constexpr std::chrono::milliseconds painting(10);
    using Clock = RenderControl::Clock;
    control_.givesWayUntil =
        waiting ? Clock::time_point::max() : std::min(control_.givesWayUntil.load(), Clock::now() + painting);
}

void VolumeRenderer::serve() {
    try {
        QSurfaceFormat format;
        format.setRenderableType(QSurfaceFormat::OpenGL);
        format.setVersion(3, 2);
        format.setProfile(QSurfaceFormat::CoreProfile);
        QOpenGLContext context;
        context.setFormat(format);
        if (!context.create() || context.format().version() < format.version()) {
            throw Error(
                QGuiApplication::platformName() == "offscreen"
                    ? "There is no display to draw the 3D view on. Start under xvfb-run, or choose a slice with --view"
                    : "This display offers no OpenGL 3.2. Install a graphics driver, or Mesa (libgl1-mesa-dri)");
        }
        deliver(this, [this, granted = context.format()] {  // Only the window's thread may create a surface.
            const std::scoped_lock lock(mutex_);
            surface_ = std::make_unique<QOffscreenSurface>();
            surface_->setFormat(granted);
            surface_->create();
            wake_.notify_one();
        });
        {
            std::unique_lock lock(mutex_);
            wake_.wait(lock, [this] { return surface_ || stopping_; });
            if (stopping_) {
                return;
            }
        }
        drawScenes(context);
    } catch (const std::exception& error) {
        const std::scoped_lock lock(mutex_);
        failure_ = std::current_exception();
        if (ordered_) {
            ordered_->second.set_exception(failure_);
        }
        deliver(this, [this, problem = QString(error.what())] {
            problem_ = problem;
            limits_ = {};
            emit readyChanged();
        });
    }
}

void VolumeRenderer::drawScenes(QOpenGLContext& context) {
    if (!context.makeCurrent(surface_.get())) {
        throw Error("The OpenGL driver cannot draw off screen. Install a graphics driver, or Mesa (libgl1-mesa-dri)");
    }
    const QString driver = reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
    const bool emulated = driver.contains(QRegularExpression("llvmpipe|softpipe|swrast|SWR|Software|Basic Render"));
    const QString choice = qEnvironmentVariable("VOXLENS_RAY_CASTER");
    const bool onCpu = choice == "cpu" || (emulated && choice != "opengl");
    RayCaster caster(onCpu, control_);
    deliver(this, [this, driver, onCpu] {
        driver_ = driver + (onCpu ? ", rays cast on the CPU" : "");
        limits_ = onCpu ? VolumeLimits{.still = 1 << 24, .turning = 1 << 21, .live = 1 << 20}
                        : VolumeLimits{.still = 1 << 27, .live = 1 << 22};
        emit readyChanged();
    });
    while (true) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [this] { return waiting_ || ordered_ || stopping_; });
        if (ordered_ && !stopping_) {
            auto [scene, promise] = std::move(*ordered_);
            ordered_.reset();
            lock.unlock();
            try {
                promise.set_value(caster.draw(scene, false));
            } catch (const std::exception&) {
                promise.set_exception(std::current_exception());
            }
            continue;
        }
        if (stopping_ || !waiting_) {
            return;
        }
        const Scene scene = *waiting_;
        waiting_.reset();
        control_.abandoned = false;
        lock.unlock();
        if (const QImage picture = caster.draw(scene, !scene.draft); !picture.isNull()) {
            deliver(this, [this, scene, picture] { emit drawn(scene, picture); });
        }
    }
}

}  // namespace voxlens::gui
