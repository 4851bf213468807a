#include "gui/panels/grid_editor.h"

#include <QApplication>
#include <QBoxLayout>
#include <QByteArray>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QKeySequence>
#include <QModelIndex>
#include <QPainter>
#include <QPen>
#include <QPushButton>
#include <QScreen>
#include <QScrollBar>
#include <QShortcut>
#include <QSignalBlocker>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/image/error.h"
#include "gui/display/wording.h"
#include "gui/document/files.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/file_choice.h"
#include "gui/widgets/layouts.h"
#include "io/image_reader.h"
#include "io/kernel_text.h"

namespace voxlens::gui {
namespace {

/// Marks the origin, and a selection in no colour that could be taken for a weight's.
class CellPainter final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
        QStyleOptionViewItem plain = option;
        plain.state.setFlag(QStyle::State_Selected, false);
        QStyledItemDelegate::paint(painter, plain, cell);
        if (option.state.testFlag(QStyle::State_Selected)) {
            QColor veil = option.palette.text().color();
            veil.setAlpha(70);
            painter->fillRect(option.rect, veil);
        }
        if (cell.data(GridModel::originRole).toBool()) {
            painter->setPen(QPen(option.palette.text(), 2));
            painter->drawRect(option.rect.adjusted(1, 1, -1, -1));
        }
    }
};

}  // namespace

GridEditor::GridEditor(const Grid& grid, bool editable)
    : model_(new GridModel(grid, editable, this)),
      table_(named(new QTableView, "Cells")),
      plane_(compactSlider("Plane")),
      planeText_(plainLabel()),
      planeRow_(inRow({plane_, planeText_})),
      summary_(named(plainLabel({}, "muted"), "Summary")) {
    table_->setObjectName("cells");
    table_->setModel(model_);
    table_->setItemDelegate(new CellPainter(table_));
    table_->setCornerButtonEnabled(false);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->setDefaultAlignment(Qt::AlignCenter);
    planeText_->setMinimumWidth(44);
    summary_->setWordWrap(true);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(4);
    if (editable) {
        table_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        column->addWidget(createSizeRow());
    }
    column->addWidget(table_, 1);
    column->addWidget(planeRow_);
    column->addWidget(summary_);
    if (editable) {
        column->addWidget(createEditRow());
    }
    column->addWidget(createFileRow(editable));
    connect(plane_, &QSlider::valueChanged, this, [this](int plane) {
        model_->setPlane(plane);
        sync();
    });
    connect(model_, &GridModel::edited, this, [this] {
        sync();
        emit edited(model_->grid());
    });
    for (QScrollBar* bar : {table_->horizontalScrollBar(), table_->verticalScrollBar()}) {  // Start at the origin.
        connect(bar, &QScrollBar::rangeChanged, bar, [bar](int low, int high) { bar->setValue((low + high) / 2); });
    }
    sync();
}

void GridEditor::showGrid(const Grid& grid) {
    if (grid != model_->grid()) {
        const QSignalBlocker blocker(this);
        model_->setGrid(grid);
    }
}

QWidget* GridEditor::createButton(const QString& text, const std::function<void()>& act) {
    auto* button = named(new QPushButton(text), text);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, act] { attempt(act); });
    return button;
}

QWidget* GridEditor::createSizeRow() {
    for (int axis = 0; axis < 3; ++axis) {
        QSpinBox* side = sides_[axis] = named(new QSpinBox, std::array{"Width", "Height", "Depth"}[axis]);
        side->setRange(1, gridSideLimit);
        side->setKeyboardTracking(false);
        side->setToolTip(side->accessibleName());
        guardWheel(side);
        connect(side, &QSpinBox::valueChanged, this, [this] {
            attempt([this] {
                const Index3 size{sides_[0]->value(), sides_[1]->value(), sides_[2]->value()};
                if (productOf(size) > gridCellLimit) {
                    throw Error("A grid can have " + countText(gridCellLimit).toStdString() + " cells at most.");
                }
                model_->resize(size);
            });
        });
    }
    return inEqualRow({plainLabel("Size", "muted"), sides_[0], sides_[1], sides_[2]});
}

QWidget* GridEditor::createEditRow() {
    QList<QWidget*> buttons;
    for (const int value : {1, 0}) {
        buttons << createButton(QString("Set to %1").arg(value),
                                [this, value] { model_->fill(table_->selectionModel()->selectedIndexes(), value); });
        buttons.back()->setToolTip("Fill the selected cells");
    }
    const auto paste = [this] {
        model_->paste(Grid::of(*makeImage(parseKernelText(QApplication::clipboard()->text().toStdString()))));
    };
    buttons << createButton("Paste", paste);
    buttons.back()->setToolTip("Paste numbers from a spreadsheet, NumPy or MATLAB");
    new QShortcut(
        QKeySequence::Paste, this, [this, paste] { attempt(paste); }, Qt::WidgetWithChildrenShortcut);
    return inEqualRow(buttons);
}

QWidget* GridEditor::createFileRow(bool editable) {
    const auto asText = [this] {
        return QByteArray::fromStdString(formatKernelText(Volume::of(VoxelType::Float64, grid().size, grid().cells)));
    };
    QList<QWidget*> buttons;
    if (editable) {
        buttons << createButton("Load…", [this] {
            chooseFiles(this, {"Load a Grid", {"Text or image (*)"}}, [this](const QStringList& paths) {
                attempt([&] { model_->setGrid(Grid::of(*readParameterImage(pathOf(paths.front()).string()).image)); });
            });
        });
    }
    buttons << createButton("Save…", [this, asText] {
        chooseSavePath(this, {"Save the Grid", {"Text (*.txt)"}, "kernel.txt"},
                       [this, asText](const QString& path) { attempt([&] { writeWholeFile(path, asText()); }); });
    });
    buttons << createButton("Copy", [asText] { QApplication::clipboard()->setText(asText().replace(' ', '\t')); });
    return inEqualRow(buttons);
}

void GridEditor::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        sync();
        summary_->setText(error.what());
        setLook(summary_, "role", "danger");
    }
}

void GridEditor::sizeCells() {
    constexpr int side = 20;
    constexpr std::int64_t mostInSight = 11;
    const Grid& shown = grid();
    const bool narrow =
        std::ranges::all_of(shown.cells, [](double cell) { return cell == std::round(cell) && std::abs(cell) < 100; });
    const bool fitted = !narrow && shown.size[0] > 4 && shown.size[0] <= mostInSight;
    table_->horizontalHeader()->setMinimumSectionSize(shown.size[0] <= mostInSight ? side : narrow ? 26 : 60);
    table_->horizontalHeader()->setSectionResizeMode(fitted ? QHeaderView::ResizeToContents : QHeaderView::Stretch);
    table_->verticalHeader()->setMinimumSectionSize(side);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    if (sides_[0] != nullptr) {
        table_->setFixedHeight(36 + side * static_cast<int>(std::min(shown.size[1], mostInSight)));
    }
}

void GridEditor::sync() {
    const Grid& shown = grid();
    for (int axis = 0; axis < 3 && sides_[axis] != nullptr; ++axis) {
        const QSignalBlocker blocker(sides_[axis]);
        sides_[axis]->setValue(static_cast<int>(shown.size[axis]));
    }
    sizeCells();
    const QSignalBlocker blocker(plane_);
    plane_->setMaximum(static_cast<int>(shown.size[2] - 1));
    plane_->setValue(model_->plane());
    planeText_->setText(QString("z = %1").arg(model_->plane() - shown.size[2] / 2));
    planeRow_->setVisible(shown.size[2] > 1);
    setLook(summary_, "role", "muted");
    summary_->setText(QString("%1 · %2 non-zero · sum %3 · the origin is outlined")
                          .arg(sizeText(shown.size),
                               countText(std::ssize(shown.cells) - std::ranges::count(shown.cells, 0.0)),
                               numberText(std::accumulate(shown.cells.begin(), shown.cells.end(), 0.0))));
}

void showGridDialog(QWidget* parent, const QString& title, const Grid& grid) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(new GridEditor(grid, false), 1);
    column->addWidget(buttons);
    const QSize cells(60 * static_cast<int>(grid.size[0]), 20 * static_cast<int>(grid.size[1]));
    dialog->resize((cells + QSize(70, 200)).expandedTo({480, 460}).boundedTo(0.85 * parent->screen()->availableSize()));
    dialog->open();
}

}  // namespace voxlens::gui
