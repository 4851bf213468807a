// 1 where a voxel is from `low` to `high`, else 0; with `inverts`, the other way round. Launched over rows. Expects
// VOXEL.

#include "layout.cl"

// A device may take denormal floats for 0, and the bound of "above 0" is one. So floats are compared by their bits.
INLINE int orderOf(float value) {
    return as_int(value) < 0 ? -(as_int(value) & INT_MAX) : as_int(value);
}

INLINE bool isAtLeast(VOXEL a, VOXEL b) {
    return sizeof(VOXEL) == 4 && (VOXEL)0.5f != 0 ? (orderOf(a) >= orderOf(b)) & (a == a) & (b == b) : a >= b;
}

kernel void threshold(global uchar* restrict out, Layout to, global const VOXEL* restrict in, Layout from, VOXEL low,
                      VOXEL high, int inverts) {
    FOR_VOXELS(x, row, to) {
        const VOXEL voxel = in[AT(from, x, row)];
        out[AT(to, x, row)] = (isAtLeast(voxel, low) & isAtLeast(high, voxel)) ^ inverts;
    }
}

typedef struct {
    VOXEL values[4];
} Starts;

// One more than the number of the first `count` starts that a voxel reaches. NaN gets 0.
kernel void phases(global uchar* restrict out, Layout to, global const VOXEL* restrict in, Layout from, Starts starts,
                   int count) {
    FOR_VOXELS(x, row, to) {
        const VOXEL voxel = in[AT(from, x, row)];
        uchar phase = voxel == voxel;
        EACH(i, 4) {
            phase += (i < count) & isAtLeast(voxel, starts.values[i]);
        }
        out[AT(to, x, row)] = phase;
    }
}
