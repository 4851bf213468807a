#include "compute/ops/stroke_replay.h"

#include <cmath>

#include "compute/algorithms/shape_blend.h"
#include "compute/ops/frame_statistics.h"
#include "compute/ops/object_cut.h"
#include "compute/ops/pointwise.h"
#include "compute/ops/threshold.h"

namespace voxlens {
namespace {

bool lookupNeeded(const Stroke& stroke) {
    return stroke.kind == Stroke::Kind::Fill || !stroke.paints() || stroke.ink == Stroke::Ink::Object;
}

class StrokeReplay {
public:
    StrokeReplay(const Canvas& canvas, const VoxelQueries& queries, std::vector<StrokeOutcome>& outcomes)
        : canvas_(canvas), queries_(queries), outcomes_(outcomes), isMask_(canvas.info.content == Content::Mask) {
        std::ranges::for_each(outcomes, [this](const StrokeOutcome& outcome) { absorb(outcome); });
        lookUpClicks();
    }

    void replayNext() {
        const Strokes::Entry& entry = canvas_.strokes[outcomes_.size()];
        current_ = {entry.digest};
        if (entry.stroke.frame == queries_.frame) {
            current_.missed = !(entry.stroke.paints() ? paint(entry) : actOnObject(entry.stroke));
            current_ = current_.missed ? StrokeOutcome{.digest = entry.digest,
                                                       .missed = true,
                                                       .losesInk = entry.stroke.ink == Stroke::Ink::Object}
                                       : current_;
        }
        absorb(outcomes_.emplace_back(current_));
    }

private:
    void absorb(const StrokeOutcome& outcome) {
        patches_.insert(patches_.end(), outcome.patches.begin(), outcome.patches.end());
        lastInk_ = outcome.ink != 0 || outcome.losesInk ? outcome.ink : lastInk_;
        newest_ = std::max(newest_, outcome.newest);
    }

    /// All at once, which costs little more than one.
    void lookUpClicks() {
        std::vector<Index3> clicks;
        for (std::size_t index = outcomes_.size(); canvas_.base && index < canvas_.strokes.size(); ++index) {
            const Stroke& stroke = canvas_.strokes[index].stroke;
            if (stroke.frame == queries_.frame && lookupNeeded(stroke) && !stroke.points.empty()) {
                clicks.push_back(stroke.points.front());
                clicks.push_back(stroke.kind == Stroke::Kind::Merge ? stroke.points.back() : clicks.back());
            }
        }
        if (!clicks.empty()) {
            const std::vector<double> values = queries_.valuesAt(*canvas_.base, clicks);
            for (std::size_t index = 0; index < clicks.size(); ++index) {
                clicked_[clicks[index]] = std::isnan(values[index]) ? 0 : values[index];
            }
        }
    }

    double labelAt(const Index3& click) const {
        const auto found = clicked_.find(click);
        return patchedValue(found == clicked_.end() ? 0 : found->second, click, patches_);
    }

    NodePtr soFar() const {
        const std::string guide = canvas_.guide ? canvas_.guide->key : "";
        return patchedNode(canvas_.base, canvas_.info, patches_,
                           Signature(outcomes_.empty() ? "" : outcomes_.back().digest, guide, isMask_));
    }

    NodePtr voxelsOf(double label) const { return windowNode(soFar(), {label, label}); }
    Region whole() const { return canvas_.info.region(); }

    /// With the canvas's frames.
    NodePtr voxelsIn(const Stroke::Band& band) const {
        const NodePtr inBand = windowNode(channelNode(canvas_.guide, band.channel), {band.low, band.high});
        ImageInfo info = canvas_.info;
        info.type = VoxelType::UInt8;
        return relayNode(servingEveryFrame(inBand), info);
    }

    double newLabel() {
        double greatest = 0;
        if (const NodePtr& base = canvas_.base) {
            greatest =
                std::any_cast<ValueRange>(queries_.upstream.remember(*base, queries_.frame, Signature("range"), [&] {
                    return rangeOfFrame(queries_.upstream, base, queries_.frame, {}, queries_.progress);
                })).high;
        }
        const double label = std::floor(std::max({greatest, newest_, current_.newest})) + 1;
        if (nearestOf(canvas_.info.type, label) != label) {
            throw Error("no label is left for a new object; label the image afresh first");
        }
        return current_.newest = label;
    }

    /// Nothing if the stroke names an object that is not there.
    std::optional<double> inkOf(const Stroke& stroke, const VoxelSet& voxels) {
        double ink = 0;
        switch (stroke.ink) {
            case Stroke::Ink::Number:
                current_.newest = static_cast<double>(stroke.number);
                return isMask_ ? std::min(current_.newest, 1.0) : current_.newest;
            case Stroke::Ink::New:
                return isMask_ ? 1 : newLabel();
            case Stroke::Ink::Last:
                ink = lastInk_;
                break;
            case Stroke::Ink::Object:
                ink = stroke.kind == Stroke::Kind::Fill ? objectAround(stroke, voxels)
                      : stroke.points.empty()           ? 0
                                                        : labelAt(stroke.points.front());
        }
        return ink == 0 ? std::nullopt : std::optional(ink);
    }

    /// The label that lies along most of the hole's rim.
    double objectAround(const Stroke& stroke, const VoxelSet& hole) const {
        const int along = stroke.normal == 0 ? 1 : 0;
        std::vector<Index3> rim;
        for (const RowSpan& span : hole.spans()) {
            rim.push_back({span.from - (along == 0), span.y - (along == 1), span.z});
            rim.push_back({span.to - (along == 1), span.y + (along == 1), span.z});
        }
        return labelAt(stroke.points.front()) != 0 ? 0 : commonestAmong(rim).first;
    }

    /// The commonest label, and a voxel that has it; 0 if there is none.
    std::pair<double, Index3> commonestAmong(const std::vector<Index3>& voxels) const {
        const std::vector<double> labels = queries_.valuesAt(*soFar(), voxels);
        std::map<double, std::int64_t> counts;
        std::pair<double, Index3> best{};
        for (std::size_t index = 0; index < labels.size(); ++index) {
            if (labels[index] != 0 && !std::isnan(labels[index]) && ++counts[labels[index]] > counts[best.first]) {
                best = {labels[index], voxels[index]};
            }
        }
        return best;
    }

    bool paint(const Strokes::Entry& entry) {
        const Stroke& stroke = entry.stroke;
        std::shared_ptr<const VoxelSet> voxels =
            stroke.kind == Stroke::Kind::Fill ? std::make_shared<const VoxelSet>(filledBy(stroke)) : entry.voxels;
        const std::optional<double> ink = inkOf(stroke, *voxels);
        if (ink && stroke.kind == Stroke::Kind::Interpolate) {
            voxels = std::make_shared<const VoxelSet>(betweenSlices(*ink, stroke.normal.value_or(2)));
        }
        if (!ink || voxels->empty()) {
            return false;
        }
        current_.ink = *ink;
        current_.patches = {
            {.value = *ink,
             .voxels = stroke.band && stroke.kind != Stroke::Kind::Fill ? withinBand(voxels, *stroke.band) : voxels}};
        return true;
    }

    /// Is remembered apart from the outcomes, as it holds while an earlier step's slider changes the base.
    std::shared_ptr<const VoxelSet> withinBand(const std::shared_ptr<const VoxelSet>& voxels,
                                               const Stroke::Band& band) const {
        using Known = std::map<std::weak_ptr<const VoxelSet>, std::shared_ptr<const VoxelSet>, std::owner_less<>>;
        const NodePtr inBand = voxelsIn(band);
        const auto known = std::any_cast<std::shared_ptr<Known>>(queries_.upstream.remember(
            *inBand, queries_.frame, Signature("strokes"), [] { return std::make_shared<Known>(); }));
        if (const auto found = known->find(voxels); found != known->end()) {
            return found->second;
        }
        auto kept = std::make_shared<const VoxelSet>(voxels->common(queries_.setsIn(*inBand, voxels->bounds())[1]));
        std::erase_if(*known, [](const auto& entry) { return entry.first.expired(); });
        return (*known)[voxels] = std::move(kept);
    }

    /// Nothing for background that is open to the border: the hole that was meant has gone.
    VoxelSet filledBy(const Stroke& stroke) const {
        const Index3& click = stroke.points.front();
        const Region limits =
            stroke.normal ? whole().slab(*stroke.normal, click[*stroke.normal]).intersected(whole()) : whole();
        const double label = labelAt(click);
        if (stroke.band) {
            return queries_.partAt(share(combinationNode(voxelsOf(label), voxelsIn(*stroke.band),
                                                         {.how = Combination::KeepWhere, .type = VoxelType::UInt8})),
                                   click, limits);
        }
        VoxelSet part = queries_.partAt(voxelsOf(label), click, limits);
        const Region inner = limits.grown({-(limits.size[0] > 1), -(limits.size[1] > 1), -(limits.size[2] > 1)});
        return label != 0 || inner.contains(part.bounds()) ? part : VoxelSet();
    }

    /// Between each two neighbouring slices in which `label` was painted, unless that has been done since.
    VoxelSet betweenSlices(double label, int normal) const {
        std::map<std::int64_t, bool> isFresh;
        for (std::size_t index = 0; index < outcomes_.size(); ++index) {
            const Stroke& stroke = canvas_.strokes[index].stroke;
            if (outcomes_[index].ink != label || stroke.normal != normal) {
                continue;
            }
            if (stroke.kind == Stroke::Kind::Interpolate) {
                std::ranges::for_each(isFresh, [](auto& slice) { slice.second = false; });
            } else {
                isFresh[stroke.points.front()[normal]] = true;
            }
        }
        const NodePtr labels = soFar();
        VoxelSet all;
        VoxelSet lower;
        for (const auto& [slice, fresh] : isFresh) {
            const Region plane = whole().slab(normal, slice).intersected(whole());
            VoxelSet upper = queries_.setsIn(*labels, plane, label)[label];
            upper = isMask_ ? paintedPartsOf(upper, plane, normal) : upper;
            if (!upper.empty() && !lower.empty() && (fresh || isFresh.at(lower.bounds().start[normal]))) {
                all = all.joined(blendShapes(queries_.upstream.device(), lower, upper, normal, queries_.progress));
            }
            lower = upper.empty() ? lower : std::move(upper);
        }
        return all.within(whole());
    }

    /// All objects of a mask have one value, but only those that were painted in `plane` are meant.
    VoxelSet paintedPartsOf(const VoxelSet& mask, const Region& plane, int normal) const {
        VoxelSet parts;
        for (std::size_t index = 0; index < outcomes_.size(); ++index) {
            const Stroke& stroke = canvas_.strokes[index].stroke;
            if (outcomes_[index].ink == 0 || stroke.normal != normal || stroke.kind == Stroke::Kind::Interpolate) {
                continue;
            }
            const VoxelSet painted = outcomes_[index].patches.front().voxels->within(plane).common(mask);
            for (const RowSpan& span : painted.spans()) {
                if (!parts.contains(span.region().start)) {
                    parts = parts.joined(queries_.partAt(soFar(), span.region().start, plane));
                }
            }
        }
        return parts;
    }

    bool actOnObject(const Stroke& stroke) {
        using enum Patch::Kind;
        if (stroke.kind == Stroke::Kind::Split) {
            return split(stroke);
        }
        const double label = labelAt(stroke.points.front());
        if (label == 0) {
            return false;
        }
        const bool keeps = stroke.kind == Stroke::Kind::Keep;
        if (stroke.kind == Stroke::Kind::Merge) {
            const double other = labelAt(stroke.points.back());
            current_.patches = {{.kind = Relabel, .value = label, .label = other}};
            return other != 0 && other != label;
        }
        if (!isMask_) {
            current_.patches = {{.kind = keeps ? KeepOnly : Relabel, .label = label}};
            return true;
        }
        if (keeps) {
            current_.patches = {{.kind = Relabel, .label = label}};
        }
        current_.patches.push_back(
            Patch::painting(queries_.partAt(soFar(), stroke.points.front(), whole()), keeps ? 1 : 0));
        return true;
    }

    bool split(const Stroke& stroke) {
        std::vector<Index3> line;
        VoxelSet::swept(stroke.points, {}, whole()).forEachWithin(whole(), [&](const RowSpan& span) {
            for (std::int64_t x = span.from; x < span.to; ++x) {
                line.push_back({x, span.y, span.z});
            }
        });
        const auto [label, inside] = commonestAmong(line);
        const std::optional<ObjectCut> cut =
            label == 0 ? std::nullopt
                       : cutObject(queries_, queries_.partAt(voxelsOf(label), inside, whole()), stroke.points,
                                   stroke.normal.value_or(2));
        if (cut && isMask_) {
            current_.patches = {Patch::painting(cut->gap, 0)};
        }
        for (std::size_t part = 1; cut && !isMask_ && part < cut->parts.size(); ++part) {
            current_.patches.push_back(Patch::painting(cut->parts[part], newLabel()));
        }
        return cut.has_value();
    }

    const Canvas& canvas_;
    const VoxelQueries& queries_;
    std::vector<StrokeOutcome>& outcomes_;
    bool isMask_;
    std::map<Index3, double> clicked_;  ///< The base's labels.
    std::vector<Patch> patches_;
    StrokeOutcome current_;
    double lastInk_ = 0;
    double newest_ = 0;
};

}  // namespace

void replayStrokes(const Canvas& canvas, const VoxelQueries& queries, std::vector<StrokeOutcome>& outcomes) {
    StrokeReplay replay(canvas, queries, outcomes);
    while (outcomes.size() < canvas.strokes.size()) {
        replay.replayNext();
    }
}

}  // namespace voxlens
