#include "gui/document/files.h"

#include <QBuffer>
#include <QFile>
#include <QIODevice>
#include <QRegularExpression>
#include <QSaveFile>

#include "compute/image/error.h"

namespace voxlens::gui {

QString stemOf(const QString& name) {
    static const QRegularExpression affixes("^sample:|(\\.ome)?\\.[A-Za-z]\\w{0,4}(\\.gz)?$",
                                            QRegularExpression::CaseInsensitiveOption);
    return QString(name).remove(affixes);
}

std::string readTextFile(const QString& path, std::int64_t byteLimit) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error((path + ": " + file.errorString()).toStdString());
    }
    if (file.size() > byteLimit) {
        throw Error(path.toStdString() + ": the file is larger than " + std::to_string(byteLimit >> 20) + " MiB");
    }
    return file.read(file.size()).toStdString();
}

void writeWholeFile(const QString& path, const QByteArray& contents) {
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size() || !file.commit()) {
        throw Error((path + ": cannot be written: " + file.errorString()).toStdString());
    }
}

void writePicture(const QImage& picture, const QString& path) {
    const bool jpeg = path.endsWith(".jpg", Qt::CaseInsensitive) || path.endsWith(".jpeg", Qt::CaseInsensitive);
    QBuffer encoded;
    if (!picture.save(&encoded, jpeg ? "JPEG" : "PNG", jpeg ? 95 : -1)) {
        throw Error(path.toStdString() + ": the picture cannot be encoded");
    }
    writeWholeFile(path, encoded.data());
}

}  // namespace voxlens::gui
