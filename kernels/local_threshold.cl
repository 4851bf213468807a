// Compares each voxel with a level from the mean and the deviation around it. Launched over rows. Expects VOXEL.

#include "layout.cl"

#pragma OPENCL FP_CONTRACT OFF

// Each voxel to the `power` of 0, 1 or 2. One that is not finite gives 0, and so is left out of every sum.
kernel void raiseVoxels(global Real* restrict out, Layout to, global const VOXEL* restrict in, Layout from, int power) {
    FOR_VOXELS(x, row, to) {
        const Real value = in[AT(from, x, row)];
        out[AT(to, x, row)] = isfinite(value) ? (power > 0 ? value : 1) * (power > 1 ? value : 1) : 0;
    }
}

// The level is mean * (ofMean + ofBoth * deviation) + ofDeviation * deviation + offset.
typedef struct {
    Real cells;  // 0 where `counts` has them.
    Real ofMean;
    Real ofBoth;
    Real ofDeviation;
    Real offset;
} Level;

kernel void aboveLocalLevel(global uchar* restrict out, Layout to, global const VOXEL* restrict in, Layout from,
                            global const Real* restrict counts, global const Real* restrict sums,
                            global const Real* restrict squares, Layout box, Level level) {
    FOR_VOXELS(x, row, to) {
        const Real cells = level.cells > 0 ? level.cells : counts[AT(box, x, row)];
        const Real mean = sums[AT(box, x, row)] / cells;  // Exact where the image is flat.
        const Real variance = squares[AT(box, x, row)] / cells - mean * mean;
        // What is less than that is rounding.
        const Real deviation = variance > mean * mean * 1e-14f ? sqrt(variance) : 0;
        out[AT(to, x, row)] = in[AT(from, x, row)] > mean * (level.ofMean + level.ofBoth * deviation) +
                                                         level.ofDeviation * deviation + level.offset;
    }
}
