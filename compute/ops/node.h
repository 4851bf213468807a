#pragma once

#include <any>

#include "compute/algorithms/border.h"
#include "compute/device/device.h"
#include "compute/ops/operation.h"

namespace voxlens {

/// What a node can ask of the pipeline that runs it.
class Upstream {
public:
    using TileVisitor = std::function<void(const DeviceVolume& tile, const Progress& progress)>;

    virtual ~Upstream() = default;

    virtual Device& device() = 0;

    /// The voxels of `region` of a node's result. The region may reach beyond the image, which then repeats.
    virtual DeviceVolume pull(const Node& node, Frame frame, const Region& region, const Progress& progress) = 0;

    /// Visits `region` in pieces that fit the memory budget, with z slowest and x fastest.
    virtual void forEachTile(const Node& node, Frame frame, const Region& region, const Progress& progress,
                             const TileVisitor& visit) = 0;

    /// A small fact about a whole frame of a step's input, such as its range, found once and then remembered.
    virtual std::any remember(const Node& node, Frame frame, const std::string& fact,
                              const std::function<std::any()>& find) = 0;
};

/// The work that is asked of a node: one region of one frame.
struct Request {
    Upstream& upstream;
    Device& device;
    const Node& node;
    Frame frame;
    Region region;
    Progress inputProgress;
    Progress progress;  ///< For the node's own work.

    /// The part of an input that the node declares it needs.
    DeviceVolume input(std::size_t index = 0) const { return input(index, frame); }
    DeviceVolume input(std::size_t index, Frame inputFrame) const;

    /// Room for the result.
    DeviceVolume allocate() const;
};

/// One computation in a pipeline. An operation is a node, or a few of them.
struct Node {
    ImageInfo info;
    std::vector<NodePtr> inputs{};

    /// The region of the inputs that a region of the result needs.
    std::function<Region(const Region&)> needs = [](const Region& region) { return region; };

    std::function<DeviceVolume(const Request&)> run{};

    /// What a node that needs whole frames does instead when they do not fit, holding no more than `workingBytes`.
    std::function<DeviceVolume(const Request&, std::int64_t workingBytes)> runStreamed{};

    bool wholeFrames = false;    ///< It can only compute a whole frame at once.
    bool surveysInput = false;   ///< It first reads all of its input, tile by tile.
    bool treatsAlpha = false;    ///< It deals with an alpha channel itself; otherwise alpha passes around it.
    double scratchPerVoxel = 0;  ///< The bytes that it works in, for each voxel of its input region.

    std::string key{};  ///< Only the results of a node with a key are cached. The pipeline gives one to each step.
    ImagePtr source{};  ///< Set on a node that is an image.
};

/// Fills the second volume from the first.
using Filter = std::function<void(const Request&, const DeviceVolume& in, const DeviceVolume& out)>;

NodePtr sourceNode(const ImagePtr& image);

/// A node whose voxels depend on those within `reach` of them. It gives `filter` a volume that covers that reach, or
/// else ends where the border starts, so that kernels can apply the border to the volume that they get.
Node neighbourhoodNode(const NodePtr& input, VoxelType type, const Index3& reach, BorderMode border, Filter filter);

/// A node that needs all of a frame to compute any of it.
Node wholeFrameNode(const NodePtr& input, VoxelType type, double scratchPerVoxel, Filter filter);

inline NodePtr share(Node node) {
    return std::make_shared<const Node>(std::move(node));
}

/// The same node, with its results cached under `key`, which must name everything that they depend on.
NodePtr cachedAs(const NodePtr& node, std::string key);

}  // namespace voxlens
