#include "gui/display/thumbnail.h"

#include "gui/display/contrast.h"
#include "gui/display/tile.h"

namespace voxlens::gui {

QImage thumbnailOf(const ImagePtr& image, int side, const Progress& progress) {
    constexpr std::int64_t widest = 3000;
    constexpr std::array maps{ColourMap::Red, ColourMap::Green, ColourMap::Blue, ColourMap::Grey};
    ImagePtr level = image;
    for (const ImagePtr& reduced : image->reducedLevels()) {
        level = std::ranges::max(reduced->info().size) >= side ? reduced : level;
    }
    const ImageInfo& info = image->info();
    const Index3 size = level->info().size;
    const int across = info.grid().flatAxis().value_or(2);
    Region region;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t length = axis == across ? 1 : std::min(size[axis], widest);
        region = region.slab(axis, (size[axis] - length + 1) / 2, length);
    }
    const Index3 flat{region.size[across == 0 ? 1 : 0], region.size[across == 2 ? 1 : 2], 1};
    Tile tile{{}, Region::whole(flat), {1, 1, 1}, {}, {}};
    std::vector<ChannelStyle> styles;
    const bool single = info.channels == 1 || info.colours == ColourModel::GreyAlpha;
    for (int channel = 0; channel < std::min<int>(single ? 1 : info.channels, maps.size()) && !info.isAlpha(channel);
         ++channel) {
        const Volume voxels = level->read({channel, 0}, region, progress);
        Volume& plane = tile.planes.emplace_back(voxels.type(), flat);
        std::copy_n(voxels.data(), voxels.byteCount(), plane.data());
        tile.channels.push_back(channel);
        const Spread spread = spreadOf({plane});
        const Levels levels{spread.low, spread.high};
        const std::optional<std::uint32_t> tint = single ? std::nullopt : info.acquisition.channel(channel).colour;
        styles.push_back({levels.usable() ? levels : Levels(),
                          tint     ? ColourMap::Automatic
                          : single ? ColourMap::Grey
                                   : maps.at(channel),
                          false, tint ? 0xff000000 | *tint : 0});
    }
    return colourTile(tile, {}, styles).scaled(side, side, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

}  // namespace voxlens::gui
