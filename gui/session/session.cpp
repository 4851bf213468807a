#include "gui/session/session.h"

#include <QPointer>
#include <algorithm>

#include "compute/image/host_memory.h"
#include "gui/session/exporting.h"
#include "io/image_hash.h"

namespace voxlens::gui {
namespace {

/// The rest of the budget is for the voxels that the engine hands out, as byteLimit says.
EngineOptions shareOfEngine(EngineOptions options) {
    options.memoryBytes -= options.memoryBytes / 4;
    return options;
}

}  // namespace

Session::Session(const EngineOptions& options)
    : options_(withNotices(options)), worker_(shareOfEngine(options_)), tasks_(worker_) {
    connect(&tasks_, &Tasks::failed, this, [this](const QString& message) {
        emit noticed({Notice::Level::Error, message});
    });
    connect(&tasks_, &Tasks::warned, this, [this](const QString& message) {
        emit noticed({Notice::Level::Warning, message});
    });
    connect(&tasks_, &Tasks::saved, this, [this](const QString& path) { emit noticed(savedNotice(path)); });
    askForDevice();
}

EngineOptions Session::withNotices(EngineOptions options) {
    options.notify = [this](const std::string& message) {
        QMetaObject::invokeMethod(
            this,
            [this, message] {
                emit noticed({Notice::Level::Warning, QString::fromStdString(message)});
                askForDevice();
            },
            Qt::QueuedConnection);
    };
    return options;
}

int Session::currentIndex() const {
    const auto found = std::ranges::find(documents_, current(), &std::unique_ptr<Document>::get);
    return found == documents_.end() ? -1 : static_cast<int>(found - documents_.begin());
}

void Session::add(DocumentState state) {
    Document* document = documents_.emplace_back(std::make_unique<Document>(std::move(state))).get();
    for (const auto change : {&Document::pipelineChanged, &Document::roiChanged, &Document::viewChanged,
                              &Document::renderingChanged, &Document::contrastChanged, &Document::layersChanged}) {
        connect(document, change, this, &Session::touched);
    }
    connect(document, &Document::pipelineChanged, this, [this, document] { identify(*document); });
    identify(*document);
    show(document);
}

void Session::close(int index) {
    const std::unique_ptr<Document> closed = std::move(documents_.at(index));
    documents_.erase(documents_.begin() + index);
    if (documents_.empty()) {
        show(nullptr);
    } else {
        show(closed.get() == current() ? documents_[std::max(0, index - 1)].get() : current());
    }
}

void Session::setCurrent(int index) {
    if (index >= 0 && index < std::ssize(documents_) && index != currentIndex()) {
        show(documents_[index].get());
    }
}

std::int64_t Session::byteLimit() const {
    const std::int64_t usual = std::min(std::int64_t{1} << 30, usableHostBytes() / 4);
    return options_.memoryBytes > 0 ? std::min(usual, options_.memoryBytes / 4) : usual;
}

void Session::useDevice(const std::string& choice) {
    options_.device = choice;
    worker_.reconfigure(shareOfEngine(options_));
    device_.reset();
    show(current());
    askForDevice();
}

bool Session::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        emit noticed({Notice::Level::Error, error.what()});
        return false;
    }
}

void Session::show(Document* document) {
    if (current() != nullptr) {
        current()->setStroking(false);
        current()->endGesture();
        current()->changeView([](ViewState& view) { view.peeking = false; });
    }
    emit leaving();
    results_.reset();
    if (document != nullptr) {
        results_ = std::make_unique<Results>(*document, worker_, byteLimit());
        connect(results_.get(), &Results::failed, this, [this](const QString& message) {
            emit noticed({Notice::Level::Error, message});
        });
        connect(results_.get(), &Results::outdated, this, &Session::withdrawn);
        connect(&results_->preview().lane(), &WorkerLane::delivered, this, [this] {
            if (device_ && !results_->preview().device().empty() && results_->preview().device() != device_->name) {
                askForDevice();  // The engine has moved, by choice or because its device was lost.
            }
        });
    }
    emit currentChanged();
    emit touched();
}

void Session::identify(Document& document) {
    if (document.imageHash() || !document.recipe().hasStrokes()) {
        return;
    }
    document.setImageHash(document.image(), {});
    tasks_.read("Identifying the image",
                [this, target = QPointer(&document), image = document.image()](const Progress& progress) {
                    return [this, target, image, hash = hashOf(image, progress)] {
                        if (target) {
                            target->setImageHash(image, hash);
                            emit touched();
                        }
                    };
                });
}

void Session::askForDevice() {
    const QPointer<QObject> self(this);
    const auto report = [this, self](Engine& engine, const Progress& /*progress*/) {
        deliver(self, [this, device = engine.device()] {
            device_ = device;
            emit deviceChanged();
        });
    };
    const auto fail = [this, self](const std::string& message) {
        deliver(self, [this, message] { emit noticed({Notice::Level::Error, QString::fromStdString(message)}); });
    };
    worker_.submit(Worker::Lane::Export, {report, fail, {}});
}

}  // namespace voxlens::gui
