#include "gui/dialogs/raw_layout_dialog.h"

#include <QByteArray>
#include <QComboBox>
#include <QDialog>
#include <QFile>
#include <QFileInfo>
#include <QIODevice>
#include <QImage>
#include <QLabel>
#include <QPixmap>
#include <QSpinBox>
#include <QSysInfo>
#include <algorithm>
#include <array>
#include <limits>

#include "gui/dialogs/form_dialog.h"
#include "gui/display/contrast.h"
#include "gui/display/tile.h"
#include "gui/display/wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"

namespace voxlens::gui {
namespace {

/// The middle slice of a raw file, thinned to a thumbnail. What the file lacks stays 0.
QImage rawThumbnail(QFile& file, const RawLayout& layout, int side) {
    const std::int64_t bytes = bytesOf(layout.type);
    const std::int64_t step = (std::max(layout.size[0], layout.size[1]) - 1) / side + 1;
    Volume slice(layout.type, {(layout.size[0] - 1) / step + 1, (layout.size[1] - 1) / step + 1, 1});
    std::fill_n(slice.data(), slice.byteCount(), std::byte());
    auto* out = reinterpret_cast<char*>(slice.data());
    for (std::int64_t y = 0; y < slice.size()[1]; ++y) {
        const std::int64_t start =
            layout.offset + bytes * layout.size[0] * (y * step + layout.size[2] / 2 * layout.size[1]);
        const QByteArray row =
            start < file.size() && file.seek(start) ? file.read(bytes * layout.size[0]) : QByteArray();
        for (std::int64_t x = 0; x < slice.size()[0] && (x * step + 1) * bytes <= row.size(); ++x) {
            char* voxel = out + bytes * slice.indexOf({x, y, 0});
            std::copy_n(row.data() + x * step * bytes, bytes, voxel);
            if (layout.bigEndian != (QSysInfo::ByteOrder == QSysInfo::BigEndian)) {
                std::reverse(voxel, voxel + bytes);
            }
        }
    }
    const Spread spread = spreadOf({slice});
    const Levels levels{spread.low, spread.high > spread.low ? spread.high : spread.low + 1};
    return colourTile({{}, Region::whole(slice.size()), {1, 1, 1}, {0}, {slice}}, {}, {{levels}})
        .scaled(side, side, Qt::KeepAspectRatio);
}

}  // namespace

void askForRawLayout(QWidget* parent, const QString& path, const RawLayout& guess,
                     const std::function<void(const RawLayout&)>& chosen) {
    constexpr int previewSide = 256;
    auto* dialog = new FormDialog(
        parent, "Open Raw Data", QFileInfo(path).fileName() + " has no header. Say how its voxels are stored.", "Open");
    std::array<QSpinBox*, 3> sides{};
    for (int axis = 0; axis < 3; ++axis) {
        sides[axis] = named(new QSpinBox, std::array{"Width", "Height", "Depth"}[axis]);
        sides[axis]->setRange(1, 999999);
        sides[axis]->setValue(static_cast<int>(std::min<std::int64_t>(guess.size[axis], sides[axis]->maximum())));
    }
    QComboBox* type = compactCombo("Voxel type");
    for (const VoxelType each : allVoxelTypes) {
        type->addItem(qt(nameOf(each)));
    }
    type->setCurrentText(qt(nameOf(guess.type)));
    QComboBox* order = compactCombo("Byte order");
    order->addItems({"little-endian", "big-endian"});
    order->setCurrentIndex(guess.bigEndian ? 1 : 0);
    auto* offset = named(new QSpinBox, "Header bytes");
    offset->setRange(0, std::numeric_limits<int>::max());
    offset->setValue(static_cast<int>(std::min<std::int64_t>(guess.offset, offset->maximum())));
    QLabel* preview = named(plainLabel({}, "canvas"), "Preview");
    preview->setAlignment(Qt::AlignCenter);
    preview->setFixedHeight(previewSide + 12);
    QLabel* verdict = named(plainLabel(), "Size check");
    dialog->add("Size x, y, z", inEqualRow({sides[0], sides[1], sides[2]}));
    dialog->add("Type", inEqualRow({type, order}));
    dialog->add("Header bytes", offset);
    dialog->add({}, preview);
    dialog->add({}, verdict);

    const auto layout = [=] {
        return RawLayout{{sides[0]->value(), sides[1]->value(), sides[2]->value()},
                         allVoxelTypes.at(type->currentIndex()),
                         order->currentIndex() == 1,
                         offset->value()};
    };
    const auto refresh = [=] {
        QFile file(path);
        const RawLayout now = layout();
        const std::int64_t spare =
            (file.open(QIODevice::ReadOnly) ? file.size() : 0) - now.offset - productOf(now.size) * bytesOf(now.type);
        preview->setPixmap(QPixmap::fromImage(rawThumbnail(file, now, previewSide)));
        verdict->setText(spare == 0  ? "This accounts for the whole file."
                         : spare > 0 ? countText(spare) + " bytes of the file are left over."
                                     : "The file is " + countText(-spare) + " bytes too short for this.");
        setLook(verdict, "role", spare == 0 ? "muted" : "danger");
        dialog->allowAccepting(spare >= 0);
    };
    for (QSpinBox* box : {sides[0], sides[1], sides[2], offset}) {
        QObject::connect(box, &QSpinBox::valueChanged, dialog, refresh);
    }
    for (QComboBox* combo : {type, order}) {
        QObject::connect(combo, &QComboBox::currentIndexChanged, dialog, refresh);
    }
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { chosen(layout()); });
    refresh();
    dialog->open();
}

}  // namespace voxlens::gui
