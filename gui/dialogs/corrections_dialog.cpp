#include "gui/dialogs/corrections_dialog.h"

#include <QChar>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <algorithm>
#include <array>
#include <map>

#include "compute/image/content.h"
#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "gui/dialogs/form_dialog.h"
#include "gui/display/wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"
#include "gui/widgets/number_field.h"

namespace voxlens::gui {
namespace {

using SpacingFields = std::array<NumberField*, 3>;

/// A spacing typed with a unit gives the image that unit, and the other axes keep their lengths.
SpacingFields spacingFields(const Geometry& geometry, QComboBox* unit) {
    SpacingFields fields{};
    for (int axis = 0; axis < 3; ++axis) {
        fields[axis] = new NumberField(QString("Spacing ") + "xyz"[axis]);
        fields[axis]->setRange(1e-15, 1e15);
        fields[axis]->setValue(geometry.spacing[axis]);
    }
    for (int axis = 0; axis < 3; ++axis) {
        fields[axis]->takeText([=](const QString& text) {
            const std::optional<Length> typed = parseLength(text.toStdString());
            if (!typed || typed->unit == Unit::None || typed->values[axis] <= 0) {
                return false;
            }
            const double ratio = unitRatio(static_cast<Unit>(unit->currentIndex()), typed->unit);
            const bool alone = std::ranges::count(typed->values, typed->values[0]) == 3;
            for (int other = 0; other < 3; ++other) {
                const bool given = alone ? other == axis : typed->values[other] > 0;
                fields[other]->setValue(given ? typed->values[other]
                                              : roundedToDigits(fields[other]->value() * ratio, 12));
            }
            unit->setCurrentIndex(static_cast<int>(typed->unit));
            return true;
        });
    }
    return fields;
}

QComboBox* axesCombo(const std::string& chosen) {
    QComboBox* axes = compactCombo("Axes");
    axes->addItem("as the file says", QString());
    const std::map<QChar, QString> words{{'z', "z"}, {'c', "channel"}, {'t', "time"}};
    for (const QString& letters : QString("z c t zc cz tz zt tc ct tcz tzc ctz czt ztc zct").split(' ')) {
        QStringList spelt;
        std::ranges::transform(letters, std::back_inserter(spelt), [&](QChar letter) { return words.at(letter); });
        axes->addItem(spelt.join(", ") + ", y, x", letters);
    }
    axes->setCurrentIndex(std::max(0, axes->findData(qt(chosen))));
    axes->setToolTip("What the file's axes stand for, from the slowest to the fastest");
    return axes;
}

QComboBox* contentCombo(const ImageInfo& info, std::optional<Content> declared) {
    QComboBox* content = compactCombo("Content");
    const QString stated = declared                                 ? "as the file says"
                           : isDeclared(info)                       ? "as the file says: " + qt(nameOf(info.content))
                           : likelyContent(info) == Content::Labels ? "not declared, but it looks like labels"
                                                                    : "not declared";
    content->addItems({stated, "intensity", "mask", "labels"});
    content->setCurrentIndex(declared ? static_cast<int>(*declared) + 1 : 0);
    content->setToolTip("What the values mean. Masks and labels are shown in colour, and are never interpolated.");
    return content;
}

}  // namespace

void askForCorrections(QWidget* parent, const Document& document,
                       const std::function<void(const ReadOptions&, std::optional<Content>, Align)>& chosen) {
    const ImageInfo info = document.image()->info();
    const ReadOptions options = document.source().options;
    auto* dialog =
        new FormDialog(parent, "Spacing and Axes",
                       "Correct what the file says. The file stays as it is; exports get the corrections.", "Apply");
    QComboBox* unit = compactCombo("Unit");
    for (int index = 0; index <= static_cast<int>(Unit::Angstrom); ++index) {
        unit->addItem(index == 0 ? "none" : unitText(static_cast<Unit>(index)));
    }
    unit->setCurrentIndex(static_cast<int>(info.geometry.unit));
    const SpacingFields spacing = spacingFields(info.geometry, unit);
    QComboBox* axes = axesCombo(options.axes);
    const std::optional<double> knownStep = info.acquisition.timeStep;
    auto* timeStep = named(new QLineEdit(knownStep ? qt(formatNumber(*knownStep)) + " s" : ""), "Time step");
    QComboBox* content = contentCombo(info, document.recipe().content);
    QComboBox* align = compactCombo("Line up");
    align->addItems({"automatically", inWordsFor(info, "voxel by voxel"), "by place in space"});
    align->setCurrentIndex(static_cast<int>(document.recipe().align));
    align->setToolTip("How a mask, or a step's second image, is lined up with this one");
    dialog->add("Spacing x, y, z", inEqualRow({spacing[0], spacing[1], spacing[2]}));
    dialog->add("Unit", unit);
    dialog->add("Axes", axes);
    dialog->add("Time step", timeStep);
    dialog->add("Content", content);
    dialog->add("Line up others", align);

    const auto typedStep = [=] { return parseDuration(timeStep->text().replace(',', '.').toStdString()); };
    const auto check = [=] {
        const bool timed = info.times > 1 || axes->currentData().toString().contains('t');
        timeStep->setEnabled(timed);
        timeStep->setPlaceholderText(timed ? "unknown; such as 2.5 s or 10 min" : "only one time point");
        dialog->allowAccepting(timeStep->text().trimmed().isEmpty() || typedStep());
    };
    QObject::connect(timeStep, &QLineEdit::textChanged, dialog, check);
    QObject::connect(axes, &QComboBox::currentIndexChanged, dialog, check);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        ReadOptions corrected = options;
        const Vector3 typed{spacing[0]->value(), spacing[1]->value(), spacing[2]->value()};
        if (typed != info.geometry.spacing || unit->currentIndex() != static_cast<int>(info.geometry.unit)) {
            corrected.spacing = typed;
            corrected.unit = static_cast<Unit>(unit->currentIndex());
        }
        corrected.axes = axes->currentData().toString().toStdString();
        corrected.timeStep =
            typedStep() == knownStep && corrected.axes == options.axes ? options.timeStep : typedStep();
        chosen(corrected,
               content->currentIndex() == 0 ? std::nullopt
                                            : std::optional(static_cast<Content>(content->currentIndex() - 1)),
               static_cast<Align>(align->currentIndex()));
    });
    check();
    dialog->open();
}

}  // namespace voxlens::gui
