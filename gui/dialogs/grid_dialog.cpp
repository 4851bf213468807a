#include "gui/dialogs/grid_dialog.h"

#include <QApplication>
#include <QBoxLayout>
#include <QByteArray>
#include <QClipboard>
#include <QHeaderView>
#include <QKeySequence>
#include <QModelIndex>
#include <QPainter>
#include <QPen>
#include <QPushButton>
#include <QScreen>
#include <QShortcut>
#include <QSignalBlocker>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "gui/display/wording.h"
#include "gui/document/files.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/file_choice.h"
#include "gui/widgets/layouts.h"
#include "io/kernel_text.h"

namespace voxlens::gui {
namespace {

class OriginMarker final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
        QStyledItemDelegate::paint(painter, option, cell);
        if (cell.data(GridModel::originRole).toBool()) {
            painter->setPen(QPen(option.palette.text(), 2));
            painter->drawRect(option.rect.adjusted(1, 1, -1, -1));
        }
    }
};

QPushButton* plainButton(const QString& text) {
    auto* button = named(new QPushButton(text), text);
    button->setAutoDefault(false);
    return button;
}

}  // namespace

GridDialog::GridDialog(QWidget* parent, const QString& title, const Grid& grid, bool editable)
    : QDialog(parent),
      model_(new GridModel(grid, editable, this)),
      table_(named(new QTableView, "Cells")),
      plane_(compactSlider("Plane")),
      planeText_(plainLabel()),
      planeRow_(inRow({plane_, planeText_})),
      summary_(named(plainLabel({}, "muted"), "Summary")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    table_->setModel(model_);
    table_->setItemDelegate(new OriginMarker(table_));
    table_->setCornerButtonEnabled(false);
    table_->verticalHeader()->setDefaultAlignment(Qt::AlignCenter);
    planeText_->setMinimumWidth(50);
    summary_->setWordWrap(true);
    auto* buttons =
        new QDialogButtonBox(editable ? QDialogButtonBox::Ok | QDialogButtonBox::Cancel : QDialogButtonBox::Close);
    addFileButtons(buttons, editable);

    auto* column = new QVBoxLayout(this);
    if (editable) {
        column->addLayout(createEditBar());
    }
    column->addWidget(table_, 1);
    column->addWidget(planeRow_);
    column->addWidget(summary_);
    column->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(plane_, &QSlider::valueChanged, this, [this](int plane) {
        model_->setPlane(plane);
        sync();
    });
    connect(model_, &GridModel::edited, this, [this] {
        sync();
        emit edited(model_->grid());
    });
    sync();
    const QSize cells(table_->horizontalHeader()->minimumSectionSize() * static_cast<int>(grid.size[0]),
                      20 * static_cast<int>(grid.size[1]));
    resize((cells + QSize(70, 170)).expandedTo({540, 500}).boundedTo(0.85 * screen()->availableSize()));
}

QLayout* GridDialog::createEditBar() {
    auto* bar = new QHBoxLayout;
    bar->addWidget(plainLabel("Size", "muted"));
    for (int axis = 0; axis < 3; ++axis) {
        QSpinBox* side = sides_[axis] = named(new QSpinBox, std::array{"Width", "Height", "Depth"}[axis]);
        side->setRange(1, gridSideLimit);
        side->setKeyboardTracking(false);
        side->setToolTip(side->accessibleName());
        bar->addWidget(side);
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
    bar->addStretch();
    for (const int value : {1, 0}) {
        QPushButton* fill = plainButton(QString("Set to %1").arg(value));
        fill->setToolTip("Fill the selected cells");
        connect(fill, &QPushButton::clicked, this,
                [this, value] { model_->fill(table_->selectionModel()->selectedIndexes(), value); });
        bar->addWidget(fill);
    }
    QPushButton* paste = plainButton("Paste");
    paste->setToolTip("Paste numbers from a spreadsheet, NumPy or MATLAB");
    const auto pasteText = [this] {
        attempt([this] {
            model_->paste(Grid::of(*makeImage(parseKernelText(QApplication::clipboard()->text().toStdString()))));
        });
    };
    connect(paste, &QPushButton::clicked, this, pasteText);
    connect(new QShortcut(QKeySequence::Paste, this), &QShortcut::activated, this, pasteText);
    bar->addWidget(paste);
    return bar;
}

void GridDialog::addFileButtons(QDialogButtonBox* buttons, bool editable) {
    const auto addButton = [&](const QString& text, const std::function<void()>& act) {
        QPushButton* button = plainButton(text);
        buttons->addButton(button, QDialogButtonBox::ResetRole);
        connect(button, &QPushButton::clicked, this, act);
    };
    const auto asText = [this] {
        return QByteArray::fromStdString(formatKernelText(Volume::of(VoxelType::Float64, grid().size, grid().cells)));
    };
    if (editable) {
        addButton("Load…", [this] {
            chooseFiles(this, {"Load a Grid", {"Text or image (*)"}}, [this](const QStringList& paths) {
                attempt([&] { model_->setGrid(Grid::of(*readParameterImage(pathOf(paths.front()).string()).image)); });
            });
        });
    }
    addButton("Save…", [this, asText] {
        chooseSavePath(this, {"Save the Grid", {"Text (*.txt)"}, "kernel.txt"},
                       [this, asText](const QString& path) { attempt([&] { writeWholeFile(path, asText()); }); });
    });
    addButton("Copy", [asText] { QApplication::clipboard()->setText(asText().replace(' ', '\t')); });
}

void GridDialog::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        sync();
        summary_->setText(error.what());
        setLook(summary_, "role", "danger");
    }
}

void GridDialog::sync() {
    const Grid& shown = grid();
    for (int axis = 0; axis < 3 && sides_[axis] != nullptr; ++axis) {
        const QSignalBlocker blocker(sides_[axis]);
        sides_[axis]->setValue(static_cast<int>(shown.size[axis]));
    }
    const bool whole =
        std::ranges::all_of(shown.cells, [](double cell) { return cell == std::round(cell) && std::abs(cell) < 100; });
    for (QHeaderView* header : {table_->horizontalHeader(), table_->verticalHeader()}) {
        header->setMinimumSectionSize(header->orientation() == Qt::Vertical ? 20 : whole ? 28 : 64);
        header->setSectionResizeMode(QHeaderView::Stretch);
    }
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

}  // namespace voxlens::gui
