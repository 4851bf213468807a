#include "compute/ops/second_image.h"

#include "compute/image/content.h"
#include "compute/ops/arguments.h"
#include "compute/ops/correlation.h"
#include "compute/ops/mapping.h"

namespace voxlens {
namespace {

/// The warnings continue a sentence about `second`.
SecondImage linedUp(const VoxelGrid& grid, const NodePtr& second, Role role, Align align) {
    const ImageInfo& info = second->info;
    const LineUp found = lineUp(grid, info.grid(), align);
    SecondImage result{second};
    if (!found.warning.empty()) {
        result.warnings.push_back(found.warning);
    }
    const bool values = role != Role::Mask && info.content == Content::Intensity;
    if (values && !found.covers) {
        result.warnings.emplace_back("covers only a part of the image, and counts as 0 in the rest");
    }
    if (values && found.kind == LineUp::Kind::Interleaved) {
        if (likelyContent(info) == Content::Labels) {
            result.warnings.emplace_back(
                "is interpolated, but looks like labels; if it is, save a copy with --content labels and use that");
        }
        result.node = resampledNode(conversionNode(second, floatHolding(info.type)), grid, found.map, true);
    } else if (found.kind != LineUp::Kind::Same) {
        result.node = resampledNode(second, grid, found.nearest);
    }
    return result;
}

/// Whenever the steps lead back to the stage's own voxels, those are taken rather than what the steps left of them.
SecondImage carried(NodePtr stage, std::span<const std::shared_ptr<const Regridding>> steps, Role role) {
    if (ImageInfo info = stage->info; role == Role::Mask && !isDeclared(info)) {
        declareContent(info, likelyContent(info));
        stage = relayNode({stage}, info);
    }
    SecondImage result{stage};
    for (const auto& step : steps) {
        (*step)(result);
        const VoxelGrid grid = result.node->info.grid();
        if (sameBoxOn(grid, stage->info.grid(), stage->info.region())) {
            result = linedUp(grid, stage, role, Align::Space);
        }
    }
    return result;
}

}  // namespace

std::string SecondImage::key() const {
    return node ? node->key : "";
}

const Stage& stageOf(std::span<const Stage> stages, const Operand& operand, const std::string& prefix) {
    if (operand.step >= std::ssize(stages)) {
        throw Error(prefix + formatValue(operand) + " does not come before this step");
    }
    return stages[operand.step];
}

SecondImage secondImageOn(std::span<const Stage> stages, std::size_t first, const Operand& operand, Role role,
                          Align align, const std::string& prefix) {
    const std::string subject = prefix + formatValue(operand) + ' ';
    const VoxelGrid grid = stages[first].node->info.grid();
    NodePtr node = operand.image ? sourceNode(operand.image) : stageOf(stages, operand, prefix).node;
    if (operand.channel.value_or(0) >= node->info.channels) {
        throw Error(subject + "has the channels 0 to " + std::to_string(node->info.channels - 1));
    }
    if (operand.channel) {
        node = channelNode(node, *operand.channel);
    }
    const bool byIndex =
        align == Align::Index || (align == Align::Auto && role == Role::Operand && node->info.size == grid.size);
    const auto meet = [&] {
        const auto& route = stages[first].regriddings;
        if (operand.image) {
            SecondImage file = linedUp(grid, node, role, align);
            const VoxelGrid input = stages.front().node->info.grid();
            if (align == Align::Auto && file.node == node && file.warnings.empty() && grid != input &&
                node->info.grid() == input) {
                file.warnings.emplace_back(
                    "has the input's grid, but is taken voxel by voxel although the steps have moved those; to follow "
                    "them, use --align space");
            }
            return file;
        }
        const auto& own = stages[operand.step].regriddings;
        const auto [rest, ownRest] = std::ranges::mismatch(route, own);
        if (byIndex || ownRest != own.end()) {
            return linedUp(grid, node, role, byIndex ? Align::Index : Align::Space);
        }
        return rest == route.end() ? SecondImage{node} : carried(node, {rest, route.end()}, role);
    };
    try {
        SecondImage second = meet();
        for (std::string& warning : second.warnings) {
            warning.insert(0, subject);
        }
        return second;
    } catch (const Error& error) {
        throw Error(subject + error.what());
    }
}

}  // namespace voxlens
