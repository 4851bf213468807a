#pragma once

#include "compute/pipeline/engine.h"
#include "gui/display/tile.h"
#include "gui/document/slice_mapping.h"
#include "gui/document/view_state.h"

namespace voxlens::gui {

/// The numbers as text, to make keys of.
std::string keyOf(const Index3& index);

/// The part of one image that one view shows. It can be fulfilled on the worker's thread.
struct TileRequest {
    Pipeline pipeline;
    int time = 0;
    int normal = 2;
    Region slab;
    Tile tile;      ///< Without its planes.
    TilePtr known;  ///< It serves again if nothing within it has changed.
    std::uint32_t chosenLabel = 0;

    std::string key() const { return tile.key + keyOf(tile.region.start) + keyOf(tile.region.size); }
    TilePtr fulfil(Engine& engine, std::int64_t byteLimit, bool mayUseLevels, const Progress& progress) const;
};

TileRequest tileRequest(const Pipeline& image, const std::vector<int>& channels, std::uint32_t chosenLabel,
                        const ViewState& view, const SliceMapping& mapping, TilePtr known);

}  // namespace voxlens::gui
