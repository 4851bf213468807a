// The public interface of the Voxlens compute library. Programs written against it keep working in later releases.

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "voxlens/export.h"

namespace voxlens::compute {

/// Every failure, with a message that says what failed, why, and what to do.
class VOXLENS_EXPORT Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class VoxelType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64 };

/// What the values stand for. Masks and labels are not interpolated. An undeclared image is taken for intensities, but
/// the object steps take it for labels if it looks like them.
enum class Content { Undeclared, Intensity, Mask, Labels };

/// How a second image meets the first. Auto goes by place if both are placed, else by index.
enum class Align { Auto, Index, Space };

/// A size or a position, in x, y, z order. A 2D image has depth 1.
using Index3 = std::array<std::int64_t, 3>;

/// One channel of voxels in host memory, x fastest. Copies share the voxels.
class VOXLENS_EXPORT Image {
public:
    /// An image of zeros.
    Image(VoxelType type, const Index3& size);

    VoxelType type() const;
    const Index3& size() const;

    /// Throws Error unless T is the type of the voxels.
    template <class T>
    std::span<T> voxels();

    template <class T>
    std::span<const T> voxels() const {
        return Image(*this).voxels<T>();
    }

    // Like the fields below, these two belong to each copy.
    Content content() const;
    void setContent(Content content);

    /// Whether origin and direction say where the image lies, so that two images can be lined up by them.
    bool placed() const;
    void setPlaced(bool placed);

    // position = origin + direction · (index ∘ spacing), with the direction row-major.
    std::array<double, 3> spacing{1, 1, 1};
    std::array<double, 3> origin{};
    std::array<double, 9> direction{1, 0, 0, 0, 1, 0, 0, 0, 1};
    std::string unit;  ///< "m", "mm", "um", "nm", "angstrom", or empty.

private:
    friend class Processor;
    struct Voxels;

    explicit Image(std::shared_ptr<Voxels> voxels);

    std::shared_ptr<Voxels> voxels_;
};

/// NaN is skipped. With `count` 0, only the two counts mean anything.
struct Statistics {
    std::int64_t count = 0;
    std::int64_t nanCount = 0;
    double min = 0;
    double max = 0;
    Index3 minAt{};  ///< The first such voxel, x fastest.
    Index3 maxAt{};
    double mean = 0;
    double deviation = 0;  ///< Of the population.
};

struct Column {
    std::string name;
    std::string unit;  ///< Such as "um" or "um^3", with "px" where the image has none. Empty if it is no length.
    std::vector<double> values;
};

/// Named columns of one length.
struct VOXLENS_EXPORT Table {
    std::vector<Column> columns;

    /// Throws Error when there is no such column.
    const std::vector<double>& operator[](const std::string& name) const;
};

struct RunOptions {
    /// What the steps name where the command line names a file, as "k" in "convolve:kernel=k".
    std::map<std::string, Image> images{};

    /// Called on the caller's thread every few tens of milliseconds. What it throws stops the work and is passed on.
    std::function<void(double fraction)> progress{};
};

/// Computes on one OpenCL device, and keeps the programs that it has compiled. For use by one thread at a time.
class VOXLENS_EXPORT Processor {
public:
    /// `device` is "cpu", "gpu", an index, or empty for the best GPU, else the CPU. Work is tiled to stay within
    /// `memoryBytes`; 0 takes a share of the device's memory.
    explicit Processor(const std::string& device = {}, std::int64_t memoryBytes = 0);

    std::string deviceName() const;

    /// Applies steps as the command line spells them, such as "open:shape=ball,radius=2mm".
    Image run(const Image& input, const std::vector<std::string>& steps, const RunOptions& options = {});

    /// Applies the steps of a recipe, given as its JSON text.
    Image runRecipe(const Image& input, const std::string& recipe, const RunOptions& options = {});

    Statistics statistics(const Image& image);

    /// The same where `mask` is not zero.
    Statistics statistics(const Image& image, const Image& mask, Align align = Align::Auto);

    /// A row for each non-zero value of `objects`, or if it is a mask for each face-connected part, with the columns of
    /// the command line's table.
    Table measure(const Image& objects);

    /// The same with each object's min, max and mean in `intensity`.
    Table measure(const Image& objects, const Image& intensity, Align align = Align::Auto);

    /// What the user should know of the last call, such as that labels were blended.
    const std::vector<std::string>& warnings() const;

private:
    struct State;

    std::shared_ptr<State> state_;
};

}  // namespace voxlens::compute
