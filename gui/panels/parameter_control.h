#pragma once

#include <QLabel>
#include <QList>
#include <QString>
#include <QWidget>
#include <functional>
#include <optional>

#include "gui/results/results.h"
#include "gui/session/tasks.h"

namespace voxlens::gui {

/// The control for one parameter of one step. Its kind, range and help all come from the declaration.
class ParameterControl : public QWidget {
public:
    /// Which parameter a control stands for.
    struct Binding {
        Results& results;
        Tasks& tasks;
        std::size_t index;
        const Step& step;  ///< The card's copy. A field may still speak up after its step has left the document.
        const Parameter& parameter;

        /// Replaces the step by what the function gives, or shows the Error that it throws.
        std::function<void(const std::function<Step()>&)> change;

        /// Gives the parameter a value, or shows why it cannot take it.
        void commit(const Value& value) const;

        Document& document() const { return results.document(); }
        const Value& value() const { return step.value(parameter.name); }
        bool isOptional() const { return std::holds_alternative<std::monostate>(parameter.initial); }
        QString name() const;

        /// The statistics of the step's input, once they are known.
        const Statistics* inputStatistics() const;

        /// The parameter's number or, if it is unset, the one that the step has found in its place.
        std::optional<double> numberInEffect() const;
    };

    static constexpr int captionWidth = 84;

    static ParameterControl* create(const Binding& binding);

    /// Shows the step's value.
    virtual void sync() = 0;

    /// A control that wants its card's whole width lays its caption out itself, and returns true.
    virtual bool takeCaption(QLabel* /*caption*/) { return false; }

protected:
    explicit ParameterControl(Binding bound) : binding(std::move(bound)) {}

    /// Lays the rows out one above the other, without margins.
    void stack(const QList<QWidget*>& rows);

    const Binding binding;
};

}  // namespace voxlens::gui
