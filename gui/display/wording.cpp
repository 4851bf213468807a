#include "gui/display/wording.h"

#include <QFileInfo>
#include <QLocale>
#include <QRegularExpression>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "compute/image/content.h"

namespace voxlens::gui {

QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString qtPath(const std::filesystem::path& path) {
    return QFileInfo(path).filePath();
}

std::filesystem::path pathOf(const QString& text) {
    return text.toStdU16String();
}

QString numberText(double value, int digits) {
    const bool whole = value == std::round(value) || std::abs(value) >= std::pow(10, digits);
    return whole && std::abs(value) < 1e12 ? QString::number(std::llround(value)) : QString::number(value, 'g', digits);
}

double roundedToDigits(double value, int digits) {
    std::array<char, 32> text{};
    std::from_chars(
        text.data(),
        std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general, digits).ptr, value);
    return value;
}

QString countText(std::int64_t count) {
    return QLocale(QLocale::English).toString(static_cast<qlonglong>(count));
}

QString amountText(double value) {
    return value >= 1e4 && value < 1e15 ? countText(std::llround(value)) : numberText(value);
}

QString shortNumberText(double value, int characters) {
    QString text = numberText(value);
    for (int digits = 5; text.size() > characters && digits > 0; --digits) {
        text = QString::number(value, 'g', digits).remove('+');
    }
    return text;
}

QString unitText(Unit unit) {
    switch (unit) {
        case Unit::None:
            return "px";
        case Unit::Micrometre:
            return "µm";
        case Unit::Angstrom:
            return "Å";
        default:
            return qt(nameOf(unit));
    }
}

QString sizeText(const Index3& size) {
    const QString flat = QString("%1 × %2").arg(size[0]).arg(size[1]);
    return size[2] > 1 ? QString("%1 × %2").arg(flat).arg(size[2]) : flat;
}

QString voxelText(const Index3& voxel, const ImageInfo& info) {
    const QString flat = QString("%1, %2").arg(voxel[0]).arg(voxel[1]);
    return info.size[2] > 1 ? QString("%1, %2").arg(flat).arg(voxel[2]) : flat;
}

QString describe(const ImageInfo& info) {
    QStringList spacings;
    for (int axis = 0; axis < (info.size[2] > 1 ? 3 : 2); ++axis) {
        spacings << numberText(info.geometry.spacing[axis], 3);
    }
    QStringList details{info.geometry.unit == Unit::None ? "No unit"
                                                         : spacings.join(" × ") + ' ' + unitText(info.geometry.unit)};
    if (info.channels > 1) {
        details << QString("%1 channels").arg(info.channels);
    }
    if (info.times > 1) {
        const std::optional<double> step = info.acquisition.timeStep;
        details << QString::number(info.times) + (step ? " × " + numberText(*step, 3) + " s" : " times");
    }
    const QString content = info.content == Content::Intensity ? "" : ' ' + qt(nameOf(info.content));
    return sizeText(info.size) + " · " + qt(nameOf(info.type)) + content + '\n' + details.join(" · ");
}

QString inWordsFor(const ImageInfo& info, QString text) {
    if (info.size[2] == 1) {
        for (const auto& [solid, flat] : {std::pair{"Voxel", "Pixel"},
                                          {"voxel", "pixel"},
                                          {"volumes or areas", "areas"},
                                          {"ball", "disc"},
                                          {"Ellipsoid", "Ellipse"}}) {
            text.replace(solid, flat);
        }
    }
    return text;
}

QString channelTitle(const ImageInfo& info, int channel) {
    if (info.isAlpha(channel)) {
        return "Alpha";
    }
    if (info.colours == ColourModel::Rgb || info.colours == ColourModel::Rgba) {
        return std::array{"Red", "Green", "Blue"}.at(channel);
    }
    const std::string name = info.acquisition.channel(channel).name;
    return name.empty() ? QString("Channel %1").arg(channel) : qt(name).simplified().left(60);
}

QString withoutFlags(const std::string& message) {
    static const QRegularExpression flag("--(content|align) (\\w+)");
    QString text = qt(message)
                       .replace("set perobject=true", "tick “Per object”")
                       .replace("selectobjects:by=label", "“Select objects” by label");
    if (!text.contains(flag)) {
        return text;
    }
    text.replace("--align space", "“Line up by place”").replace("--align index", "“Line up voxel by voxel”");
    return text.replace(flag, "“Content: \\2”") + " (Edit > Spacing and Axes)";
}

QString warningsText(const std::vector<std::string>& warnings) {
    QStringList sentences;
    for (const std::string& warning : warnings) {
        sentences << capitalised(withoutFlags(warning)) + '.';
    }
    return sentences.join('\n');
}

QString durationText(double milliseconds) {
    if (milliseconds < 1000) {
        return QString::number(milliseconds, 'f', milliseconds < 10 ? 1 : 0) + " ms";
    }
    const double seconds = milliseconds / 1000;
    return seconds < 120 ? QString::number(seconds, 'f', seconds < 10 ? 1 : 0) + " s"
                         : QString::number(seconds / 60, 'f', 0) + " min";
}

QString capitalised(QString text) {
    return text.replace(0, 1, text.left(1).toUpper());
}

}  // namespace voxlens::gui
