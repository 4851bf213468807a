#include "gui/window/main_window.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDialog>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QEvent>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QScreen>
#include <QSignalBlocker>
#include <QUrl>
#include <algorithm>
#include <array>
#include <utility>

#include "gui/dialogs/form_dialog.h"
#include "gui/dialogs/help_dialogs.h"
#include "gui/views/welcome_view.h"
#include "gui/widgets/controls.h"
#include "gui/window/notice_stack.h"
#include "gui/window/status_line.h"

namespace voxlens::gui {
namespace {

/// Applies the theme before any widget is made, as some keep the font that they start with.
QString afterApplyingThemeIn(const QString& folder) {
    applyTheme(Settings(folder).theme());
    return folder;
}

QStringList droppedPaths(const QDropEvent& event) {
    QStringList paths;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

/// A field would take Ctrl+E, Ctrl+K and Ctrl+Z for editing its few digits.
bool belongsToTheMenus(const QKeyEvent& stroke) {
    const bool edits = std::ranges::any_of(
        std::array{QKeySequence::Cut, QKeySequence::Copy, QKeySequence::Paste, QKeySequence::SelectAll},
        [&](auto keys) { return stroke.matches(keys); });
    return stroke.modifiers().testFlag(Qt::ControlModifier) && stroke.key() >= Qt::Key_A && stroke.key() <= Qt::Key_Z &&
           !edits;
}

}  // namespace

void prepareEnvironment() {
#ifdef Q_OS_UNIX
    if (!qEnvironmentVariableIsSet("HWLOC_PLUGINS_PATH")) {
        qputenv("HWLOC_PLUGINS_PATH", "/dev/null");
    }
#endif
}

MainWindow::MainWindow(const EngineOptions& engine, const QString& stateFolder)
    : settings_(afterApplyingThemeIn(stateFolder)),
      session_(engine),
      recovery_(session_, stateFolder + "/recovery"),
      files_(*this, session_, settings_),
      publish_(*this, session_, files_, renderer_, [this] { return views_->sliceRoom() * devicePixelRatioF(); }),
      menus_(*this, session_, files_, publish_, settings_, recovery_),
      docks_(*this, files_, publish_, *menus_.panelsMenu(), settings_.layout()),
      status_(new StatusLine(session_)) {
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);
    setStatusBar(status_);
    createCentre();
    if (!restoreGeometry(settings_.geometry())) {
        const QSize usual(1440, 900);
        resize(usual.boundedTo(screen()->availableSize()));
        if (screen()->availableSize().height() < usual.height() + 40) {  // The title bar would push the foot off.
            setWindowState(Qt::WindowMaximized);
        }
    }
    qApp->installEventFilter(this);

    connect(&session_, &Session::leaving, this, &MainWindow::clear);
    connect(&session_, &Session::currentChanged, this, &MainWindow::showCurrent);
    connect(&menus_, &Menus::addStepRequested, &docks_, &Docks::offerSteps);
    connect(&menus_, &Menus::tableRequested, &docks_, &Docks::showTable);
    connect(&menus_, &Menus::plotRequested, &docks_, &Docks::showPlot);
    connect(&menus_, &Menus::layoutResetRequested, &docks_, &Docks::resetLayout);
    connect(&menus_, &Menus::zoomRequested, this, [this](double factor) { views_->zoom(factor); });
    connect(&menus_, &Menus::fitRequested, this, [this] { views_->fit(); });
    connect(&menus_, &Menus::systemInformationRequested, this,
            [this] { showSystemInformation(this, session_, renderer_); });
    showCurrent();
    if (recovery_.collectCrashed()) {
        emit session_.noticed({Notice::Level::Offer, "Voxlens did not close properly last time.",
                               "Restore the Workspace",
                               [this] { opening().openWorkspace(recovery_.lastWorkspace()); }});
    }
}

MainWindow::~MainWindow() {
    qApp->removeEventFilter(this);
    settings_.setLayout(saveGeometry(), docks_.layout());
    // These children refer to members, which go before children do.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    clear();
    delete status_;
}

bool MainWindow::settled() {
    Results* results = session_.results();
    return session_.tasks().running().empty() && (results == nullptr || (results->settled() && views_->settled()));
}

void MainWindow::createCentre() {
    tabs_ = named(new QTabBar, "Open images");
    tabs_->setObjectName("documents");
    tabs_->setTabsClosable(true);
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    tabs_->setElideMode(Qt::ElideMiddle);
    connect(tabs_, &QTabBar::currentChanged, &session_, &Session::setCurrent);
    connect(tabs_, &QTabBar::tabCloseRequested, &files_, &FileCommands::close, Qt::QueuedConnection);

    auto* welcome = new WelcomeView;
    connect(welcome, &WelcomeView::openRequested, &files_, &FileCommands::open);
    connect(welcome, &WelcomeView::sampleRequested, this,
            [this](const QString& input) { opening().openFiles({input}); });

    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 4, 0, 0);
    column->setSpacing(4);
    column->addWidget(tabs_);
    column->addWidget(welcome_ = welcome, 1);
    setCentralWidget(centre);
    auto* notices = new NoticeStack(centre);
    connect(&session_, &Session::noticed, notices, &NoticeStack::add);
    connect(&session_, &Session::withdrawn, notices, &NoticeStack::withdraw);
    connect(&opening(), &Opening::opened, notices, &NoticeStack::dismissOld);
    connect(&files_, &FileCommands::savePathChosen, notices, &NoticeStack::dismissOld);
}

void MainWindow::showCurrent() {
    const QSignalBlocker blocker(tabs_);
    const auto& documents = session_.documents();
    while (tabs_->count() > std::ssize(documents)) {
        tabs_->removeTab(0);
    }
    for (int index = 0; index < std::ssize(documents); ++index) {
        if (index == tabs_->count()) {
            tabs_->addTab({});
        }
        tabs_->setTabText(index, withoutMnemonics(documents[index]->name()));
    }
    tabs_->setCurrentIndex(session_.currentIndex());
    tabs_->setVisible(documents.size() > 1);

    Results* results = session_.results();
    welcome_->setVisible(results == nullptr);
    setWindowTitle(results == nullptr ? "Voxlens" : plainTitle(results->document().name()) + " — Voxlens");
    if (results == nullptr) {
        docks_.hide();
        return;
    }
    docks_.fill(*results, session_.tasks());
    views_ = new ViewGrid(*results, renderer_);
    static_cast<QBoxLayout*>(centralWidget()->layout())->addWidget(views_, 1);
    views_->lower();
    connect(views_, &ViewGrid::courseRequested, &docks_, &Docks::showCourse);
    connect(views_, &ViewGrid::probed, status_, &StatusLine::showProbe);
    connect(views_, &ViewGrid::figureRequested, this, [this](int pane) { publish_.saveFigure(pane); });
}

void MainWindow::clear() {
    delete std::exchange(views_, nullptr);
    docks_.empty();
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    const bool key = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
    const bool left = event->type() == QEvent::WindowDeactivate;
    const bool claim = event->type() == QEvent::ShortcutOverride;
    if (!(key || left || claim) || !watched->isWidgetType() || static_cast<QWidget*>(watched)->window() != this ||
        session_.current() == nullptr) {
        return false;
    }
    if (claim) {
        return belongsToTheMenus(*static_cast<QKeyEvent*>(event));
    }
    // The key for the original works wherever the focus is, but for the few fields that take letters.
    if (key && qobject_cast<QLineEdit*>(QApplication::focusWidget()) != nullptr) {
        return false;
    }
    const auto* stroke = key ? static_cast<QKeyEvent*>(event) : nullptr;
    const bool down = event->type() == QEvent::KeyPress;
    if (key && (stroke->key() != Qt::Key_O || (down && stroke->modifiers() != Qt::NoModifier))) {
        return false;
    }
    if (left || !stroke->isAutoRepeat()) {
        session_.current()->changeView([&](ViewState& view) { view.peeking = down; });
    }
    return key;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedPaths(*event).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QStringList paths = droppedPaths(*event);
    const PipelinePanel* pipeline = docks_.pipeline();
    if (paths.size() == 1 && pipeline != nullptr && pipeline->isAncestorOf(childAt(event->position().toPoint()))) {
        opening().replayOrOpen(paths.front());
    } else {
        files_.offerDropped(paths);
    }
    event->setDropAction(Qt::CopyAction);  // A move would have the file manager delete the file.
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const auto writes = [](const auto& task) { return task->writes; };
    if (abandoningExports_ || std::ranges::none_of(session_.tasks().running(), writes)) {
        return;
    }
    event->ignore();
    auto* dialog =
        new FormDialog(this, "Quit", "An export is still running. If you quit now, it is not saved.", "Quit Anyway");
    connect(dialog, &QDialog::accepted, this, [this] {
        abandoningExports_ = true;
        close();
    });
    dialog->open();
}

}  // namespace voxlens::gui
