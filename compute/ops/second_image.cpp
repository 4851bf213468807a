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
        node = relayNode({.node = node, .channel = operand.channel}, node->info.channelAlone(*operand.channel));
    }
    const bool byIndex =
        align == Align::Index || (align == Align::Auto && role == Role::Operand && node->info.size == grid.size);
    if (!operand.image) {
        const auto& route = stages[first].regriddings;
        const auto& own = stages[operand.step].regriddings;
        const auto [rest, ownRest] = std::ranges::mismatch(route, own);
        if (!byIndex && ownRest == own.end()) {
            std::for_each(rest, route.end(), [&](const auto& regridding) { node = (*regridding)(node); });
            return {node};
        }
        align = byIndex ? Align::Index : Align::Space;
    }
    try {
        SecondImage second = linedUp(grid, node, role, align);
        for (std::string& warning : second.warnings) {
            warning.insert(0, subject);
        }
        return second;
    } catch (const Error& error) {
        throw Error(subject + error.what());
    }
}

}  // namespace voxlens
