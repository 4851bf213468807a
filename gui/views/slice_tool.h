#pragma once

#include <cmath>

#include "gui/results/results.h"

namespace voxlens::gui {

/// Where the mouse is in a slice view.
struct SlicePointer {
    const SliceMapping& mapping;
    const Slice& slice;
    QPointF position;

    Index3 voxel() const { return mapping.voxelAt(position); }
    int normal() const { return mapping.axes().normal; }
    bool isNear(const QPointF& other) const { return QLineF(position, other).length() < 9; }

    /// Of the result, as the view shows it; 0 if that has no objects, and NaN until the view has that voxel.
    double labelAt(const Index3& at) const {
        const TilePtr& tile = slice.result;
        return !tile || !tile->region.contains(at) ? NAN : tile->outlines.empty() ? 0 : tile->valueAt(0, at);
    }
};

/// What the left button does from a press to its release. Each may throw Error.
class SliceDrag {
public:
    virtual ~SliceDrag() = default;
    virtual void move(const SlicePointer& pointer) = 0;
    virtual void release(const SlicePointer& /*pointer*/, bool /*moved*/) {}
};

// Each starts the drag of the view's tool, which is one of its family. Null if the press has done all.
std::unique_ptr<SliceDrag> pressRulerTool(Document& document, const SlicePointer& pointer);
std::unique_ptr<SliceDrag> pressRegionTool(Document& document, const SlicePointer& pointer);
std::unique_ptr<SliceDrag> pressEditTool(Document& document, const SlicePointer& pointer);

/// Adds a corner to the view's sketch, or with a drag a free line. `finish` gets the corners of a closed polygon.
using PolygonUse = void (*)(Document& document, const SlicePointer& pointer, const std::vector<Index3>& corners);
std::unique_ptr<SliceDrag> pressPolygonTool(Document& document, const SlicePointer& pointer, PolygonUse finish);

/// Closes the sketch, as a double click or Enter asks.
void closePolygon(Document& document, const SlicePointer& pointer, PolygonUse finish);

void takePolygonAsRegion(Document& document, const SlicePointer& pointer, const std::vector<Index3>& corners);
void paintPolygon(Document& document, const SlicePointer& pointer, const std::vector<Index3>& corners);

/// Adds a point to the view's sketch, which starts afresh in another slice.
void addToSketch(Document& document, const SlicePointer& pointer);

/// Gives the sketch's points, and clears it.
std::vector<Index3> takeSketch(Document& document);

}  // namespace voxlens::gui
