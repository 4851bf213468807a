#include "gui/dialogs/part_dialog.h"

#include <QDir>
#include <QFileInfo>
#include <QListWidget>
#include <QPainter>
#include <QScrollBar>

#include "compute/image/background_task.h"
#include "gui/dialogs/form_dialog.h"
#include "gui/display/thumbnail.h"
#include "gui/display/wording.h"
#include "gui/widgets/controls.h"

namespace voxlens::gui {
namespace {

constexpr int partIconSide = 72;
constexpr int partIconGap = 10;

/// Reads the thumbnails of the rows in sight, one at a time.
class PartList : public QListWidget {
public:
    PartList(Source source, std::vector<PartNeeded::Part> parts)
        : source_(std::move(source)), parts_(std::move(parts)), asked_(parts_.size()) {
        setIconSize({partIconSide + partIconGap, partIconSide});
        setUniformItemSizes(true);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        const QIcon blank = iconOf({});
        int widest = 0;
        for (const PartNeeded::Part& part : parts_) {
            // A description starts with the name in quotes, if there is one.
            const QString description = qt(part.description);
            const qsizetype nameEnd = description.startsWith('\'') ? description.indexOf("', ") : -1;
            const QString title =
                nameEnd < 0 ? qt(part.id) : description.mid(1, nameEnd - 1) + "  (" + qt(part.id) + ')';
            const QString details = description.mid(nameEnd < 0 ? 0 : nameEnd + 3);
            addItem(new QListWidgetItem(blank, title + QChar::LineSeparator + details));
            widest =
                std::max({widest, fontMetrics().horizontalAdvance(title), fontMetrics().horizontalAdvance(details)});
        }
        setCurrentRow(0);
        setMinimumSize(std::clamp(widest + partIconSide + 80, 420, 800),
                       std::clamp(count(), 2, 5) * sizeHintForRow(0) + 16);
        connect(verticalScrollBar(), &QScrollBar::valueChanged, this, [this] { readNext(); });
    }

protected:
    void resizeEvent(QResizeEvent* event) override {
        QListWidget::resizeEvent(event);
        readNext();
    }

private:
    static QIcon iconOf(const QImage& thumbnail) {
        const QRect square({}, QSize(partIconSide, partIconSide) * 2);
        QRect place({}, thumbnail.size().scaled(square.size(), Qt::KeepAspectRatio));
        place.moveCenter(square.center());
        QPixmap picture(square.size() + QSize(2 * partIconGap, 0));
        picture.fill(Qt::transparent);
        QPainter(&picture).fillRect(square, Qt::black);
        QPainter(&picture).drawImage(place, thumbnail);
        QIcon icon(picture);
        icon.addPixmap(picture, QIcon::Selected);  // Or it would be tinted.
        return icon;
    }

    void readNext() {
        for (int row = std::max(indexAt({1, 1}).row(), 0); !reading_ && row < count(); ++row) {
            if (visualItemRect(item(row)).top() > viewport()->height()) {
                return;
            }
            if (!asked_[row]) {
                asked_[row] = true;
                reading_.emplace([this, row](const Progress& progress) { read(row, progress); });
            }
        }
    }

    /// On the task's thread.
    void read(int row, const Progress& progress) {
        ReadOptions options = source_.options;
        options.part = parts_[row].id;
        options.residentBytes = 1;
        QImage thumbnail;
        try {
            thumbnail = thumbnailOf(readImage(source_.inputs, options, progress).image, 2 * partIconSide, progress);
        } catch (const Error&) {
            thumbnail = {};  // Opening it will say what is wrong.
        }
        QMetaObject::invokeMethod(
            this,
            [this, row, thumbnail] {
                item(row)->setIcon(iconOf(thumbnail));
                reading_.reset();
                readNext();
            },
            Qt::QueuedConnection);
    }

    Source source_;
    std::vector<PartNeeded::Part> parts_;
    std::vector<bool> asked_;
    std::optional<BackgroundTask<void>> reading_;  ///< Last, so that it ends first.
};

}  // namespace

void askForPart(QWidget* parent, const Source& source, const std::vector<PartNeeded::Part>& parts,
                const std::function<void(const std::string&)>& chosen) {
    const QString place = source.inputs.size() > 1
                              ? "This set of files"
                              : QFileInfo(QDir::cleanPath(qtPath(source.inputs.front()))).fileName();
    auto* dialog =
        new FormDialog(parent, "Choose an Image",
                       place + " holds " + QString::number(parts.size()) + " images. Which one do you want?", "Open");
    auto* list = named(new PartList(source, parts), "Images");
    dialog->add({}, list);
    QObject::connect(list, &QListWidget::itemDoubleClicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { chosen(parts.at(list->currentRow()).id); });
    dialog->open();
}

}  // namespace voxlens::gui
