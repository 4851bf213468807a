#include "gui/panels/step_picker.h"

#include <QBoxLayout>
#include <QFont>
#include <QKeyEvent>
#include <QScreen>
#include <algorithm>
#include <utility>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/theme.h"

namespace voxlens::gui {
namespace {

/// Lower is better; negative for no match.
int matchRank(const Operation& operation, const QString& query) {
    const QString title = qt(operation.title);
    const QString name = qt(operation.name);
    if (name.compare(query, Qt::CaseInsensitive) == 0) {
        return 0;
    }
    if (title.startsWith(query, Qt::CaseInsensitive) || name.startsWith(query, Qt::CaseInsensitive)) {
        return 1;
    }
    const auto hasAllWords = [&](const QString& text) {
        return std::ranges::all_of(query.split(' '),
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    return hasAllWords(title + ' ' + name)                                          ? 2
           : hasAllWords(title + qt(' ' + operation.family + ' ' + operation.help)) ? 3
                                                                                    : -1;
}

}  // namespace

StepPicker::StepPicker(QWidget* parent)
    : QFrame(parent, Qt::Popup),
      search_(named(new QLineEdit, "Search steps")),
      list_(named(new QListWidget, "Steps")),
      help_(plainLabel({}, "muted")) {
    setObjectName("picker");
    setAttribute(Qt::WA_DeleteOnClose);
    search_->setPlaceholderText("Search");
    search_->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setMouseTracking(true);
    help_->setWordWrap(true);
    help_->setAlignment(Qt::AlignTop);
    help_->setFixedHeight(66);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 8, 8, 8);
    column->addWidget(search_);
    column->addWidget(list_, 1);
    column->addWidget(help_);
    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) { fill(text.simplified()); });
    connect(search_, &QLineEdit::returnPressed, this, [this] { pick(list_->currentItem()); });
    connect(list_, &QListWidget::itemClicked, this, &StepPicker::pick);
    connect(list_, &QListWidget::itemEntered, list_, qOverload<QListWidgetItem*>(&QListWidget::setCurrentItem));
    connect(list_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        help_->setText(item != nullptr ? item->data(Qt::AccessibleDescriptionRole).toString() : "No step matches.");
    });
    fill({});
}

void StepPicker::popUp(const QRect& anchor) {
    const QRect room = parentWidget()->screen()->availableGeometry();
    resize(std::max(300, anchor.width()), std::min(470, room.height()));
    move(anchor.left(), std::clamp(anchor.bottom() + 4, room.top(), room.bottom() + 1 - height()));
    show();
    search_->setFocus();
}

void StepPicker::keyPressEvent(QKeyEvent* event) {
    const int direction = event->key() == Qt::Key_Down ? 1 : event->key() == Qt::Key_Up ? -1 : 0;
    if (direction == 0) {
        QFrame::keyPressEvent(event);
        return;
    }
    for (int row = list_->currentRow() + direction; row >= 0 && row < list_->count(); row += direction) {
        if (list_->item(row)->flags().testFlag(Qt::ItemIsEnabled)) {
            list_->setCurrentRow(row);
            return;
        }
    }
}

void StepPicker::fill(const QString& query) {
    std::multimap<int, const Operation*> matches;
    for (const Operation& operation : operations()) {
        if (const int rank = matchRank(operation, query); rank >= 0) {
            matches.emplace(rank, &operation);
        }
    }
    list_->clear();
    std::string family;
    for (const auto& [rank, operation] : matches) {
        if (query.isEmpty() && std::exchange(family, operation->family) != operation->family) {
            auto* heading = new QListWidgetItem(qt(family).toUpper(), list_);
            QFont small = font();
            small.setPixelSize(10);
            small.setBold(true);
            heading->setFont(small);
            heading->setFlags(Qt::NoItemFlags);
        }
        auto* item = new QListWidgetItem(qt(operation->title), list_);
        item->setData(Qt::UserRole, qt(operation->name));
        item->setData(Qt::AccessibleDescriptionRole, qt(operation->help));
    }
    list_->setCurrentRow(query.isEmpty() ? 1 : 0);
}

void StepPicker::pick(const QListWidgetItem* item) {
    if (item != nullptr && item->flags().testFlag(Qt::ItemIsEnabled)) {
        close();
        emit picked(&operationNamed(item->data(Qt::UserRole).toString().toStdString()));
    }
}

}  // namespace voxlens::gui
