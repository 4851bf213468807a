#pragma once

#include <QGridLayout>
#include <QLabel>
#include <QList>
#include <QScrollArea>
#include <QString>
#include <QWidget>

namespace voxlens::gui {

/// A two-column form with the panels' spacing.
QGridLayout* formLayout(QWidget* parent = nullptr);

/// Adds a captioned row to such a form, and returns the caption.
QLabel* addRow(QGridLayout* form, const QString& caption, QWidget* control);

void showRow(const QList<QWidget*>& parts, bool visible);

/// The controls side by side, one of them taking the spare room.
QWidget* inRow(const QList<QWidget*>& controls, int stretched = 0);

/// The controls side by side, at equal widths.
QWidget* inEqualRow(const QList<QWidget*>& controls);

/// `content` in a frameless area that scrolls up and down.
QScrollArea* scrolling(QWidget* content);

/// Makes Tab visit the controls within `container` in the order of its layouts, whenever each was made.
/// Returns the first of them, if any.
QWidget* orderTabsByLayout(QWidget* container);

}  // namespace voxlens::gui
