#include "compute/pipeline/read_ahead.h"

namespace voxlens {

void ReadAhead::add(Device& device, const Node& node, const Region& region) {
    loads_.emplace_back(node.key, [upload = device.uploadBeside(node.info.type, region), image = node.source,
                                   frame = tile_.frame, region](const Progress& progress) {
        const Volume whole = image->resident(frame);
        return whole.empty() ? upload(image->read(frame, region, progress), region.start) : upload(whole, {});
    });
}

void ReadAhead::deliverTo(ResultCache& cache, const Progress& waiting) {
    for (Load& load : loads_) {
        cache.insert(load.key, tile_.frame, load.task.get(waiting), false);
    }
}

}  // namespace voxlens
