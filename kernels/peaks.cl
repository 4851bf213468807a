// The two ends of the h-maxima transform, around a reconstruction. Launched over rows. Expects VOXEL, a float type,
// OUT and RESULT.

#include "layout.cl"

// Twin of PeakResult in flooding.cpp.
enum { PEAKS, LEVELLED, DOMES };

// Always lower, even where the height is less than the value's precision, or the value infinite.
INLINE VOXEL lowered(VOXEL value, VOXEL height) {
    const VOXEL lower = value - height;
    return lower == value && height > 0 ? nextafter(value, (VOXEL)-INFINITY) : lower;
}

// Nothing sinks below `ground`, so a peak has to rise from it by the whole height.
kernel void lowerPeaks(global VOXEL* restrict out, Layout to, global const VOXEL* restrict in, Layout from,
                       VOXEL height, VOXEL ground) {
    FOR_VOXELS(x, row, to) {
        const VOXEL lower = lowered(in[AT(from, x, row)], height);
        out[AT(to, x, row)] = lower < ground ? ground : lower;
    }
}

kernel void finishPeaks(global OUT* restrict out, Layout to, global const VOXEL* restrict image, Layout imageBox,
                        global const VOXEL* restrict levelled, Layout levelBox, VOXEL height) {
    FOR_VOXELS(x, row, to) {
        const VOXEL value = image[AT(imageBox, x, row)];
        const VOXEL level = levelled[AT(levelBox, x, row)];
        if (RESULT == PEAKS) {  // Nothing higher has flowed onto a peak.
            out[AT(to, x, row)] = level == lowered(value, height) && value != -INFINITY;
        } else if (RESULT == LEVELLED) {
            out[AT(to, x, row)] = isinf(value) ? value : level;
        } else {
            out[AT(to, x, row)] = value == level ? 0 : value - level;
        }
    }
}
