#pragma once

#include <QDoubleSpinBox>
#include <QSize>
#include <QString>
#include <QValidator>

namespace voxlens::gui {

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

}  // namespace voxlens::gui
