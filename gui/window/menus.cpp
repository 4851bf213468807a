#include "gui/window/menus.h"

#include <QFile>
#include <QMenuBar>
#include <QToolButton>
#include <optional>

#include "gui/dialogs/help_dialogs.h"
#include "gui/dialogs/manual_dialog.h"
#include "gui/display/wording.h"
#include "gui/document/drawing.h"
#include "gui/document/object_choice.h"
#include "gui/session/shipped_recipes.h"
#include "gui/views/slice_input.h"
#include "gui/widgets/controls.h"
#include "io/samples.h"

namespace voxlens::gui {

Menus::Menus(QMainWindow& window, Session& session, FileCommands& files, PublishCommands& publish, Settings& settings,
             const Recovery& recovery)
    : window_(window),
      session_(session),
      files_(files),
      publish_(publish),
      settings_(settings),
      bar_(window.addToolBar("Tools")) {
    bar_->setObjectName("tools");
    bar_->setMovable(false);
    bar_->setIconSize({18, 18});
    bar_->toggleViewAction()->setVisible(false);
    addFileMenu(recovery);
    addEditMenu();
    addRecipeMenu();
    addViewMenu();
    addToolsMenu();
    addMeasureMenu();
    addPublishMenu();
    QMenu* help = window_.menuBar()->addMenu("&Help");
    add(help, "&Manual", QKeySequence::HelpContents, [this] { showManual(&window_); });
    add(help, "Mouse and &Keys", {}, [this] { showControls(&window_); });
    add(help, "&System Information", {}, [this] { emit systemInformationRequested(); });
    for (QAction* action : bar_->actions()) {
        if (auto* button = qobject_cast<QToolButton*>(bar_->widgetForAction(action))) {
            button->setAccessibleName(action->iconText());
            button->setToolButtonStyle(action->priority() == QAction::HighPriority ? Qt::ToolButtonTextBesideIcon
                                                                                   : Qt::ToolButtonIconOnly);
        }
    }
    connect(&session, &Session::currentChanged, this, &Menus::follow);
    follow();
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& keys, const std::function<void()>& act,
                    const QString& icon) {
    auto* action = new QAction(text, menu);
    connect(action, &QAction::triggered, this, act);
    return place(menu, action, keys, icon);
}

QAction* Menus::place(QMenu* menu, QAction* action, const QKeySequence& keys, const QString& icon) {
    menu->addAction(action);
    action->setShortcut(keys);
    if (!icon.isEmpty()) {
        action->setIcon(themedIcon(icon));
        action->setIconVisibleInMenu(false);
        action->setIconText(action->iconText().remove("…"));
        action->setToolTip(keys.isEmpty() ? action->iconText()
                                          : action->iconText() + " (" + keys.toString(QKeySequence::NativeText) + ')');
        bar_->addAction(action);
    }
    return action;
}

QAction* Menus::addForDocument(QMenu* menu, const QString& text, const QKeySequence& keys,
                               const std::function<void()>& act, const QString& icon) {
    return forDocument_.emplaceBack(add(menu, text, keys, act, icon));
}

template <class T>
QAction* Menus::addSwitch(QMenu* menu, const QString& text, const QKeySequence& keys, const QString& icon,
                          T ViewState::*field, T on, T off) {
    const auto toggle = [=, this] {
        session_.current()->changeView([&](ViewState& view) { view.*field = view.*field == on ? off : on; });
        sync();
    };
    QAction* action = addForDocument(menu, text, keys, toggle, icon);
    action->setCheckable(true);
    followers_.emplace_back([=](const Document& document) { action->setChecked(document.view().*field == on); });
    return action;
}

void Menus::addFileMenu(const Recovery& recovery) {
    QMenu* menu = window_.menuBar()->addMenu("&File");
    add(
        menu, "&Open…", QKeySequence::Open, [this] { files_.open(); }, "open")
        ->setPriority(QAction::HighPriority);
    add(menu, "Open &Folder…", QString("Ctrl+Shift+O"), [this] { files_.openFolder(); });
    addForDocument(menu, "Add L&ayer…", QString("Ctrl+Shift+L"), [this] { files_.loadLayer(); });
    QMenu* recent = menu->addMenu("Open &Recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(recent); });
    QMenu* sampleMenu = menu->addMenu("Open Sa&mple");
    for (const Sample& sample : samples()) {
        add(sampleMenu, qt(sample.title), {},
            [this, input = qt(sample.input)] { files_.opening().openFiles({input}); });
    }
    const QString last = recovery.lastWorkspace();
    QAction* reopen = add(menu, "Reopen &Last Workspace", {}, [this, last] { files_.opening().openWorkspace(last); });
    connect(menu, &QMenu::aboutToShow, this, [reopen, last] { reopen->setEnabled(QFile::exists(last)); });
    addForDocument(menu, "Save &Workspace…", QKeySequence::Save, [this] { files_.saveWorkspace(); });
    menu->addSeparator();
    addForDocument(
        menu, "&Export…", QString("Ctrl+E"), [this] { files_.exportResult(); }, "export")
        ->setPriority(QAction::HighPriority);
    addForDocument(menu, "Export &Statistics…", {}, [this] { files_.exportStatistics(); });
    QAction* objects = addForDocument(menu, "Export Ob&jects…", {}, [this] { files_.exportTable({}); });
    followers_.emplace_back(
        [objects](const Document& document) { objects->setEnabled(document.showsOverlay() || document.tabulated()); });
    addForDocument(menu, "&Batch…", {}, [this] { files_.runBatch(); });
    menu->addSeparator();
    addForDocument(menu, "&Close", QString("Ctrl+W"), [this] { files_.close(session_.currentIndex()); });
    add(menu, "&Quit", QString("Ctrl+Q"), [this] { window_.close(); });
}

void Menus::addEditMenu() {
    QMenu* menu = window_.menuBar()->addMenu("&Edit");
    bar_->addSeparator();
    place(menu, histories_.createUndoAction(menu, "&Undo"), QKeySequence::Undo, "undo");
    QAction* redo = place(menu, histories_.createRedoAction(menu, "&Redo"), QString("Ctrl+Shift+Z"), "redo");
    redo->setShortcuts({redo->shortcut(), QString("Ctrl+Y")});
    menu->addSeparator();
    addForDocument(menu, "&Add Step…", QString("Ctrl+K"), [this] { emit addStepRequested(); });
    addForDocument(menu, "Remove All &Steps", {}, [this] {
        session_.current()->changeRecipe("Remove All Steps", [](Recipe& recipe) { recipe.clear(); });
    });
    menu->addSeparator();
    addForDocument(menu, "Spacing and A&xes…", {}, [this] { files_.correctImage(); });
}

void Menus::offerToCount(std::size_t stage) {
    const auto count = [this, stage] {
        if (session_.current() != nullptr) {
            session_.attempt([&] { countWithinEach(*session_.current(), stage); });
        }
    };
    emit session_.noticed(
        {Notice::Level::Offer,
         QString("The objects of step %1 can be shown, and counted within each of the last step’s.").arg(stage),
         "Count Them", count});
}

void Menus::addRecipeMenu() {
    QMenu* menu = window_.menuBar()->addMenu("&Recipe");
    menu->setToolTipsVisible(true);
    auto* examples = new QMenu("Open an &Example", menu);
    for (const ShippedRecipe& recipe : shippedRecipes()) {
        const auto use = [this, recipe](bool onSample) {
            onSample ? files_.opening().openFiles({recipe.sample, recipe.path})
                     : files_.opening().applyRecipe(recipe.path);
            if (recipe.children > 0) {
                offerToCount(recipe.children);
            }
        };
        add(examples, recipe.title, {}, [use] { use(true); });
        const auto apply = [this, use] { use(session_.current() == nullptr); };
        add(menu, recipe.title, {}, apply)->setToolTip(plainTip(recipe.description));
    }
    menu->addMenu(examples)->setVisible(!examples->isEmpty());
    menu->addSeparator();
    addForDocument(menu, "&Load Recipe…", QString("Ctrl+L"), [this] { files_.loadRecipe(); });
    addForDocument(menu, "&Save Recipe…", QString("Ctrl+Shift+S"), [this] { files_.saveRecipe(); });
    addForDocument(menu, "&Copy as Command Line", QString("Ctrl+Shift+C"),
                   [this] { files_.copyAs("command line", commandLineOf); });
    addForDocument(menu, "Copy as &Python", {}, [this] { files_.copyAs("Python script", pythonOf); });
}

void Menus::addViewMenu() {
    QMenu* menu = window_.menuBar()->addMenu("&View");
    bar_->addSeparator();
    addSwitch(menu, "&Split", Qt::Key_S, "split", &ViewState::comparison, Comparison::Split, Comparison::Off)
        ->setPriority(QAction::HighPriority);
    QAction* difference = addSwitch(menu, "&Difference", Qt::Key_D, "difference", &ViewState::comparison,
                                    Comparison::Difference, Comparison::Off);
    difference->setPriority(QAction::HighPriority);
    followers_.emplace_back(
        [difference](const Document& document) { difference->setEnabled(!document.showsOverlay()); });
    addSwitch(menu, "Side b&y Side", Qt::Key_Y, "beside", &ViewState::comparison, Comparison::Beside, Comparison::Off);
    menu->addSeparator();
    bar_->addSeparator();
    addForDocument(menu, "Zoom &In", QKeySequence::ZoomIn, [this] {
        emit zoomRequested(1.25);
    })->setShortcuts({QString("Ctrl++"), QString("Ctrl+=")});
    addForDocument(menu, "Zoom &Out", QKeySequence::ZoomOut, [this] { emit zoomRequested(0.8); });
    addForDocument(
        menu, "&Fit", QString("Ctrl+0"), [this] { emit fitRequested(); }, "fit");
    addForDocument(
        menu, "Actual Si&ze", QString("Ctrl+1"), [this] { zoomTo(*session_.current(), 1); }, "actual");
    menu->addSeparator();
    addSwitch(menu, "&Crosshair", Qt::Key_C, "crosshair", &ViewState::crosshair, true, false);
    addSwitch(menu, "Scale &Bar and Letters", {}, {}, &ViewState::annotations, true, false);
    addForDocument(
        menu, "&Auto Contrast", Qt::Key_A, [this] { session_.results()->fitContrast(); }, "contrast");
    menu->addSeparator();
    for (const int direction : {1, -1}) {
        QAction* turn = addForDocument(menu, direction > 0 ? "&Next Image" : "P&revious Image", {}, [this, direction] {
            const auto count = static_cast<int>(session_.documents().size());
            session_.setCurrent((session_.currentIndex() + direction + count) % count);
        });
        turn->setShortcuts(
            QList<QKeySequence>{QString(direction > 0 ? "Ctrl+PgDown" : "Ctrl+PgUp")} +
            QKeySequence::keyBindings(direction > 0 ? QKeySequence::NextChild : QKeySequence::PreviousChild));
    }
    menu->addSeparator();
    panels_ = menu->addMenu("&Panels");
    forDocument_ << panels_->menuAction();
    add(panels_, "Reset the Layout", {}, [this] { emit layoutResetRequested(); });
    panels_->addSeparator();
    QAction* light = add(menu, "&Light Theme", {}, [this] {
        const Theme theme = currentTheme() == Theme::Dark ? Theme::Light : Theme::Dark;
        settings_.setTheme(theme);
        applyTheme(theme);
    });
    light->setCheckable(true);
    light->setChecked(settings_.theme() == Theme::Light);
}

void Menus::addTool(QMenu* menu, const QString& text, const QKeySequence& keys, const QString& icon, Tool tool) {
    QAction* action = addSwitch(menu, text, keys, icon, &ViewState::tool, tool, Tool::Navigate);
    followers_.emplace_back([=](const Document& document) { action->setEnabled(suitsDocument(tool, document)); });
}

void Menus::addToolsMenu() {
    QMenu* menu = window_.menuBar()->addMenu("&Tools");
    bar_->addSeparator();
    addTool(menu, "&Navigate", Qt::Key_V, "pointer", Tool::Navigate);
    addTool(menu, "&Box Region", Qt::Key_B, "box", Tool::Box);
    addTool(menu, "&Ellipsoid Region", Qt::Key_E, "ellipse", Tool::Ellipsoid);
    addTool(menu, "C&ylinder Region", {}, "cylinder", Tool::Cylinder);
    addTool(menu, "P&olygon Region", {}, "prism", Tool::Prism);
    addTool(menu, "&Ruler and Profile", Qt::Key_R, "ruler", Tool::Ruler);
    addTool(menu, "&Angle", {}, "angle", Tool::Angle);
    menu->addSeparator();
    bar_->addSeparator();
    addTool(menu, "&Paint", Qt::Key_P, "brush", Tool::Brush);
    addTool(menu, "Era&se", Qt::Key_X, "eraser", Tool::Eraser);
    addTool(menu, "&Fill", Qt::Key_F, "fill", Tool::Fill);
    addTool(menu, "Paint a Poly&gon", Qt::Key_G, "polygon", Tool::Polygon);
    addTool(menu, "De&lete Objects", {}, "delete", Tool::Delete);
    addTool(menu, "&Keep One Object", {}, "keep", Tool::Keep);
    addTool(menu, "Merge Ob&jects", Qt::Key_M, "merge", Tool::Merge);
    addTool(menu, "Spli&t an Object", Qt::Key_K, "knife", Tool::Split);
    for (const double factor : {1.25, 0.8}) {
        addForDocument(menu, factor > 1 ? "Larger Brush" : "Smaller Brush",
                       factor > 1 ? Qt::Key_BracketRight : Qt::Key_BracketLeft, [this, factor] {
                           session_.current()->changeView([factor](ViewState& view) { view.brush.radius *= factor; });
                       });
    }
    menu->addSeparator();
    addForDocument(menu, "Restrict Statistics to a &Mask…", {}, [this] { files_.loadMask(); });
    addForDocument(menu, "&Clear Region and Rulers", QString("Ctrl+Shift+A"), [this] {
        session_.current()->setRoi({}, "Clear Region");
        session_.current()->changeView([](ViewState& view) { view.rulers.clear(); });
    });
    menu->addSeparator();
    QMenu* devices = menu->addMenu("&Device");
    connect(devices, &QMenu::aboutToShow, this, [this, devices] { fillDeviceMenu(devices); });
}

void Menus::addMeasureMenu() {
    QMenu* menu = window_.menuBar()->addMenu("&Measure");
    const auto addTable = [&](const QString& text, TableKind kind) {
        addForDocument(menu, text, {}, [this, kind] { emit tableRequested(kind); });
    };
    addTable("&Objects", TableKind::Objects);
    addForDocument(menu, "&Plot Objects", {}, [this] { emit plotRequested(); });
    menu->addSeparator();
    addTable("&Summary of the Mask", TableKind::Summary);
    addTable("S&lices", TableKind::Slices);
    addTable("&Branches", TableKind::Branches);
    addTable("&Colocalisation", TableKind::Colocalisation);
}

void Menus::addPublishMenu() {
    QMenu* menu = window_.menuBar()->addMenu("&Publish");
    addForDocument(menu, "&Figure…", QString("Ctrl+P"), [this] { publish_.saveFigure(); });
    addForDocument(menu, "&Movie…", {}, [this] { publish_.saveMovie(); });
    QAction* mesh = addForDocument(menu, "M&esh…", {}, [this] { publish_.saveMesh(); });
    followers_.emplace_back([mesh](const Document& document) { mesh->setEnabled(isVolume(document.shown().info())); });
    menu->addSeparator();
    addForDocument(menu, "&Copy as Methods Text", {}, [this] { publish_.copyMethods(); });
}

void Menus::fillRecentMenu(QMenu* menu) {
    menu->clear();
    for (const QString& path : settings_.recentFiles()) {
        add(menu, withoutMnemonics(menu->fontMetrics().elidedText(path, Qt::ElideMiddle, 500)), {},
            [this, path] { files_.opening().openFiles({path}); });
    }
    if (menu->isEmpty()) {
        menu->addAction("No recent files")->setEnabled(false);
    }
}

void Menus::fillDeviceMenu(QMenu* menu) {
    menu->clear();
    const std::optional<DeviceInfo>& used = session_.device();
    for (const DeviceInfo& device : listDevices()) {
        QAction* action = add(menu, (device.gpu ? "GPU · " : "CPU · ") + withoutMnemonics(qt(device.name)), {},
                              [this, index = device.index] { session_.useDevice(std::to_string(index)); });
        action->setCheckable(true);
        action->setChecked(used && used->index == device.index);
    }
    if (menu->isEmpty()) {
        menu->addAction("No OpenCL device")->setEnabled(false);
    }
}

void Menus::follow() {
    Document* document = session_.current();
    for (QAction* action : forDocument_) {
        action->setEnabled(document != nullptr);
    }
    if (document != nullptr) {
        histories_.addStack(&document->history());
        connect(document, &Document::viewChanged, this, &Menus::sync, Qt::UniqueConnection);
        connect(document, &Document::pipelineChanged, this, &Menus::sync, Qt::UniqueConnection);
        connect(document, &Document::layersChanged, this, &Menus::sync, Qt::UniqueConnection);
    }
    histories_.setActiveStack(document != nullptr ? &document->history() : nullptr);
    sync();
}

void Menus::sync() {
    if (const Document* document = session_.current()) {
        for (const auto& follower : followers_) {
            follower(*document);
        }
    }
}

}  // namespace voxlens::gui
