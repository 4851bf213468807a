#pragma once

#include <QByteArray>
#include <QImage>
#include <QString>
#include <cstdint>
#include <string>

namespace voxlens::gui {

/// The name of an image without its extensions: "scan" for scan.nii.gz.
QString stemOf(const QString& name);

/// The whole of a small file. Throws Error naming it.
std::string readTextFile(const QString& path, std::int64_t byteLimit);

/// Replaces the file once `contents` is written in full. Throws Error naming it.
void writeWholeFile(const QString& path, const QByteArray& contents);

/// Saves a picture as JPEG if the extension says so, else as PNG. Throws Error naming the file.
void writePicture(const QImage& picture, const QString& path);

}  // namespace voxlens::gui
