#include "compute/ops/object_table.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <unordered_map>
#include <unordered_set>
#include <utility>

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

/// Voxels of one label in a row. `index` counts the first within its slab.
struct Run {
    std::int64_t label;
    Index3 start;
    std::int64_t index;
    std::int64_t length;
};

template <class T, class Visit>
void forEachRun(std::span<const T> labels, const Region& slab, const Progress& progress, Visit visit) {
    const std::int64_t width = slab.size[0];
    const std::int64_t rowsPerReport = std::max<std::int64_t>(1, (1 << 16) / width);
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
            visit(Run{static_cast<std::int64_t>(label),
                      {slab.start[0] + x, slab.start[1] + row % slab.size[1], slab.start[2] + row / slab.size[1]},
                      row * width + x,
                      end - x});
        }
        if (row % rowsPerReport == 0) {
            progress.report(1);
        }
    }
}

/// Calls `enter` with each slab, then `visit` with each of its runs.
template <class Enter, class Visit>
void forEachRun(const LabelSource& labels, const Progress& progress, Enter enter, Visit visit) {
    const Index3& size = labels.region.size;
    if (labels.region.empty()) {
        return;
    }
    const std::int64_t rows = std::max<std::int64_t>(1, labels.slabVoxels / size[0]);
    const std::vector<Region> slabs =
        tilesOf(labels.region, {size[0], rows, std::max<std::int64_t>(1, rows / size[1])});
    for (std::size_t index = 0; index < slabs.size(); ++index) {
        const Progress part = progress.share(index, slabs.size());
        const Volume voxels = labels.image->read(labels.frame, slabs[index], part);
        enter(slabs[index], part.part(1, 1));
        withVoxelType(voxels.type(), [&]<class T>(T) { forEachRun(voxels.values<T>(), slabs[index], part, visit); });
    }
}

std::vector<Column> objectColumns(const VoxelGrid& grid, int channels) {
    std::vector<Column> columns{{"label"}, {"voxels"}, {"volume", grid.flatAxis() ? 2 : 3}, {"equivalent_diameter", 1}};
    for (const auto& [stem, power] : {std::pair{"centroid_", 0}, {"position_", 1}, {"box_", 0}}) {
        for (const char axis : {'x', 'y', 'z'}) {
            columns.push_back({stem + std::string(1, axis), power});
        }
    }
    columns.insert(columns.end(), {{"box_width"}, {"box_height"}, {"box_depth"}});
    for (int channel = 0; channel < channels; ++channel) {
        for (const char* name : {"min", "max", "mean"}) {
            columns.push_back({name + (channels > 1 ? "_c" + std::to_string(channel) : "")});
        }
    }
    return columns;
}

/// In the order of objectColumns.
std::vector<double> objectRow(std::int64_t label, const ObjectSums& sums, const VoxelGrid& grid) {
    const auto voxels = static_cast<double>(sums.voxels);
    const double size = grid.sizeOf(voxels);
    std::vector<double> row{
        static_cast<double>(label), voxels, size,
        grid.flatAxis() ? std::sqrt(4 * size / std::numbers::pi) : std::cbrt(6 * size / std::numbers::pi)};
    const auto append = [&](const Vector3& numbers) { row.insert(row.end(), numbers.begin(), numbers.end()); };
    const Vector3 centroid{sums.moments[0] / voxels, sums.moments[1] / voxels, sums.moments[2] / voxels};
    append(centroid);
    append(grid.geometry.positionOf(centroid));
    append(pointOf(sums.first));
    append(pointOf(Region{sums.first, {1, 1, 1}}.joined({sums.last, {1, 1, 1}}).size));
    for (const ObjectSums::Channel& channel : sums.channels) {
        append({channel.min, channel.max, channel.sum / static_cast<double>(channel.count)});
    }
    return row;
}

/// The sums of the lowest labels from `first` on, as many as there is room for.
class ObjectPass {
public:
    ObjectPass(std::int64_t first, std::int64_t room) : first_(first), room_(room) {}

    /// Where the next pass starts; nothing if this one has had room for all.
    std::optional<std::int64_t> end() const { return end_; }

    /// Null for a label of another pass.
    ObjectSums* sumsOf(std::int64_t label) {
        if (std::ssize(sums_) > room_) {
            const std::vector<std::int64_t> all = labels();
            end_ = all[room_ - room_ / 8];
            std::erase_if(sums_, [this](const auto& entry) { return entry.first >= end_; });
        }
        return label < first_ || (end_ && label >= *end_) ? nullptr : &sums_[label];
    }

    std::vector<std::int64_t> labels() const {
        std::vector<std::int64_t> found(sums_.size());
        std::ranges::transform(sums_, found.begin(), &decltype(sums_)::value_type::first);
        std::ranges::sort(found);
        return found;
    }

    const ObjectSums& at(std::int64_t label) const { return sums_.at(label); }

private:
    std::int64_t first_;
    std::int64_t room_;
    std::optional<std::int64_t> end_;
    std::unordered_map<std::int64_t, ObjectSums> sums_;
};

void handOverRows(const ObjectPass& pass, const VoxelGrid& grid, int channels, const TableSink& take,
                  const Progress& progress) {
    const Table empty{grid.geometry.unit, objectColumns(grid, channels)};
    Table piece = empty;
    for (const std::int64_t label : pass.labels()) {
        if (piece.rowCount() == 4096) {
            take(std::exchange(piece, empty));
            progress.report(1);
        }
        piece.addRow(objectRow(label, pass.at(label), grid));
    }
    take(std::move(piece));
}

}  // namespace

void measureObjects(const LabelSource& labels, const ImageSource* intensity, const TableSink& take,
                    const Progress& progress) {
    const ImageInfo& info = labels.image->info();
    const Frame frame = labels.frame;
    int channelCount = 0;
    if (intensity != nullptr) {
        const ImageInfo& other = intensity->info();
        if (other.times != 1 && other.times <= frame.time) {
            throw Error("the intensity image has " + std::to_string(other.times) +
                        " time points, but the labels have " + std::to_string(info.times));
        }
        channelCount = other.channels - (other.isAlpha(other.channels - 1) ? 1 : 0);
    }
    std::vector<Volume> channels(channelCount);
    const auto readIntensities = [&](const Region& slab, const Progress& part) {
        for (int channel = 0; channel < channelCount; ++channel) {
            channels[channel] = intensity->read({channel, intensity->info().times == 1 ? 0 : frame.time}, slab, part);
        }
    };
    constexpr std::int64_t bookkeepingBytes = 80;
    const std::int64_t objectBytes =
        bookkeepingBytes + std::int64_t{sizeof(ObjectSums)} + channelCount * std::int64_t{sizeof(ObjectSums::Channel)};
    double done = 0;  // How many passes there are is not known, so each gets most of what is left.
    for (std::optional first = std::numeric_limits<std::int64_t>::min(); first; done += 0.8 * (1 - done)) {
        ObjectPass pass(*first, std::max<std::int64_t>(labels.sumBytes / objectBytes, 8));
        const Progress part = progress.part(done, done + 0.8 * (1 - done));
        try {
            forEachRun(labels, part, readIntensities, [&](const Run& run) {
                if (ObjectSums* object = pass.sumsOf(run.label)) {
                    object->addRun(run.start, run.length);
                    object->channels.resize(channels.size());
                    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
                        addIntensities(object->channels[channel], channels[channel], run.index, run.length);
                    }
                }
            });
        } catch (const std::bad_alloc&) {
            pass = {0, 0};
            throw OutOfMemory("the table of objects is too large for the memory; close other programs");
        }
        handOverRows(pass, info.grid(), channelCount, take, part);
        first = pass.end();
    }
    progress.report(1);
}

std::int64_t countObjects(const LabelSource& labels, const Progress& progress) {
    std::unordered_set<std::int64_t> found;
    forEachRun(
        labels, progress, [](const Region&, const Progress&) {}, [&](const Run& run) { found.insert(run.label); });
    return std::ssize(found);
}

}  // namespace voxlens
