// 1 where a voxel is from `low` to `high`, else 0; with `inverts`, the other way round. Launched over rows. Expects
// VOXEL.

#include "layout.cl"

kernel void threshold(global uchar* restrict out, Layout to, global const VOXEL* restrict in, Layout from, VOXEL low,
                      VOXEL high, int inverts) {
    FOR_VOXELS(x, row, to) {
        const VOXEL voxel = in[AT(from, x, row)];
        out[AT(to, x, row)] = (voxel >= low & voxel <= high) ^ inverts;
    }
}
