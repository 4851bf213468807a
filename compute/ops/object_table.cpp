#include "compute/ops/object_table.h"

#include <cmath>
#include <numbers>
#include <unordered_map>

#include "compute/image/error.h"
#include "compute/image/text.h"

namespace voxlens {
namespace {

/// What is added up for one object.
struct ObjectSums {
    struct Channel {
        double min = NAN;
        double max = NAN;
        double sum = 0;
        std::int64_t count = 0;
    };

    std::int64_t voxels = 0;
    Vector3 moments{};
    Index3 first{};
    Index3 last{};
    std::vector<Channel> channels;

    void addRun(const Index3& start, std::int64_t length) {
        const Index3 end{start[0] + length - 1, start[1], start[2]};
        for (int axis = 0; axis < 3; ++axis) {
            moments[axis] += static_cast<double>(length * (start[axis] + end[axis])) / 2;
            first[axis] = voxels == 0 ? start[axis] : std::min(first[axis], start[axis]);
            last[axis] = std::max(last[axis], end[axis]);
        }
        voxels += length;
    }
};

void addIntensities(ObjectSums::Channel& channel, const Volume& volume, std::int64_t first, std::int64_t length) {
    withVoxelType(volume.type(), [&]<class T>(T) {
        for (const double value : volume.values<T>().subspan(first, length)) {
            if (!std::isnan(value)) {
                channel.min = channel.min <= value ? channel.min : value;
                channel.max = channel.max >= value ? channel.max : value;
                channel.sum += value;
                ++channel.count;
            }
        }
    });
}

using SumsByLabel = std::unordered_map<std::int64_t, ObjectSums>;

template <class T>
void addSlab(SumsByLabel& sums, std::span<const T> labels, const Region& slab, const std::vector<Volume>& channels) {
    const std::int64_t width = slab.size[0];
    for (std::int64_t row = 0; row < slab.size[1] * slab.size[2]; ++row) {
        const std::span<const T> line = labels.subspan(row * width, width);
        for (std::int64_t x = 0, end = 0; x < width; x = end) {
            const T label = line[x];
            end = std::find_if(line.begin() + x + 1, line.end(), [label](T other) { return other != label; }) -
                  line.begin();
            if (label == 0) {
                continue;
            }
            if (label != std::trunc(label) || std::abs(static_cast<double>(label)) > 0x1p53) {
                throw Error("labels must be whole numbers, but one is " + formatNumber(label) +
                            "; threshold and label the image first");
            }
            ObjectSums& object = sums[static_cast<std::int64_t>(label)];
            object.addRun({x, slab.start[1] + row % slab.size[1], slab.start[2] + row / slab.size[1]}, end - x);
            object.channels.resize(channels.size());
            for (std::size_t channel = 0; channel < channels.size(); ++channel) {
                addIntensities(object.channels[channel], channels[channel], row * width + x, end - x);
            }
        }
    }
}

MeasuredObject objectOf(std::int64_t label, const ObjectSums& sums, const ImageInfo& info) {
    const auto [dx, dy, dz] = info.geometry.spacing;
    const bool flat = info.size[2] == 1;
    const auto voxels = static_cast<double>(sums.voxels);
    MeasuredObject object;
    object.label = label;
    object.voxels = sums.voxels;
    object.volume = voxels * dx * dy * (flat ? 1 : dz);
    object.diameter =
        flat ? std::sqrt(4 * object.volume / std::numbers::pi) : std::cbrt(6 * object.volume / std::numbers::pi);
    for (int axis = 0; axis < 3; ++axis) {
        object.centroid[axis] = sums.moments[axis] / voxels;
        object.bounds = object.bounds.slab(axis, sums.first[axis], sums.last[axis] - sums.first[axis] + 1);
    }
    object.position = info.geometry.positionOf(object.centroid);
    for (const ObjectSums::Channel& channel : sums.channels) {
        object.intensities.push_back({channel.min, channel.max, channel.sum / static_cast<double>(channel.count)});
    }
    return object;
}

}  // namespace

std::vector<std::string> ObjectTable::columns() const {
    std::vector<std::string> names{"label",      "voxels",     "volume",     "equivalent_diameter",
                                   "centroid_x", "centroid_y", "centroid_z", "position_x",
                                   "position_y", "position_z", "box_x",      "box_y",
                                   "box_z",      "box_width",  "box_height", "box_depth"};
    for (int channel = 0; channel < intensityChannels; ++channel) {
        for (const char* name : {"min", "max", "mean"}) {
            names.push_back(name + (intensityChannels > 1 ? "_c" + std::to_string(channel) : ""));
        }
    }
    return names;
}

std::vector<double> ObjectTable::valuesOf(const MeasuredObject& object) {
    std::vector<double> values{static_cast<double>(object.label), static_cast<double>(object.voxels), object.volume,
                               object.diameter};
    const auto append = [&](const auto& numbers) { values.insert(values.end(), numbers.begin(), numbers.end()); };
    append(object.centroid);
    append(object.position);
    append(object.bounds.start);
    append(object.bounds.size);
    for (const MeasuredObject::Intensity& channel : object.intensities) {
        append(std::array{channel.min, channel.max, channel.mean});
    }
    return values;
}

ObjectTable measureObjects(const ImageSource& labels, Frame frame, const ImageSource* intensity,
                           const Progress& progress) {
    const ImageInfo& info = labels.info();
    ObjectTable table{frame, info.geometry.unit, 0, {}};
    if (intensity != nullptr) {
        const ImageInfo& other = intensity->info();
        if (other.size != info.size || (other.times != 1 && other.times <= frame.time)) {
            throw Error("the intensity image is " + formatSize(other.size) + " at " + std::to_string(other.times) +
                        " time points, but the labels are " + formatSize(info.size) + " at " +
                        std::to_string(info.times));
        }
        table.intensityChannels = other.channels - (other.isAlpha(other.channels - 1) ? 1 : 0);
    }
    const std::int64_t rows = std::max<std::int64_t>(1, (16 << 20) / info.size[0]);
    const std::vector<Region> slabs =
        tilesOf(info.region(), {info.size[0], rows, std::max<std::int64_t>(1, rows / info.size[1])});
    SumsByLabel sums;
    for (std::size_t index = 0; index < slabs.size(); ++index) {
        const Region& slab = slabs[index];
        const Progress part = progress.share(index, slabs.size());
        const Volume voxels = labels.read(frame, slab, part);
        std::vector<Volume> channels(table.intensityChannels);
        for (int channel = 0; channel < table.intensityChannels; ++channel) {
            channels[channel] =
                intensity->read({channel, intensity->info().times == 1 ? 0 : frame.time}, slab, part.part(1, 1));
        }
        withVoxelType(info.type, [&]<class T>(T) { addSlab(sums, voxels.values<T>(), slab, channels); });
        part.report(1);
    }
    for (const auto& [label, object] : sums) {
        table.objects.push_back(objectOf(label, object, info));
    }
    std::ranges::sort(table.objects, {}, &MeasuredObject::label);
    return table;
}

std::string formatCsv(const std::vector<ObjectTable>& tables) {
    const bool several = tables.size() > 1;
    std::string text = (several ? "channel,time," : "") +
                       joined((tables.empty() ? ObjectTable() : tables.front()).columns(), ",") + ",unit\n";
    for (const ObjectTable& table : tables) {
        for (const MeasuredObject& object : table.objects) {
            text += several ? std::to_string(table.frame.channel) + ',' + std::to_string(table.frame.time) + ',' : "";
            for (const double value : ObjectTable::valuesOf(object)) {
                text += (std::isnan(value) ? "" : formatNumber(value)) + ',';
            }
            text.append(nameOf(table.unit)).push_back('\n');
        }
    }
    return text;
}

}  // namespace voxlens
