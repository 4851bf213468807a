#include "gui/views/welcome_view.h"

#include <QBoxLayout>
#include <QFrame>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

#include "gui/display/wording.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/theme.h"
#include "io/samples.h"

namespace voxlens::gui {

WelcomeView::WelcomeView() {
    setAccessibleName("Welcome");
    auto* zone = new QFrame;
    zone->setObjectName("dropZone");
    auto* invitation = new QVBoxLayout(zone);
    invitation->setContentsMargins(32, 36, 32, 36);
    invitation->setSpacing(12);
    QLabel* logo = plainLabel();
    logo->setPixmap(applicationIcon().pixmap(QSize(84, 84), devicePixelRatioF()));
    auto* open = named(new QPushButton("Open a File…"), "Open a file");
    open->setObjectName("primary");
    connect(open, &QPushButton::clicked, this, &WelcomeView::openRequested);
    for (QWidget* part : std::initializer_list<QWidget*>{
             logo, plainLabel("Drop an image, a volume or a folder here", "headline"),
             plainLabel("TIFF, CZI, ND2, LIF, DICOM, NIfTI, NRRD, Zarr, PNG and more", "muted"), open}) {
        invitation->addWidget(part, 0, Qt::AlignHCenter);
    }

    auto* cards = new QGridLayout;
    cards->setSpacing(10);
    const int columns = samples().size() % 3 == 0 || samples().size() > 4 ? 3 : 2;
    for (const Sample& sample : samples()) {
        auto* card = named(new QPushButton, qt(sample.title));
        card->setObjectName("sample");
        card->setCursor(Qt::PointingHandCursor);
        auto* lines = new QVBoxLayout(card);
        lines->setContentsMargins(14, 11, 14, 8);
        lines->setSpacing(3);
        QLabel* description = plainLabel(qt(sample.description), "muted");
        description->setWordWrap(true);
        description->setAlignment(Qt::AlignTop);
        lines->addWidget(plainLabel(qt(sample.title), "strong"));
        lines->addWidget(description, 1);
        connect(card, &QPushButton::clicked, this, [this, input = qt(sample.input)] { emit sampleRequested(input); });
        cards->addWidget(card, cards->count() / columns, cards->count() % columns);
    }

    auto* column = new QVBoxLayout;
    column->setSpacing(12);
    column->addStretch(2);
    column->addWidget(zone);
    column->addSpacing(8);
    column->addWidget(plainLabel("Or try a sample", "muted"));
    column->addLayout(cards);
    column->addStretch(3);
    column->addStrut(680);
    auto* centred = new QHBoxLayout(this);
    centred->addStretch();
    centred->addLayout(column);
    centred->addStretch();
}

}  // namespace voxlens::gui
