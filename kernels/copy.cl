// Copies the voxels of `to` from where they lie, `shift` further on, in `from`. Launched over rows.
// Expects VOXEL, the unsigned type of a voxel's size.

#include "layout.cl"

kernel void copyBox(global const VOXEL* restrict in, Layout from, global VOXEL* restrict out, Layout to, int4 shift) {
    FOR_ROWS(row, to) {
        global const VOXEL* source = in + ROW(from, row.y + shift.y, row.z + shift.z) + shift.x;
        global VOXEL* target = out + ROW(to, row.y, row.z);
        FOR_COLUMNS(x, to) {
            target[x] = source[x];
        }
    }
}
