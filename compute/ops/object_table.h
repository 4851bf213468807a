#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/image/image.h"

namespace voxlens {

/// One labelled object.
struct MeasuredObject {
    /// Of the object's voxels that are not NaN.
    struct Intensity {
        double min = 0;
        double max = 0;
        double mean = 0;
    };

    std::int64_t label = 0;
    std::int64_t voxels = 0;
    double volume = 0;    ///< In the image's unit, cubed. For a 2D image it is an area.
    double diameter = 0;  ///< Of the ball, or the disc, of that volume.
    Vector3 centroid{};   ///< In voxels.
    Vector3 position{};   ///< The centroid in space.
    Region bounds;
    std::vector<Intensity> intensities;  ///< For each channel of the intensity image.
};

/// The objects of one frame, by rising label, and the columns that describe them.
struct ObjectTable {
    Frame frame;
    Unit unit = Unit::None;
    int intensityChannels = 0;
    std::vector<MeasuredObject> objects;

    std::vector<std::string> columns() const;

    /// The value of each column, for one object.
    static std::vector<double> valuesOf(const MeasuredObject& object);
};

/// Measures each non-zero value of `labels` as an object, reading slab by slab. `intensity` may be null.
/// Throws Error unless the labels are whole numbers and the two images have one size.
ObjectTable measureObjects(const ImageSource& labels, Frame frame, const ImageSource* intensity,
                           const Progress& progress = {});

/// The tables as CSV with a heading. With several, each row starts with its channel and time point.
std::string formatCsv(const std::vector<ObjectTable>& tables);

}  // namespace voxlens
