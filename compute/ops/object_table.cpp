#include "compute/ops/object_table.h"

#include <cmath>
#include <future>
#include <limits>
#include <thread>
#include <unordered_map>

#include "compute/image/content.h"
#include "compute/image/host_memory.h"
#include "compute/image/text.h"
#include "compute/ops/object_columns.h"
#include "compute/ops/object_medians.h"
#include "compute/ops/object_sums.h"
#include "compute/ops/per_object.h"
#include "compute/ops/selection.h"
#include "compute/ops/voxel_queries.h"

namespace voxlens {
namespace {

/// The columns that follow the usual ones, each once.
std::vector<std::string> furtherColumns(const ObjectQuery& query) {
    std::vector<std::string> names;
    const auto possible = [&](const ObjectColumn& column) {
        using enum ObjectColumn::From;
        return column.from == Intensity ? query.intensity != nullptr
                                        : column.from != Children || query.children != nullptr;
    };
    const auto add = [&](const ObjectColumn& column) {
        if (possible(column) && !column.usual && std::ranges::count(names, column.name) == 0) {
            names.push_back(column.name);
        }
    };
    for (const std::string& name : query.columns) {
        if (name == "all") {
            std::ranges::for_each(objectColumns(), add);
        } else if (possible(objectColumnNamed(name))) {
            add(objectColumnNamed(name));
        } else {
            throw Error("the column " + name +
                        (name == "children" ? " needs an image of the children; name it with --children"
                                            : " needs an image of intensities; name it with --intensity"));
        }
    }
    add(objectColumnNamed("children"));
    return names;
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
            end_ = inOrder()[room_ - room_ / 8]->label;
            std::erase_if(sums_, [this](const auto& entry) { return entry.first >= end_; });
        }
        return label < first_ || (end_ && label >= *end_) ? nullptr
                                                          : &sums_.try_emplace(label, ObjectSums{label}).first->second;
    }

    std::vector<ObjectSums*> inOrder() {
        std::vector<std::pair<std::int64_t, ObjectSums*>> labelled(sums_.size());
        std::ranges::transform(sums_, labelled.begin(),
                               [](auto& entry) { return std::pair(entry.first, &entry.second); });
        std::ranges::sort(labelled);
        std::vector<ObjectSums*> objects(labelled.size());
        std::ranges::transform(labelled, objects.begin(), [](const auto& entry) { return entry.second; });
        return objects;
    }

private:
    std::int64_t first_;
    std::int64_t room_;
    std::optional<std::int64_t> end_;
    std::unordered_map<std::int64_t, ObjectSums> sums_;
};

class ObjectScan {
public:
    ObjectScan(const NodePtr& labels, Frame frame, const ObjectQuery& query)
        : labels_(onlySelected(labels, query.selection, frame)),
          frame_(frame),
          query_(query),
          more_(furtherColumns(query)),
          space_{labels->info.grid(), boundsOf(query.selection, labels->info), VoxelType::UInt8, 0},
          flat_(space_.region.size[2] == 1) {
        for (const auto& [other, name] :
             {std::pair{query.intensity, "intensity image has "}, {query.children, "children have "}}) {
            if (other && other->info.times != 1 && other->info.times <= frame.time) {
                throw Error(std::string("the ") + name + std::to_string(other->info.times) +
                            " time points, but the labels have " + std::to_string(labels->info.times));
            }
        }
        if (query.intensity) {
            const ImageInfo& info = query.intensity->info;
            space_.valueType = info.type;
            space_.channels = info.channelsWithoutAlpha();
        }
    }

    ObjectPass pass(Upstream& upstream, std::int64_t first, const Progress& progress) const {
        const std::int64_t objectBytes = 128 + std::int64_t{sizeof(ObjectSums)} + space_.channels * std::int64_t{128};
        const std::int64_t bytes =
            std::clamp<std::int64_t>(upstream.device().spareBytes() / 2, 4 << 20, usableHostBytes() / 4);
        ObjectPass found(first, std::max<std::int64_t>(bytes / objectBytes, 8));
        const bool medians = std::ranges::count(more_, "median") != 0;
        addUp(upstream, found, progress.part(0, medians ? 0.6 : 1));
        const std::vector<ObjectSums*> objects = found.inOrder();
        std::vector<std::future<void>> shapes = startFinishingShapes(objects);
        for (int channel = 0; medians && channel < space_.channels; ++channel) {
            findMedians(upstream, objects, channel, progress.part(0.6, 1).share(channel, space_.channels));
        }
        if (query_.children) {
            countChildren(upstream, objects, progress.part(1, 1));
        }
        for (std::future<void>& share : shapes) {
            while (share.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
                progress.report(1);
            }
            share.get();
        }
        return found;
    }

    Table rowsOf(std::span<const ObjectSums* const> objects) const { return tableOfObjects(objects, space_, more_); }

private:
    Frame frameOf(const NodePtr& other, int channel) const {
        return {channel, other->info.times == 1 ? 0 : frame_.time};
    }

    std::vector<Region> slabs(const Device& device) const {
        const std::int64_t voxelBytes = 2 * bytesOf(labels_->info.type) + space_.channels * bytesOf(space_.valueType);
        const std::int64_t bytes = std::min(device.spareBytes() / 4, device.info().largestAllocation / 2);
        return slabsOf(space_.region,
                       std::min<std::int64_t>(bytes / voxelBytes, device.gpuSchedule() ? 1 << 28 : 1 << 23),
                       brickSize(flat_));
    }

    bool wantsShapes() const {
        return std::ranges::any_of(
            more_, [](const std::string& name) { return objectColumnNamed(name).from == ObjectColumn::From::Shape; });
    }

    /// On the host's cores, while the device finds the medians.
    std::vector<std::future<void>> startFinishingShapes(const std::vector<ObjectSums*>& objects) const {
        const std::size_t threads =
            std::min<std::size_t>(std::max(std::thread::hardware_concurrency(), 1U), 1 + objects.size() / 1024);
        std::vector<std::future<void>> shares(wantsShapes() ? threads : 0);
        for (std::size_t share = 0; share < shares.size(); ++share) {
            shares[share] = std::async(std::launch::async, [&objects, this, share, threads] {
                for (std::size_t index = objects.size() * share / threads;
                     index < objects.size() * (share + 1) / threads; ++index) {
                    objects[index]->finishShape(space_.grid);
                }
            });
        }
        return shares;
    }

    void addUp(Upstream& upstream, ObjectPass& found, const Progress& progress) const {
        const bool shapes = wantsShapes();
        const std::array<double, 13> perCrossing = shapes ? surfacePerCrossing(space_.grid) : std::array<double, 13>();
        const auto add = [&](const FoundPiece& piece) {
            const double label = labelOfBits(labels_->info.type, piece.piece.label);
            if (label != std::trunc(label) || std::abs(label) > 0x1p53) {
                throw Error("labels must be whole numbers, but one is " + formatNumber(label) +
                            "; threshold and label the image first");
            }
            if (ObjectSums* object = label != 0 ? found.sumsOf(static_cast<std::int64_t>(label)) : nullptr) {
                object->labelBits = piece.piece.label;
                object->add(piece, flat_, perCrossing);
            }
        };
        const std::vector<Region> parts = slabs(upstream.device());
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const Progress part = progress.share(index, parts.size());
            const Region around = parts[index].grown({0, shapes, shapes}).intersected(space_.region);
            const DeviceVolume labels = gathered(upstream, *labels_, frame_, around, part.part(0, 0.4));
            std::vector<DeviceVolume> channels(space_.channels);
            for (int channel = 0; channel < space_.channels; ++channel) {
                channels[channel] = gathered(upstream, *query_.intensity, frameOf(query_.intensity, channel),
                                             parts[index], part.part(0.4, 0.5));
            }
            forEachPiece(upstream.device(), labels, parts[index], flat_, shapes, channels, part.part(0.5, 1), add);
        }
    }

    void findMedians(Upstream& upstream, const std::vector<ObjectSums*>& objects, int channel,
                     const Progress& progress) const {
        std::vector<std::pair<std::uint64_t, ValueSums>> known(objects.size());
        std::ranges::transform(objects, known.begin(), [channel](const ObjectSums* object) {
            return std::pair(object->labelBits, object->channels[channel]);
        });
        const auto walk = [&](const SlabVisitor& visit, const Progress& walking) {
            const std::vector<Region> parts = slabs(upstream.device());
            for (std::size_t index = 0; index < parts.size(); ++index) {
                const Progress part = walking.share(index, parts.size());
                const DeviceVolume labels = gathered(upstream, *labels_, frame_, parts[index], part.part(0, 0.4));
                visit(labels,
                      gathered(upstream, *query_.intensity, frameOf(query_.intensity, channel), parts[index],
                               part.part(0.4, 0.5)),
                      part.part(0.5, 1));
            }
        };
        const std::vector<double> medians = objectMedians(upstream.device(), known, space_.valueType, walk, progress);
        for (std::size_t index = 0; index < objects.size(); ++index) {
            objects[index]->medians.push_back(medians[index]);
        }
    }

    void countChildren(Upstream& upstream, const std::vector<ObjectSums*>& objects, const Progress& progress) const {
        const NodePtr& image = query_.children;
        if (image->info.channels != 1 && image->info.channels != labels_->info.channels) {
            throw Error("the children have " + std::to_string(image->info.channels) +
                        " channels; give an image of one");
        }
        const Frame frame = frameOf(image, image->info.channels == 1 ? 0 : frame_.channel);
        const bool mask = likelyContent(image->info, frame.channel) == Content::Mask;
        const Table children = measureObjects(
            upstream, mask ? labelNode(image, {false, image->info.size[2] > 1}) : image, frame, {}, progress);
        const std::array centroids{&children["centroid_x"], &children["centroid_y"], &children["centroid_z"]};
        std::vector<Index3> places;
        for (std::size_t row = 0; row < children.rowCount(); ++row) {
            const Index3 place{std::llround((*centroids[0])[row]), std::llround((*centroids[1])[row]),
                               std::llround((*centroids[2])[row])};
            if (space_.region.contains(place)) {
                places.push_back(place);
            }
        }
        for (const double parent : VoxelQueries{upstream, frame_, progress}.valuesAt(*labels_, places)) {
            const auto found = std::ranges::lower_bound(objects, std::llround(parent), {}, &ObjectSums::label);
            if (found != objects.end() && (*found)->label == std::llround(parent)) {
                ++(*found)->children;
            }
        }
    }

    NodePtr labels_;
    Frame frame_;
    const ObjectQuery& query_;
    std::vector<std::string> more_;
    ObjectSpace space_;
    bool flat_;
};

}  // namespace

std::string ObjectQuery::key() const {
    return Signature("query", intensity ? intensity->key : "", children ? children->key : "", keyOf(selection), columns)
        .digest();
}

NodePtr objectsOf(const NodePtr& image) {
    return image->info.content == Content::Mask ? labelNode(image, {false, image->info.size[2] > 1}) : image;
}

void measureObjects(const Inspector& inspect, const NodePtr& labels, Frame frame, const ObjectQuery& query,
                    const TableSink& take, const Progress& progress) {
    constexpr std::size_t rowsAtOnce = 4096;
    const ObjectScan scan(labels, frame, query);
    double done = 0;  // How many passes there are is not known, so each gets most of what is left.
    for (std::optional first = std::numeric_limits<std::int64_t>::min(); first; done += 0.8 * (1 - done)) {
        const Progress part = progress.part(done, done + 0.8 * (1 - done));
        ObjectPass pass(0, 0);
        try {
            inspect([&, from = *first](Upstream& upstream,
                                       const Progress& inner) { pass = scan.pass(upstream, from, inner); },
                    part);
        } catch (const std::bad_alloc&) {
            throw OutOfMemory("the table of objects is too large for the memory; close other programs");
        }
        const std::vector<ObjectSums*> objects = pass.inOrder();
        for (std::size_t row = 0; row == 0 || row < objects.size(); row += rowsAtOnce) {
            take(scan.rowsOf(std::span(objects).subspan(row, std::min(rowsAtOnce, objects.size() - row))));
            part.report(1);
        }
        first = pass.end();
    }
    progress.report(1);
}

Table measureObjects(Upstream& upstream, const NodePtr& labels, Frame frame, const ObjectQuery& query,
                     const Progress& progress) {
    Table all;
    measureObjects([&](const auto& work, const Progress& part) { work(upstream, part); }, labels, frame, query,
                   std::bind_front(&Table::append, &all), progress);
    return all;
}

std::optional<StepId> usualIntensityStage(const ImageInfo& input, const ImageInfo& result,
                                          std::optional<StepId> chosen) {
    const bool segmented = input.content == Content::Intensity && result.content != Content::Intensity;
    return chosen || !segmented ? chosen : 0;
}

}  // namespace voxlens
