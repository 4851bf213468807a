#include "compute/pipeline/read_ahead.h"

namespace voxlens {

void ReadAhead::add(Device& device, const Node& node, const Block& block) {
    loads_.emplace_back(node.key, block.frame,
                        [upload = device.uploadBeside(node.info.type, block.region), image = node.source,
                         frame = block.frame, region = block.region](const Progress& progress) {
                            const Volume whole = image->resident(frame);
                            return whole.empty() ? upload(image->read(frame, region, progress), region.start)
                                                 : upload(whole, {});
                        });
}

void ReadAhead::deliverTo(ResultCache& cache, const Progress& waiting) {
    for (Load& load : loads_) {
        cache.insert(load.key, load.frame, load.task.get(waiting), false);
    }
}

}  // namespace voxlens
