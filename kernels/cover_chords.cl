// The last pass of a binary ball: a voxel is covered if the chord of some voxel along z reaches it.
// Launched over the rows of one plane; a work-item walks its columns up and down. Expects VOXEL.

#include "layout.cl"

kernel void coverChords(global uchar* restrict chords, Layout plane, Layout all, global VOXEL* restrict out, Layout to,
                        VOXEL covered, VOXEL bare) {
    FOR_ROWS(row, plane) {
        for (int z = all.lo[2] + 1; z < to.hi[2]; ++z) {
            global uchar* line = chords + ROW(all, row.y, z);
            FOR_COLUMNS(x, plane) {
                line[x] = max((int)line[x], line[x - all.planePitch] - 1);
            }
        }
        for (int z = all.hi[2] - 1; z >= to.lo[2]; --z) {
            global uchar* line = chords + ROW(all, row.y, z);
            if (z + 1 < all.hi[2]) {
                FOR_COLUMNS(x, plane) {
                    line[x] = max((int)line[x], line[x + all.planePitch] - 1);
                }
            }
            if (z < to.hi[2]) {
                FOR_COLUMNS(x, plane) {
                    out[ROW(to, row.y, z) + x] = line[x] != 0 ? covered : bare;
                }
            }
        }
    }
}
