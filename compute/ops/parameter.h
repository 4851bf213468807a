#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "compute/image/image.h"

namespace voxlens {

/// A length on each axis: in voxels when `unit` is None, else physical.
struct Length {
    Vector3 values{};
    Unit unit = Unit::None;

    /// The length in voxels of `geometry`. Throws Error for a physical length on an image without a unit.
    Vector3 inVoxels(const Geometry& geometry) const;

    bool operator==(const Length&) const = default;
};

/// The cells of a kernel or structuring element, x fastest. Its origin is at size / 2, rounded down.
struct Grid {
    Index3 size{1, 1, 1};
    std::vector<double> cells{1.0};

    /// The voxels of a one-frame image. Throws Error past the limits below.
    static Grid of(const ImageSource& image);

    /// Throws Error past the limits below.
    static Grid zeros(const Index3& size);

    double& at(std::int64_t x, std::int64_t y, std::int64_t z) { return cells[x + size[0] * (y + size[1] * z)]; }
    double at(std::int64_t x, std::int64_t y, std::int64_t z) const { return cells[x + size[0] * (y + size[1] * z)]; }

    bool operator==(const Grid&) const = default;
};

inline constexpr std::int64_t gridSideLimit = 511;
inline constexpr std::int64_t gridCellLimit = std::int64_t{1} << 21;

/// A second image for a step to work with.
struct Operand {
    int step = 0;                  ///< 0 is the pipeline's input, n the result of step n. Unused with `image`.
    std::optional<int> channel{};  ///< One channel for all; else each channel meets its own.
    std::string path{};            ///< Where `image` came from.
    ImagePtr image{};

    bool operator==(const Operand&) const = default;
};

/// A parameter's value. std::monostate stands for an optional parameter left unset, a string for a choice.
using Value = std::variant<std::monostate, bool, double, std::string, Length, Grid, Operand>;

/// Opens the files that parameters name, as compute/ reads none itself.
using ImageLoader = std::function<ImagePtr(const std::string& path)>;

struct Range {
    double low = 0;
    double high = 0;
};

/// The declaration of one parameter. Controls, parsing, validation and the reference table all follow from it.
struct Parameter {
    enum class Kind { Flag, Integer, Number, Choice, Length, Grid, Operand };

    /// What a number is measured against, which sets its slider's span in place of `slider`.
    enum class Scale {
        Fixed,
        Intensity,  ///< A voxel value of the step's input.
        PositionX,  ///< A voxel index or count along that axis of the step's input.
        PositionY,
        PositionZ,
        Channel,
    };

    /// Holds while the parameter `name` has one of `values`, written as formatValue does; unset is "".
    struct Condition {
        std::string name;
        std::vector<std::string> values;
    };

    std::string name;
    std::string help;
    Kind kind = Kind::Number;
    Value initial{};       ///< The default; std::monostate makes the parameter optional.
    Range limits{};        ///< What is accepted; for a Length, in voxels.
    Range slider{};        ///< What a slider spans; for a Length, in voxels.
    double increment = 1;  ///< A slider's step. An Integer must be limits.low plus a multiple of it.
    Scale scale = Scale::Fixed;
    std::vector<std::string> choices{};  ///< A Choice's values, or words that a Number takes too, such as "auto".
    std::vector<Condition> usedWhen{};   ///< The parameter has an effect only while all of these hold.
    bool advanced = false;               ///< Seldom changed, so a form may fold it away.
};

/// Reads a value as the command line writes it. Throws UsageError naming the parameter.
Value parseValue(const Parameter& parameter, std::string_view text, const ImageLoader& load = {});

/// Throws UsageError, naming the parameter, unless it can take `value`.
void validateValue(const Parameter& parameter, const Value& value);

/// The text that parseValue reads back. A grid is written inline: `[1 2;3 4|5 6;7 8]`, planes parted by bars.
std::string formatValue(const Value& value);

/// What the parameter accepts, in words: "1 to 31, in steps of 2".
std::string describeAccepted(const Parameter& parameter);

}  // namespace voxlens
