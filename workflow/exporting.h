#pragma once

#include "compute/pipeline/engine.h"
#include "io/image_writer.h"
#include "workflow/source.h"

namespace voxlens {

/// How a budget for voxel data is divided.
struct MemoryShares {
    explicit MemoryShares(std::int64_t budget)
        : resident(budget / 4), block(std::min(WriteOptions().blockBytes, budget / 8)), engine(budget - 2 * block) {}

    std::int64_t resident;  ///< A larger input stays on disk.
    std::int64_t block;     ///< Two are held while a file is written.
    std::int64_t engine;
};

/// Is only called when there are steps, as a conversion needs no OpenCL device.
using EngineOnDemand = std::function<Engine&()>;

/// Every process of the team has to call it.
void warnOfMixedDevices(const Team& team, const Engine& engine, const Warn& warn);

/// Writes the result of `recipe` on `input`, with a record of both. It warns of the steps before the work, and of what
/// the format could not keep after it. Throws as writeImage does.
void exportResult(const EngineOnDemand& engine, const ImagePtr& input, const Recipe& recipe,
                  const std::filesystem::path& path, WriteOptions options, const Warn& warn,
                  const Progress& progress = {});

}  // namespace voxlens
