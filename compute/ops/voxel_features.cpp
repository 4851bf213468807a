#include "compute/ops/voxel_features.h"

#include <cmath>
#include <map>
#include <numeric>

#include "compute/image/text.h"
#include "compute/image/voxel_set.h"
#include "compute/ops/correlation.h"

namespace voxlens {
namespace {

constexpr double widestSigma = 64;

/// The most voxels of a view, whose blurs are kept for the next stroke.
constexpr std::int64_t viewVoxels = 1 << 22;

std::optional<int> flatAxisOf(const ImageInfo& image, bool sliceWise) {
    return sliceWise && !image.grid().flatAxis() ? 2 : image.grid().flatAxis();
}

/// A length in the voxels along each axis that features take.
Vector3 inVoxelsOf(const ImageInfo& image, std::optional<int> flat, double length) {
    Vector3 voxels{};
    for (int axis = 0; axis < 3; ++axis) {
        voxels[axis] = axis == flat || image.size[axis] == 1 ? 0 : length / image.geometry.spacing[axis];
    }
    return voxels;
}

Index3 oneVoxelAlong(std::optional<int> flat) {
    return {flat != 0, flat != 1, flat != 2};
}

/// These weights are part of what a stored model means, so they are not those of the gaussian step.
NodePtr blurredForFeatures(const NodePtr& image, const Vector3& sigma) {
    LinearKernel::Term term;
    for (int axis = 0; axis < 3; ++axis) {
        const auto reach = static_cast<int>(std::lround(2.5 * sigma[axis]));
        for (int tap = -reach; tap <= reach; ++tap) {
            term[axis].push_back(tap == 0 ? 1 : std::exp(-0.5 * tap * tap / (sigma[axis] * sigma[axis])));
        }
        const double sum = std::accumulate(term[axis].begin(), term[axis].end(), 0.0);
        std::ranges::for_each(term[axis], [sum](double& weight) { weight /= sum; });
    }
    Node node = *correlationNode(image, LinearKernel({term}), {}, {});
    node.kept = true;
    return share(std::move(node));
}

NodePtr edgesOfBlurred(const NodePtr& blurred, std::optional<int> flat, const Vector3& sigma) {
    return share(filterNode(Signature("edges", flat, sigma),
                            around(blurred, oneVoxelAlong(flat), BorderMode::Reflect101), VoxelType::Float32,
                            [=](const Request& request, auto& in, auto& out) {
                                findEdges(request.device, in, flat, sigma, out, request.progress);
                            }));
}

/// Parts `voxels` into groups whose boxes, with a halo, hold as little as can be. Returns what those hold.
double groupNearby(std::span<Index3> voxels, const Index3& halo, std::vector<std::span<Index3>>& groups) {
    constexpr double launchCost = 30'000;
    const Region box = boxAround(voxels);
    const double cost = static_cast<double>(box.grown(halo).voxelCount()) + launchCost;
    const std::size_t before = groups.size();
    const auto axis = std::ranges::max_element(box.size) - box.size.begin();
    if (box.size[axis] > 32) {
        const auto upper = std::partition(voxels.begin(), voxels.end(), [&](const Index3& voxel) {
            return voxel[axis] < box.start[axis] + box.size[axis] / 2;
        });
        const double lowerCost = groupNearby({voxels.begin(), upper}, halo, groups);
        const double apart = lowerCost + groupNearby({upper, voxels.end()}, halo, groups);
        if (apart < cost || box.voxelCount() > viewVoxels) {
            return apart;
        }
    }
    groups.resize(before);
    groups.push_back(voxels);
    return cost;
}

}  // namespace

FeatureChoice featuresFor(const ImageInfo& image, bool sliceWise, double finest) {
    FeatureChoice choice{image.channelsWithoutAlpha(), flatAxisOf(image, sliceWise) ? 2 : 3,  {0.7, 1, 1.6, 3.5, 5, 10},
                         image.geometry.unit,          image.grid().finestSpacing(sliceWise), image.type};
    if (choice.channels > classifiedChannelLimit) {
        throw Error("a classifier takes up to " + std::to_string(classifiedChannelLimit) +
                    " channels; choose one first");
    }
    std::ranges::for_each(choice.scales, [finest](double& scale) { scale *= finest; });
    return choice;
}

NodePtr edgesNode(const NodePtr& image, bool sliceWise) {
    const std::optional<int> flat = flatAxisOf(image->info, sliceWise);
    const Vector3 sigma = inVoxelsOf(image->info, flat, image->info.grid().finestSpacing(sliceWise));
    return edgesOfBlurred(blurredForFeatures(image, sigma), flat, sigma);
}

VoxelFeatures::VoxelFeatures(const NodePtr& image, const FeatureChoice& choice)
    : info_(image->info.channelAlone(0)),
      flat_(flatAxisOf(info_, choice.dimensions == 2)),
      scaleCount_(choice.scales.size()) {
    if (const int channels = image->info.channelsWithoutAlpha(); channels != choice.channels) {
        throw Error("the model was trained on " + std::to_string(choice.channels) +
                    (choice.channels == 1 ? " channel" : " channels") + ", but the image has " +
                    std::to_string(channels));
    }
    if (flat_ && choice.dimensions == 3) {
        throw Error(
            "the model was trained on a volume, but the image is flat; train one with axes=xy, or on a 2D image");
    }
    const Unit unit = info_.geometry.unit;
    const bool physical = unit != Unit::None && choice.unit != Unit::None;
    if (!physical && unit != choice.unit) {
        warnings_.push_back(
            std::string(unit == Unit::None ? "the image" : "the model") +
            " has no unit, so the image's voxels are taken to be as large as those that the model was trained on");
    }
    if (info_.type != choice.type) {
        warnings_.push_back("the model was trained on " + std::string(nameOf(choice.type)) + " and the image is " +
                            std::string(nameOf(info_.type)) + "; their values must be on one scale");
    }
    const double ratio =
        physical ? unitRatio(choice.unit, unit) : info_.grid().finestSpacing(choice.dimensions == 2) / choice.voxel;
    if (const double widest = std::ranges::max(inVoxelsOf(info_, flat_, choice.scales.back() * ratio));
        !(widest <= widestSigma * (1 + 1e-9))) {
        throw Error("the widest feature is a blur of " + formatNumber(std::round(widest)) +
                    " voxels, and 64 is the most; check the image's spacing, or bin it first");
    }
    Signature all("features", flat_);
    for (int channel = 0; channel < choice.channels; ++channel) {
        NodePtr edges;
        for (const double scale : choice.scales) {
            const Vector3 sigma = sigmas_.emplace_back(inVoxelsOf(info_, flat_, scale * ratio));
            const NodePtr blurred = blurredForFeatures(channelNode(image, channel), sigma);
            edges = edges ? edges : edgesOfBlurred(blurred, flat_, sigma);
            inputs_.push_back(around(blurred, oneVoxelAlong(flat_), BorderMode::Reflect101));
            inputs_.push_back({blurredForFeatures(edges, sigma)});
            all.add(blurred->key, sigma);
        }
    }
    key_ = all.digest();
    info_.type = VoxelType::UInt8;
}

NodePtr VoxelFeatures::nodeThatUses(const Signature& name, const Use& use) const {
    const auto run = [this, use](const Request& request) {
        std::vector<BlurredScale> scales;
        for (std::size_t index = 0; index < sigmas_.size(); ++index) {
            scales.push_back(
                {request.input(2 * index), request.input(2 * index + 1), sigmas_[index], index % scaleCount_ != 0});
        }
        DeviceVolume out = request.allocate();
        use(request, scales, out);
        return out;
    };

    return share({.signature = name, .info = info_, .inputs = inputs_, .run = run});
}

std::vector<float> VoxelFeatures::at(Upstream& upstream, int time, std::span<const Index3> voxels,
                                     const Progress& progress) const {
    using Known = std::map<Index3, std::vector<float>>;
    using Latest = std::pair<std::string, std::shared_ptr<Known>>;
    // Only those of the latest image, or a slider on an earlier step would pile them up.
    const auto latest = std::any_cast<std::shared_ptr<Latest>>(
        upstream.remember({.signature = Signature("any"), .info = {}}, {0, time}, Signature("examples"),
                          [] { return std::make_shared<Latest>(); }));
    if (latest->first != key_) {
        *latest = {key_, std::make_shared<Known>()};
    }
    const std::shared_ptr<Known> remembered = latest->second;
    std::vector<Index3> missing;
    std::ranges::copy_if(voxels, std::back_inserter(missing),
                         [&](const Index3& voxel) { return !remembered->contains(voxel); });

    std::vector<std::span<Index3>> groups;
    if (!missing.empty()) {
        const Vector3& widest = sigmas_.back();
        groupNearby(missing, {std::llround(widest[0]), std::llround(widest[1]), std::llround(widest[2])}, groups);
    }
    const std::size_t count = featureGroup * sigmas_.size();
    for (std::size_t index = 0; index < groups.size(); ++index) {
        const NodePtr visitor =
            nodeThatUses(Signature("examples"), [&](const Request& request, auto scales, auto& /*out*/) {
                std::vector<Index3> here;
                std::ranges::copy_if(groups[index], std::back_inserter(here),
                                     [&](const Index3& voxel) { return request.region.contains(voxel); });
                const std::vector<float> found = featuresAt(request.device, scales, flat_, here, request.progress);
                for (std::size_t place = 0; place < here.size(); ++place) {
                    (*remembered)[here[place]].assign(found.data() + place * count, found.data() + (place + 1) * count);
                }
            });
        Node passing = *visitor;
        passing.fleeting = true;
        upstream.forEachTile(passing, {0, time}, boxAround(groups[index]), progress.share(index, groups.size()),
                             [](const DeviceVolume&, const Progress&) {});
    }
    std::vector<float> all;
    all.reserve(voxels.size() * count);
    for (const Index3& voxel : voxels) {
        std::ranges::copy(remembered->at(voxel), std::back_inserter(all));
    }
    return all;
}

DeviceVolume VoxelFeatures::votes(const Request& request, const std::shared_ptr<const Classifier>& classifier,
                                  bool doubts) const {
    const NodePtr voter = nodeThatUses(Signature("votes", doubts), [&](const Request& part, auto scales, auto& out) {
        voteOnVoxels(part.device, scales, flat_, classifier->trees, static_cast<int>(classifier->classes.size()),
                     doubts, out, part.progress);
    });
    // Larger pieces would save a little of the halo, and cost the time to get their memory.
    const std::int64_t most = std::min<std::int64_t>(request.device.spareBytes(),
                                                     request.device.gpuSchedule() ? std::int64_t{8} << 30 : 1 << 29) /
                              (4 * std::ssize(inputs_) + 16);
    Index3 piece = request.region.size;
    while (productOf(piece) > std::max<std::int64_t>(most, 1 << 15)) {
        std::int64_t& longest = piece[std::ranges::max(std::array{2, 1, 0}, {},
                                                       [&](int axis) { return piece[axis] / (axis == 0 ? 2 : 1); })];
        longest = divideUp(longest, 2);
    }
    return inPieces(request, voter, piece, request.region.voxelCount() > viewVoxels || piece != request.region.size);
}

}  // namespace voxlens
