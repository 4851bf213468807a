#include "gui/widgets/layouts.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLayout>
#include <QSizePolicy>

#include "gui/widgets/controls.h"

namespace voxlens::gui {
namespace {

void collectFocusable(QLayout* layout, QList<QWidget*>& found) {
    for (int index = 0; layout != nullptr && index < layout->count(); ++index) {
        QWidget* widget = layout->itemAt(index)->widget();
        if (const auto* area = qobject_cast<QScrollArea*>(widget)) {
            collectFocusable(area->widget()->layout(), found);
        } else if (widget != nullptr && (widget->focusPolicy() & Qt::TabFocus) != 0) {
            found << widget;
        } else {
            collectFocusable(widget != nullptr ? widget->layout() : layout->itemAt(index)->layout(), found);
        }
    }
}

}  // namespace

QGridLayout* formLayout(QWidget* parent) {
    auto* form = new QGridLayout(parent);
    form->setContentsMargins(0, 0, 0, 0);
    form->setHorizontalSpacing(8);
    form->setVerticalSpacing(6);
    form->setColumnMinimumWidth(0, 62);
    form->setColumnStretch(1, 1);
    return form;
}

QLabel* addRow(QGridLayout* form, const QString& caption, QWidget* control) {
    QLabel* label = plainLabel(caption, "muted");
    label->setFixedHeight(24);
    const int row = form->rowCount();
    form->addWidget(label, row, 0, Qt::AlignTop);
    form->addWidget(control, row, 1);
    return label;
}

void showRow(const QList<QWidget*>& parts, bool visible) {
    for (QWidget* part : parts) {
        part->setVisible(visible);
    }
}

QWidget* inRow(const QList<QWidget*>& controls, int stretched) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(6);
    for (QWidget* control : controls) {
        layout->addWidget(control, control == controls[stretched] ? 1 : 0);
    }
    return row;
}

QWidget* inEqualRow(const QList<QWidget*>& controls) {
    QWidget* row = inRow(controls);
    for (int index = 0; index < controls.size(); ++index) {
        controls[index]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        static_cast<QBoxLayout*>(row->layout())->setStretch(index, 1);
    }
    return row;
}

QScrollArea* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

QWidget* orderTabsByLayout(QWidget* container) {
    QList<QWidget*> controls;
    collectFocusable(container->layout(), controls);
    for (qsizetype index = 1; index < controls.size(); ++index) {
        QWidget::setTabOrder(controls[index - 1], controls[index]);
    }
    return controls.value(0);
}

}  // namespace voxlens::gui
