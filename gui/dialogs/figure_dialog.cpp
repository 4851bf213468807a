#include "gui/dialogs/figure_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPointer>
#include <QSpinBox>

#include "gui/dialogs/form_dialog.h"
#include "gui/display/wording.h"
#include "gui/document/aspects.h"
#include "gui/document/step_wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/layouts.h"
#include "gui/widgets/number_field.h"

namespace voxlens::gui {
namespace {

/// The rows that figures and movies share.
struct FigureRows {
    FigureSpec start;
    QComboBox* pane = compactCombo("Figure view");
    QSpinBox* width = wholeNumberField("Figure width", 40, 2000, qRound(start.widthMm), " mm");
    QSpinBox* height = wholeNumberField("Figure height", 29, 2000, qRound(start.heightMm), " mm");
    QSpinBox* resolution = wholeNumberField("Figure resolution", 48, 2400, qRound(start.dotsPerInch), " dpi");
    std::array<QCheckBox*, 3> marks{named(new QCheckBox("Scale bar"), "Scale bar"),
                                    named(new QCheckBox("Colour bar"), "Colour bar"),
                                    named(new QCheckBox("Channel names"), "Channel names")};

    FigureSpec spec() const {
        return {pane->currentData().toInt(),
                1.0 * width->value(),
                height->value() == height->minimum() ? 0.0 : height->value(),
                1.0 * resolution->value(),
                marks[0]->isChecked(),
                marks[1]->isChecked(),
                marks[2]->isChecked(),
                start.room};
    }

    void addTo(FormDialog* dialog, const Document& document) const {
        const ImageInfo& info = document.shown().info();
        for (int index = 0; index <= (isVolume(info) ? volumePane : 0); ++index) {
            pane->addItem(index == volumePane ? "3D" : planeTitle(info, index), index);
        }
        if (isVolume(info)) {
            pane->addItem("All four", FigureSpec::allPanes);
        }
        pane->setCurrentIndex(std::max(0, pane->findData(start.pane)));
        pane->setEnabled(pane->count() > 1);
        height->setSpecialValueText("Height to suit");
        QLabel* outcome = named(plainLabel({}, "muted"), "Figure pixels");
        outcome->setWordWrap(true);
        dialog->add("View", pane);
        dialog->add("Size", inEqualRow({width, height, resolution}));
        dialog->add("With", inEqualRow({marks[0], marks[1], marks[2]}));
        dialog->add(" ", outcome);
        const auto check = [=, *this, shown = QPointer<const Document>(&document)] {
            try {
                const QSize pixels = shown ? spec().pixelsFor(*shown) : QSize();
                outcome->setText(QString("%1 × %2 pixels").arg(pixels.width()).arg(pixels.height()));
                dialog->allowAccepting(true);
            } catch (const Error& error) {
                outcome->setText(warningsText({error.what()}));
                dialog->allowAccepting(false);
            }
        };
        const std::array ticked{start.scaleBar, start.colourBar, start.channelNames};
        for (std::size_t index = 0; index < marks.size(); ++index) {
            marks[index]->setChecked(ticked[index]);
            QObject::connect(marks[index], &QCheckBox::toggled, dialog, check);
        }
        for (QSpinBox* field : {width, height, resolution}) {
            QObject::connect(field, &QSpinBox::valueChanged, dialog, check);
        }
        QObject::connect(pane, &QComboBox::currentIndexChanged, dialog, check);
        check();
    }
};

/// What a document can show in motion, each with its title.
std::vector<std::pair<QString, Motion>> motionsOf(const Document& document) {
    const ImageInfo& info = document.shown().info();
    std::vector<std::pair<QString, Motion>> motions;
    if (isVolume(info)) {
        motions = {{"A turn of the 3D view", {Motion::Kind::Turn}},
                   {"A pass through the slices", {Motion::Kind::Slices}}};
    }
    if (info.times > 1) {
        motions.push_back({"Time", {Motion::Kind::Time}});
    }
    for (std::size_t index = 0; index < document.stage(); ++index) {
        const Step& step = document.steps()[index];
        for (const Parameter& parameter : step.operation().parameters) {
            const auto* length = std::get_if<Length>(&step.value(parameter.name));
            const auto* number = std::get_if<double>(&step.value(parameter.name));
            if (step.enabled && step.uses(parameter) && !parameter.advanced &&
                (length != nullptr || number != nullptr)) {
                const double now = length != nullptr ? length->values[0] : *number;
                const Range range{std::max(parameter.limits.low, now / 2),
                                  std::min(parameter.limits.high, now == 0 ? 10 : 2 * now)};
                motions.push_back({stageTitle(document, index + 1) + ": " + captionOf(parameter),
                                   {Motion::Kind::Sweep, 72, 24, index, parameter.name, range}});
            }
        }
    }
    return motions;
}

}  // namespace

void askForFigure(QWidget* parent, const Document& document, const FigureSpec& start,
                  const std::function<void(const FigureSpec&)>& chosen) {
    auto* dialog = new FormDialog(
        parent, "Figure", "The view is drawn anew at this size, from the exact voxels. Its text is 9 points high.",
        "Save…");
    const FigureRows rows{start};
    rows.addTo(dialog, document);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { chosen(rows.spec()); });
    dialog->open();
}

void askForMovie(QWidget* parent, const Document& document, const FigureSpec& start,
                 const std::function<void(const FigureSpec&, const Motion&)>& chosen) {
    const std::vector<std::pair<QString, Motion>> motions = motionsOf(document);
    if (motions.empty()) {
        throw Error("a movie needs a volume, a time series, or a step with a slider");
    }
    auto* dialog =
        new FormDialog(parent, "Movie",
                       canWriteMp4() ? "Each frame is drawn from the exact voxels, with the contrast as it is now."
                                     : "The frames are saved as numbered PNGs. For an MP4, install ffmpeg.",
                       "Save…");
    QComboBox* kind = compactCombo("Movie motion");
    for (const auto& [title, motion] : motions) {
        kind->addItem(title);
    }
    auto* from = new NumberField("Sweep from", 10);
    auto* to = new NumberField("Sweep to", 10);
    QSpinBox* frames = wholeNumberField("Movie frames", 2, movieFrameLimit, 72, " frames");
    QSpinBox* rate = wholeNumberField("Movie rate", 1, 120, 24, " a second");
    dialog->add("Show", kind);
    dialog->add("Sweep", inEqualRow({from, to}));
    dialog->add("Length", inEqualRow({frames, rate}));
    const FigureRows rows{start};
    rows.addTo(dialog, document);
    const auto follow = [=] {
        const Motion& motion = motions.at(kind->currentIndex()).second;
        const bool sweeps = motion.kind == Motion::Kind::Sweep;
        for (NumberField* end : {from, to}) {
            end->setEnabled(sweeps);
            sweeps ? end->showQuietly(end == from ? motion.range.low : motion.range.high) : end->showBlank();
        }
        frames->setVisible(sweeps || motion.kind == Motion::Kind::Turn);
        if (motion.kind == Motion::Kind::Turn ||
            (motion.kind == Motion::Kind::Slices && rows.spec().pane == volumePane)) {
            rows.pane->setCurrentIndex(motion.kind == Motion::Kind::Turn ? volumePane : 0);
        }
    };
    follow();
    rate->setEnabled(canWriteMp4());
    QObject::connect(kind, &QComboBox::activated, dialog, follow);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        Motion motion = motions.at(kind->currentIndex()).second;
        motion.frames = frames->value();
        motion.framesPerSecond = rate->value();
        motion.range = {from->value(), to->value()};
        chosen(rows.spec(), motion);
    });
    dialog->open();
}

}  // namespace voxlens::gui
