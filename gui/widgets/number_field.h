#pragma once

#include <QDoubleSpinBox>
#include <QSize>
#include <QString>
#include <QValidator>
#include <functional>

namespace voxlens::gui {

/// A field for any real number, shown with only the digits that it needs. It takes a decimal point or comma.
class NumberField : public QDoubleSpinBox {
public:
    /// A field that is not widened to suit its number says how many `characters` it has room for.
    explicit NumberField(const QString& name, int characters = 20);

    void showQuietly(double number);

    /// Gives `take` what is entered that is not a plain number, such as 5mm. Unless it returns true, the field says so.
    /// Either way the field does not keep the digits alone.
    void takeText(std::function<bool(const QString&)> take) { takeText_ = std::move(take); }

    /// Sets the step of the arrow keys, unless that would wipe what the user is typing.
    void setIncrement(double increment);

    /// The width at which `number` shows in full.
    int widthFor(double number) const;

    /// Shows no number until the next showQuietly.
    void showBlank();

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    QString textFromValue(double number) const override;
    double valueFromText(const QString& text) const override;
    QValidator::State validate(QString& text, int& position) const override;
    void fixup(QString& text) const override;
    bool event(QEvent* event) override;

private:
    void enterText();

    std::function<bool(const QString&)> takeText_;
    int characters_;
    bool blank_ = false;
};

}  // namespace voxlens::gui
