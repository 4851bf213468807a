#pragma once

#include <list>

#include "compute/image/background_task.h"
#include "compute/pipeline/result_cache.h"
#include "compute/pipeline/tiling.h"

namespace voxlens {

/// The images that one tile needs, on their way from disk or host memory while the device computes the tile before.
class ReadAhead {
public:
    ReadAhead(const Node& result, const Block& tile) : resultKey_(result.key), tile_(tile) {}

    /// Starts bringing a block of a source node to the device.
    void add(Device& device, const Node& node, const Block& block);

    bool isFor(const Node& result, const Block& tile) const { return result.key == resultKey_ && tile == tile_; }

    /// Waits for the regions and puts them where the tile will find them. Throws what reading them threw.
    void deliverTo(ResultCache& cache, const Progress& waiting);

private:
    struct Load {
        Load(std::string nodeKey, Frame ofFrame, std::function<DeviceVolume(const Progress&)> work)
            : key(std::move(nodeKey)), frame(ofFrame), task(std::move(work)) {}

        std::string key;
        Frame frame;
        BackgroundTask<DeviceVolume> task;
    };

    std::string resultKey_;
    Block tile_;
    std::list<Load> loads_;
};

}  // namespace voxlens
