// The commonest value of each block of `factors` voxels, and among equals the least. NaN is skipped.
// Launched over rows; a work-item owns a block. Expects VOXEL. Cost: one pass over the block for each of its values.

#include "layout.cl"

kernel void pool(global VOXEL* restrict out, Layout to, global const VOXEL* restrict in, Layout from, int4 factors) {
    FOR_VOXELS(x, row, to) {
        global const VOXEL* block = in + ROW(from, row.y * factors.y, row.z * factors.z) + x * factors.x;
        VOXEL best = block[0];
        VOXEL last = 0;
        int most = 0;
        // Each pass counts the least value above the last, until the voxels that are left cannot win.
        for (int left = factors.x * factors.y * factors.z; left > most;) {
            VOXEL next = 0;
            int count = 0;
            for (int line = 0; line < factors.y * factors.z; ++line) {
                global const VOXEL* voxels =
                    block + line % factors.y * from.rowPitch + line / factors.y * from.planePitch;
                for (int dx = 0; dx < factors.x; ++dx) {
                    const VOXEL value = voxels[dx];
                    if ((most == 0 ? value == value : value > last) && (count == 0 || value <= next)) {
                        count = value == next ? count + 1 : 1;
                        next = value;
                    }
                }
            }
            best = count > most ? next : best;
            most = max(most, count);
            left = count == 0 ? 0 : left - count;
            last = next;
        }
        out[AT(to, x, row)] = best;
    }
}
