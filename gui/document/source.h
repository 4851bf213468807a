#pragma once

#include <QByteArray>
#include <QImage>
#include <QString>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/image_reader.h"

namespace voxlens::gui {

/// Where an image comes from and how it is read.
struct Source {
    std::vector<std::filesystem::path> inputs;
    ReadOptions options{};
    std::optional<int> channel{};
    std::optional<int> time{};

    OpenedImage read(const Progress& progress) const;
    bool isSample() const;

    /// Whether a file or folder that it names no longer exists.
    bool isGone() const;

    /// The same source, whatever the working folder becomes.
    Source absolute() const;
};

/// The name of an image without its extensions: "scan" for scan.nii.gz.
QString stemOf(const QString& name);

/// The whole of a small file. Throws Error naming it.
std::string readTextFile(const QString& path, std::int64_t byteLimit);

/// Replaces the file once `contents` is written in full. Throws Error naming it.
void writeWholeFile(const QString& path, const QByteArray& contents);

/// Saves a picture as JPEG if the extension says so, else as PNG. Throws Error naming the file.
void writePicture(const QImage& picture, const QString& path);

}  // namespace voxlens::gui
