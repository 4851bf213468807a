#pragma once

#include <any>

#include "compute/algorithms/border.h"
#include "compute/device/device.h"
#include "compute/ops/operation.h"
#include "compute/ops/signature.h"

namespace voxlens {

/// What a node can ask of the pipeline that runs it.
class Upstream {
public:
    using TileVisitor = std::function<void(const DeviceVolume& tile, const Progress& progress)>;

    virtual ~Upstream() = default;

    virtual Device& device() = 0;

    /// The voxels of `region` of one of the request's inputs. The region may reach beyond the image, which then
    /// repeats.
    virtual DeviceVolume pull(const Node& node, Frame frame, const Region& region, const Progress& progress) = 0;

    /// Visits `region` in pieces that fit the memory budget, with z slowest and x fastest.
    virtual void forEachTile(const Node& node, Frame frame, const Region& region, const Progress& progress,
                             const TileVisitor& visit) = 0;

    /// A small fact about a whole frame of a step's input, such as its range, found once and then remembered.
    virtual std::any remember(const Node& node, Frame frame, const Signature& fact,
                              const std::function<std::any()>& find) = 0;

    /// Tells the user of something that only the voxels of a node's input show.
    virtual void warn(const Node& node, const std::string& message) = 0;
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
    DeviceVolume input(std::size_t index = 0) const;

    /// Room for the result.
    DeviceVolume allocate() const;
};

/// What a node takes from another.
struct Input {
    NodePtr node;

    /// The region that a region of the result needs, on this input's own grid.
    std::function<Region(const Region&)> needs = [](const Region& region) { return region; };

    // Unset, each is that of the result's frame.
    std::optional<int> channel{};
    std::optional<int> time{};

    Block blockFor(const Block& result) const;
};

/// One computation in a pipeline. An operation is a node, or a few of them.
struct Node {
    Signature signature;  ///< Its kind, and every value beside the inputs and `info` that its voxels depend on.
    ImageInfo info;
    std::vector<Input> inputs{};

    std::function<DeviceVolume(const Request&)> run{};

    /// What a node that needs whole frames does instead when they do not fit, holding no more than `workingBytes`.
    std::function<DeviceVolume(const Request&, std::int64_t workingBytes)> runStreamed{};

    bool wholeFrames = false;    ///< It can only compute a whole frame at once.
    bool scansInput = false;     ///< It first reads all of its input, tile by tile.
    bool treatsAlpha = false;    ///< It deals with an alpha channel itself; otherwise alpha passes around it.
    double scratchPerVoxel = 0;  ///< The bytes that it works in, for each voxel of its input region.
    bool fleeting = false;       ///< Asking for it keeps only what cannot be had again in parts.
    bool kept = false;           ///< Its results stay on the device for later requests, as those of whole frames do.

    /// A key for the voxels of a region alone, where that outlasts changes elsewhere.
    std::function<std::string(const Region&)> keyWithin{};

    ImagePtr source{};  ///< Set on a node that is an image.
    std::string key{};  ///< Derived by `share`. Nodes with one key give the same voxels.
};

/// Fills the second volume from the first.
using Filter = std::function<void(const Request&, const DeviceVolume& in, const DeviceVolume& out)>;

/// Finishes a node, and derives its key from its signature, its description and the keys of its inputs.
NodePtr share(Node node);

NodePtr sourceNode(const ImagePtr& image);

/// An input whose voxels are needed within `reach` of the result's. The region covers that reach, or else ends where
/// the border starts, so that kernels can apply the border to the volume that they get.
Input around(const NodePtr& input, const Index3& reach, BorderMode border);

/// `image` as an input whose only channel, or only time point, serves all.
Input servingEveryFrame(const NodePtr& image);

/// A node that fills its result from one input.
Node filterNode(Signature signature, Input input, VoxelType type, Filter filter);

/// A node that needs all of a frame to compute any of it.
Node wholeFrameNode(Signature signature, const NodePtr& input, VoxelType type, double scratchPerVoxel, Filter filter);

/// One channel of an image, as an image of one channel.
NodePtr channelNode(const NodePtr& input, int channel);

/// One frame of an image, as an image of one frame.
NodePtr frameNode(const NodePtr& input, Frame frame);

/// Takes each of `channels` channels from `plan(true)` or `plan(false)`, as `choose` says. Both give one type and grid.
NodePtr chosenByChannel(int channels, const std::function<bool(int channel)>& choose,
                        const std::function<NodePtr(bool)>& plan);

/// The request's region of `input`, computed at most `piece` voxels at a time and apart from whatever asks for it. That
/// suits a node whose working memory, or whose needs, grow faster than its region. With `fleeting`, the pieces leave
/// nothing in the cache.
DeviceVolume inPieces(const Request& request, const NodePtr& input, const Index3& piece, bool fleeting);

/// `region` of a node in one piece, for work that is no part of the node's plan.
DeviceVolume gathered(Upstream& upstream, const Node& node, Frame frame, const Region& region,
                      const Progress& progress);

/// A node that hands on what it takes from `input`, described by `info`.
NodePtr relayNode(Input input, const ImageInfo& info);

}  // namespace voxlens
