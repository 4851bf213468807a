#pragma once

#include <QAbstractButton>
#include <QAbstractSlider>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QList>
#include <QScrollArea>
#include <QSize>
#include <QSlider>
#include <QString>
#include <QToolButton>
#include <QValidator>
#include <QVariant>
#include <QWidget>
#include <functional>

namespace voxlens::gui {

/// Gives a control the name by which screen readers and tests know it.
template <class Widget>
Widget* named(Widget* widget, const QString& name) {
    widget->setAccessibleName(name);
    return widget;
}

/// A label that never takes its text for markup. `role` picks a look from the style sheet.
QLabel* plainLabel(const QString& text = {}, const char* role = "");

/// `text` as a tooltip that wraps and holds no markup.
QString plainTip(const QString& text);

/// `text` for a menu item, tab or button, where an ampersand would mark a shortcut.
QString withoutMnemonics(QString text);

/// `text` for a window's title, where [*] would stand for unsaved changes.
QString plainTitle(QString text);

QToolButton* iconButton(const QString& icon, const QString& name);

/// A combo box that shrinks to fit its panel, and leaves the wheel to the panel unless it has the focus.
QComboBox* compactCombo(const QString& name);

/// A horizontal slider that leaves the wheel to the panel unless it has the focus.
QSlider* compactSlider(const QString& name);

/// Shows a value without announcing it as an edit.
void showQuietly(QAbstractSlider* slider, int value);
void showQuietly(QAbstractButton* button, bool checked);

/// Sets a property that the style sheet selects by.
void setLook(QWidget* widget, const char* property, const QVariant& value);

/// A two-column form with the panels' spacing.
QGridLayout* formLayout(QWidget* parent = nullptr);

/// Adds a captioned row to such a form, and returns the caption.
QLabel* addRow(QGridLayout* form, const QString& caption, QWidget* control);

/// The controls side by side, one of them taking the spare room.
QWidget* inRow(const QList<QWidget*>& controls, int stretched = 0);

/// The controls side by side, at equal widths.
QWidget* inEqualRow(const QList<QWidget*>& controls);

/// `content` in a frameless area that scrolls up and down.
QScrollArea* scrolling(QWidget* content);

/// A field for any real number, shown with only the digits that it needs. It takes a decimal point or comma.
class NumberField : public QDoubleSpinBox {
public:
    explicit NumberField(const QString& name);

    void showQuietly(double number);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    QString textFromValue(double number) const override;
    double valueFromText(const QString& text) const override;
    QValidator::State validate(QString& text, int& position) const override;
    void fixup(QString& text) const override;
};

/// Calls `held` with true before a mouse press can move the slider, and with false once it is released.
void makeDragOneGesture(QSlider* slider, const std::function<void(bool)>& held);

/// Makes Tab visit the controls within `container` in the order of its layouts, whenever each was made.
/// Returns the first of them, if any.
QWidget* orderTabsByLayout(QWidget* container);

}  // namespace voxlens::gui
