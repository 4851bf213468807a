#include "gui/views/probe_text.h"

#include "gui/display/wording.h"
#include "gui/document/files.h"
#include "gui/document/layer_images.h"

namespace voxlens::gui {
namespace {

QString valuesText(const Tile& tile, const Index3& voxel, const LabelNames& names) {
    QStringList values;
    for (std::size_t index = 0; index < tile.planes.size(); ++index) {
        const double value = tile.valueAt(index, voxel);
        const auto name =
            tile.outlines.empty() || !(std::abs(value) < 0x1p62) ? names.end() : names.find(std::llround(value));
        values << numberText(value, 6) + (name == names.end() ? "" : ' ' + qt(name->second).simplified());
    }
    return values.join(" | ");
}

/// With the sides of the body where the file gives them, as the signs differ between programs.
QString placeText(const ImageInfo& info, const Index3& voxel) {
    const Geometry& geometry = info.geometry;
    if (geometry.unit == Unit::None && !geometry.oriented) {
        return {};
    }
    const Vector3 place = geometry.positionOf(pointOf(voxel));
    QStringList parts;
    for (int axis = 0; axis < (geometry.oriented || info.size[2] > 1 ? 3 : 2); ++axis) {
        const double at = std::abs(place[axis]) < 1e-9 * geometry.spacing[axis] ? 0 : place[axis];
        parts << (geometry.oriented ? QChar((at > 0 ? "LPS" : "RAI")[axis]) + numberText(std::abs(at), 4)
                                    : numberText(at, 4));
    }
    return "   " + parts.join(geometry.oriented ? " " : ", ") + ' ' + unitText(geometry.unit);
}

}  // namespace

QString probeText(const Document& document, const Slice& slice, const Index3& under) {
    const ViewState& view = document.view();
    const Index3 held = slice.result->nearestHeld(under);
    const Index3 voxel = view.tilt.voxelAt(held, slice.info.geometry);
    if (!slice.info.region().contains(voxel)) {
        return {};
    }
    QString text = '(' + voxelText(voxel, slice.info) + ')' + placeText(slice.info, voxel) + "   " +
                   valuesText(*slice.result, held, labelNamesOf(*layerOf(document, Layer::resultId), slice.info));
    if (slice.before != slice.result) {
        text += "   before " +
                valuesText(*slice.before, held, labelNamesOf(*layerOf(document, Layer::beforeId), slice.beforeInfo));
    }
    for (const Layer& layer : document.layers()) {
        const TilePtr tile = layer.isBuiltIn() ? nullptr : slice.tileOf(layer.id);
        if (const NodePtr& image = document.imageOf(layer).node; tile && image) {
            text += "   " + stemOf(titleOf(document, layer)) + ": " +
                    valuesText(*tile, held, labelNamesOf(layer, image->info));
        }
    }
    if (view.slab > 1 && isVolume(slice.info)) {
        text += "   maximum of the slab";
    }
    return text + (slice.result->averaged                 ? "   in the reduced level"
                   : view.tilt.isOblique() && view.smooth ? "   interpolated"
                                                          : "");
}

}  // namespace voxlens::gui
