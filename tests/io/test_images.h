#pragma once

#include <gmock/gmock.h>

#include <random>

#include "io/image_writer.h"
#include "tests/io/scratch_folder.h"

namespace voxlens {

/// Turned about z, in micrometres, with no two axes alike.
inline constexpr Geometry obliqueGeometry{
    {0.5, 0.75, 2}, Unit::Micrometre, {-12.5, 30.25, 7}, {0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1}, true};

inline ImagePtr randomImage(const ImageInfo& info) {
    std::mt19937 random(7);
    const double high = isFloat(info.type) ? 1e4 : highestOf(info.type);
    std::uniform_real_distribution<double> distribution(std::max(lowestOf(info.type), -high), high);
    std::vector<Volume> frames(info.frames().size());
    for (Volume& frame : frames) {
        std::vector<double> values(productOf(info.size));
        std::ranges::generate(values, [&] { return distribution(random); });
        frame = Volume::of(info.type, info.size, values);
    }
    return makeImage(info, frames);
}

inline std::vector<double> valuesOf(const Volume& volume) {
    std::vector<double> values(volume.voxelCount());
    for (std::int64_t i = 0; i < volume.voxelCount(); ++i) {
        values[i] = volume.at(i);
    }
    return values;
}

inline bool sameVoxels(const ImageSource& a, const ImageSource& b, const Region& region) {
    return a.info().size == b.info().size && a.info().frames() == b.info().frames() &&
           std::ranges::all_of(a.info().frames(), [&](Frame frame) {
               return valuesOf(a.read(frame, region)) == valuesOf(b.read(frame, region));
           });
}

/// The message of the Error that `work` throws; empty when it throws none.
inline std::string refusalOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace voxlens
