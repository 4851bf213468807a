#include "gui/dialogs/manual_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QFile>
#include <QImage>
#include <QListWidget>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextCursor>
#include <QTextTable>
#include <QUrl>

#include "gui/widgets/controls.h"

namespace voxlens::gui {
namespace {

/// Qt reads Markdown, but sets it tightly and gives its headings no anchors.
class ManualPage : public QTextBrowser {
public:
    ManualPage() {
        setOpenExternalLinks(true);
        document()->setDocumentMargin(18);
    }

protected:
    QVariant loadResource(int type, const QUrl& name) override {
        QVariant content = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) {
            return content;
        }
        QImage picture = QImage::fromData(content.toByteArray())
                             .scaledToWidth(qRound(640 * devicePixelRatio()), Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatio());
        return picture;
    }

    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override {
        QTextBrowser::doSetSource(name, type);
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            if (block.blockFormat().headingLevel() > 0) {
                setHeading(block);
            } else if (QTextCursor(block).currentTable() == nullptr) {
                setParagraph(block);
            }
        }
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                setTable(*table);
            }
        }
        scrollToAnchor(name.fragment());
    }

private:
    static void setHeading(const QTextBlock& block) {
        static const QRegularExpression punctuation("[^\\w -]");
        QTextCursor cursor(block);
        QTextBlockFormat spacing;
        spacing.setTopMargin(20);
        spacing.setBottomMargin(6);
        cursor.mergeBlockFormat(spacing);
        QTextCharFormat anchor;
        anchor.setAnchor(true);
        anchor.setAnchorNames({block.text().toLower().remove(punctuation).replace(' ', '-')});
        cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(anchor);
    }

    /// Each line of a listing is a block of its own.
    void setParagraph(const QTextBlock& block) const {
        const auto isCode = [](const QTextBlock& line) {
            return line.isValid() && line.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
        };
        QTextBlockFormat format;
        format.setTopMargin(isCode(block) && isCode(block.previous()) ? 0 : 8);
        format.setBottomMargin(0);
        if (isCode(block)) {
            format.setBackground(palette().button());
        }
        QTextCursor(block).mergeBlockFormat(format);
    }

    void setTable(QTextTable& table) const {
        QTextTableFormat format = table.format();
        format.setBorderCollapse(true);
        format.setBorder(1);
        format.setBorderBrush(palette().mid());
        format.setCellPadding(5);
        format.setCellSpacing(0);
        format.setTopMargin(8);
        format.setBottomMargin(8);
        table.setFormat(format);
    }
};

/// Lists the pages as the README's table does.
void listPages(QListWidget& list) {
    QFile readme(":/manual/README.md");
    readme.open(QIODevice::ReadOnly);
    const QRegularExpression row(R"(^\| \[(.+)\]\((docs/.+\.md)\) \|)", QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& page : row.globalMatch(QString::fromUtf8(readme.readAll()))) {
        list.addItem(page.captured(1));
        list.item(list.count() - 1)->setData(Qt::UserRole, QUrl("qrc:/manual/" + page.captured(2)));
    }
}

}  // namespace

void showManual(QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Voxlens Manual");
    auto* pages = named(new QListWidget, "Manual pages");
    auto* text = named(new ManualPage, "Manual text");
    pages->ensurePolished();  // Or its rows are laid out without the theme's padding.
    listPages(*pages);
    pages->setFixedWidth(190);
    QObject::connect(pages, &QListWidget::currentItemChanged, text,
                     [text](const QListWidgetItem* page) { text->setSource(page->data(Qt::UserRole).toUrl()); });
    QObject::connect(text, &QTextBrowser::sourceChanged, pages, [pages](const QUrl& shown) {
        const QSignalBlocker blocker(pages);
        for (int row = 0; row < pages->count(); ++row) {
            if (pages->item(row)->data(Qt::UserRole).toUrl().fileName() == shown.fileName()) {
                pages->setCurrentRow(row);
            }
        }
    });
    pages->setCurrentRow(0);
    auto* row = new QHBoxLayout(dialog);
    row->addWidget(pages);
    row->addWidget(text, 1);
    dialog->resize(1000, 700);
    dialog->show();
}

}  // namespace voxlens::gui
