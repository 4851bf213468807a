#include "gui/document/step_wording.h"

#include <QFileInfo>
#include <QStringList>
#include <algorithm>

#include "gui/display/wording.h"
#include "gui/document/aspects.h"

namespace voxlens::gui {
namespace {

QString lengthText(const Length& length) {
    QStringList sides;
    for (const double side : length.values) {
        sides << numberText(side, 4);
    }
    const QString text = sides.count(sides.front()) == 3 ? sides.front() : sides.join(" × ");
    return length.unit == Unit::None ? text : text + ' ' + unitText(length.unit);
}

QString valueText(const Document& document, const Value& value) {
    if (const auto* length = std::get_if<Length>(&value)) {
        return lengthText(*length);
    }
    if (const auto* grid = std::get_if<Grid>(&value)) {
        return sizeText(grid->size);
    }
    if (const auto* operand = std::get_if<Operand>(&value)) {
        return operand->image ? QFileInfo(qt(operand->path)).fileName()
                              : stageTitle(document, document.recipe().stageOf(operand->step).value_or(0));
    }
    if (const auto* strokes = std::get_if<Strokes>(&value)) {
        return QString::number(strokes->size());
    }
    if (const auto* list = std::get_if<Names>(&value)) {
        return QString::number(list->names.size());
    }
    if (const auto* model = std::get_if<Model>(&value)) {
        return QFileInfo(qt(model->path)).fileName();
    }
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag ? "" : "off";
    }
    return numberText(std::get<double>(value));
}

}  // namespace

QString captionOf(const Parameter& parameter) {
    return capitalised(qt(parameter.caption.empty() ? parameter.name : parameter.caption));
}

QString captionOf(const Parameter& parameter, const std::string& choice) {
    const auto place = std::ranges::find(parameter.choices, choice) - parameter.choices.begin();
    return qt(place < std::ssize(parameter.choiceCaptions) ? parameter.choiceCaptions[place] : choice);
}

QString summaryOf(const Document& document, std::size_t index) {
    using enum Parameter::Kind;
    const Step& step = document.steps().at(index);
    const ImageInfo input = document.inputOf(index).info();
    QStringList numbers;
    QStringList words;
    for (const Parameter& parameter : step.operation().parameters) {
        const Value& value = step.value(parameter.name);
        // A default is worth its room if it is the step's main number, or a choice that the open card shows too.
        const bool telling = !parameter.advanced && parameter.kind != Flag && value != Value(0.0) &&
                             (parameter.kind != Number || numbers.isEmpty());
        if (value == Value() || !step.uses(parameter) || (value == parameter.initial && !telling)) {
            continue;
        }
        if (const auto* choice = std::get_if<std::string>(&value)) {
            words << inWordsFor(input, captionOf(parameter, *choice));
        } else {
            numbers << (inWordsFor(input, captionOf(parameter)).toLower() + ' ' + valueText(document, value)).trimmed();
        }
    }
    return (numbers + words).join(" · ");
}

}  // namespace voxlens::gui
