#pragma once

#include <QObject>
#include <QString>
#include <QStringList>
#include <string>
#include <vector>

#include "gui/session/session.h"
#include "io/image_writer.h"

namespace voxlens::gui {

struct ExportRequest {
    ImagePtr image;
    std::vector<Step> steps;
    QString path;
    bool scaleToFit = false;
};

struct BatchRequest {
    QStringList inputs;
    QString folder;
    QString extension;
    bool overwrite = false;
    bool scaleToFit = false;
};

/// Writes what the current document gives to files, in the background. The outcome comes as a notice.
class Exporting : public QObject {
    Q_OBJECT

public:
    explicit Exporting(Session& session) : session_(session) {}

    /// The result of all the steps at full resolution, with its provenance. It replaces a file only if the path names
    /// it now, as that is the only one that a file dialog has asked about.
    void exportResult(const ExportRequest& request);

    /// Runs the steps on each input. One that fails does not stop the rest.
    void exportBatch(const std::vector<Step>& steps, const BatchRequest& request);

    /// The isosurface of the shown stage at full resolution, or the surface of a mask or of labels.
    void exportSurface(const Document& document, const QString& path);

    /// The statistics of every frame of the shown stage, within the region of interest, as CSV.
    void exportStatistics(const Document& document, const QString& path);

    /// The objects of every frame of the shown stage, as CSV.
    void exportObjects(const Document& document, const QString& path);

signals:
    void valuesDoNotFit(const voxlens::gui::ExportRequest& request, const QString& message);

private:
    WriteOptions writeOptions(bool overwrite, bool scaleToFit) const;
    Delivery announce(const QString& path, const std::vector<std::string>& warnings = {});

    Session& session_;
};

Notice savedNotice(const QString& path, const std::vector<std::string>& warnings = {});

/// What follows an input's name in that of its result.
inline constexpr const char* resultSuffix = "-result";

/// The extension of a format that keeps all of such an image.
QString usualExtension(const ImageInfo& info);

}  // namespace voxlens::gui
