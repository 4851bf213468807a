#include "gui/widgets/file_choice.h"

#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QHeaderView>
#include <QRegularExpression>
#include <QTreeView>

#include "gui/display/wording.h"
#include "gui/document/files.h"
#include "io/image_writer.h"

namespace voxlens::gui {
namespace {

QFileDialog* createFileDialog(QWidget* parent, const FileQuestion& question) {
    auto* dialog = new QFileDialog(parent, question.title, question.start);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(question.filters);
    dialog->resize(820, 480);
    if (const auto* files = dialog->findChild<QTreeView*>()) {  // A desktop's own dialog has none.
        files->header()->setStretchLastSection(false);
        files->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        files->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        files->header()->setResizeContentsPrecision(50);
    }
    return dialog;
}

/// Scans often lie on a read-only share or disc; the same name in the home folder is then the better offer.
QString inWritableFolder(const QString& path) {
    const QFileInfo file(path);
    return QFileInfo(file.absolutePath()).isWritable() ? path : QDir::home().filePath(file.fileName());
}

/// "nii.gz" for "NIfTI (*.nii.gz *.nii)".
QString firstExtensionOf(const QString& filter) {
    return QRegularExpression("\\*\\.([^ )]+)").match(filter).captured(1);
}

QString patternsOf(const FileFormat& format) {
    QStringList patterns;
    for (const std::string& extension : format.extensions) {
        patterns << '*' + qt(extension);
    }
    return patterns.join(' ');
}

QStringList filtersOf(const std::vector<FileFormat>& formats) {
    QStringList filters;
    for (const FileFormat& format : formats) {
        filters << QString("%1 (%2)").arg(qt(format.name), patternsOf(format));
    }
    return filters;
}

}  // namespace

void chooseFiles(QWidget* parent, const FileQuestion& question, const std::function<void(const QStringList&)>& chosen) {
    QFileDialog* dialog = createFileDialog(parent, question);
    dialog->setFileMode(question.several ? QFileDialog::ExistingFiles : QFileDialog::ExistingFile);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, chosen] { chosen(dialog->selectedFiles()); });
    dialog->open();
}

void chooseSavePath(QWidget* parent, const FileQuestion& question, const std::function<void(const QString&)>& chosen) {
    QFileDialog* dialog =
        createFileDialog(parent, {question.title, question.filters, inWritableFolder(question.start)});
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    for (const QString& filter : question.filters) {
        if (filter.contains('*' + question.start.mid(stemOf(question.start).size()))) {
            dialog->selectNameFilter(filter);
            break;
        }
    }
    dialog->setDefaultSuffix(firstExtensionOf(dialog->selectedNameFilter()));

    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(firstExtensionOf(filter));
        const QString name = QFileInfo(dialog->selectedFiles().value(0)).fileName();
        dialog->selectFile(stemOf(stemOf(name)) + '.' + dialog->defaultSuffix());  // Qt swaps only the last extension.
    });
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, chosen] { chosen(dialog->selectedFiles().front()); });
    dialog->open();
}

void chooseFolder(QWidget* parent, const FileQuestion& question, const std::function<void(const QString&)>& chosen) {
    QFileDialog* dialog = createFileDialog(parent, question);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, chosen] { chosen(dialog->selectedFiles().front()); });
    dialog->open();
}

QStringList imagesIn(const QString& folder) {
    QStringList patterns;
    for (const FileFormat& format : readableFormats()) {
        patterns << patternsOf(format).split(' ');
    }
    QStringList paths;
    for (const QFileInfo& file : QDir(folder).entryInfoList(patterns, QDir::Files, QDir::Name)) {
        paths << file.absoluteFilePath();
    }
    return paths;
}

QStringList imageFilters() {
    return QStringList("All files (*)") + filtersOf(readableFormats());  // DICOM files often have no extension.
}

QStringList exportFilters() {
    return filtersOf(writableFormats());
}

}  // namespace voxlens::gui
