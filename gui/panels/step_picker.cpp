#include "gui/panels/step_picker.h"

#include <QBoxLayout>
#include <QFont>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QScreen>
#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/theme.h"

namespace voxlens::gui {
namespace {

constexpr int valuesRole = Qt::UserRole + 1;

/// Without case and punctuation, so that "Top-hat", "top hat" and "Z Project..." are found however they are typed.
QString plainWords(const QString& text) {
    static const QRegularExpression punctuation("[^\\w]+", QRegularExpression::UseUnicodePropertiesOption);
    return text.toLower().replace(punctuation, " ").trimmed();
}

struct Match {
    int rank;                          ///< Lower is better.
    const Synonym* synonym = nullptr;  ///< That matched, if the title did not.
};

std::optional<Match> matchOf(const Operation& operation, const QString& query) {
    const auto hasAllWords = [words = query.split(' ')](const std::string& text) {
        const QString plain = ' ' + plainWords(qt(text));
        return std::ranges::all_of(words, [&](const QString& word) { return plain.contains(' ' + word); });
    };
    const auto starts = [&](const std::string& text) { return plainWords(qt(text)).startsWith(query); };
    if (query == qt(operation.name) || query == plainWords(qt(operation.title))) {
        return Match{0};
    }
    if (starts(operation.title) || starts(operation.name)) {
        return Match{1};
    }
    // An operation's first synonyms are what it is best for.
    const std::vector<Synonym>& synonyms = operation.synonyms;
    const auto named =
        std::ranges::find(synonyms, query, [](const Synonym& synonym) { return plainWords(qt(synonym.words)); });
    if (named != synonyms.end()) {
        return Match{10 + static_cast<int>(named - synonyms.begin()), &*named};
    }
    if (hasAllWords(operation.title + ' ' + operation.name)) {
        return Match{100};
    }
    if (const auto found = std::ranges::find_if(synonyms, hasAllWords, &Synonym::words); found != synonyms.end()) {
        return Match{101 + static_cast<int>(found - synonyms.begin()), &*found};
    }
    std::string all = operation.title + ' ' + operation.family + ' ' + operation.help;
    for (const Synonym& synonym : synonyms) {
        all += ' ' + synonym.words;
    }
    return hasAllWords(all) || plainWords(qt(operation.title)).contains(query) ? std::optional(Match{200})
                                                                               : std::nullopt;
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
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    help_->setWordWrap(true);
    help_->setAlignment(Qt::AlignTop);
    help_->setFixedHeight(66);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 8, 8, 8);
    column->addWidget(search_);
    column->addWidget(list_, 1);
    column->addWidget(help_);
    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) { fill(plainWords(text)); });
    connect(search_, &QLineEdit::returnPressed, this, [this] { pick(list_->currentItem()); });
    connect(list_, &QListWidget::itemClicked, this, &StepPicker::pick);
    connect(list_, &QListWidget::itemEntered, list_, qOverload<QListWidgetItem*>(&QListWidget::setCurrentItem));
    connect(list_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        help_->setText(item != nullptr ? item->data(Qt::AccessibleDescriptionRole).toString() : "");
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
    std::multimap<int, std::pair<const Operation*, const Synonym*>> matches;
    for (const Operation& operation : operations()) {
        if (const std::optional<Match> match = matchOf(operation, query)) {
            matches.emplace(match->rank, std::pair(&operation, match->synonym));
        }
    }
    list_->clear();
    std::string family;
    for (const auto& [rank, match] : matches) {
        const auto& [operation, synonym] = match;
        if (query.isEmpty() && std::exchange(family, operation->family) != operation->family) {
            auto* heading = new QListWidgetItem(qt(family).toUpper(), list_);
            QFont small = font();
            small.setPixelSize(10);
            small.setBold(true);
            heading->setFont(small);
            heading->setFlags(Qt::NoItemFlags);
        }
        auto* item = new QListWidgetItem(
            qt(operation->title) + (synonym == nullptr ? "" : "  (" + qt(synonym->words) + ")"), list_);
        item->setData(Qt::UserRole, qt(operation->name));
        item->setData(valuesRole, QVariant::fromValue(synonym == nullptr ? NamedValues() : synonym->values));
        item->setData(Qt::AccessibleDescriptionRole, qt(operation->help));
    }
    list_->setCurrentRow(query.isEmpty() ? 1 : 0);
    if (matches.empty()) {
        (new QListWidgetItem("No step matches.", list_))->setFlags(Qt::NoItemFlags);
        help_->clear();
    }
}

void StepPicker::pick(const QListWidgetItem* item) {
    if (item != nullptr && item->flags().testFlag(Qt::ItemIsEnabled)) {
        close();
        emit picked(&operationNamed(item->data(Qt::UserRole).toString().toStdString()),
                    item->data(valuesRole).value<NamedValues>());
    }
}

}  // namespace voxlens::gui
