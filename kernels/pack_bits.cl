// Sets the bits of the voxels that equal `match`, or with `inverts` of the others. Launched over the rows of words.
// Expects VOXEL and CHECKS (0 or 1): whether to report a voxel that is neither `match` nor `other`.

#include "bits.cl"

kernel void packBits(global uint* restrict words, Layout to, global const VOXEL* restrict in, Layout from, VOXEL match,
                     VOXEL other, int inverts, global int* thirdValue) {
    FOR_VOXELS(w, row, to) {
        global const VOXEL* voxels = in + AT(from, from.lo[0] + 32 * w, row);
        const int count = min(32, EXTENT(from, 0) - 32 * w);
        uint matches = 0;
        uint others = 0;
        for (int bit = 0; bit < 32; ++bit) {  // Buffers have room to spare after their last row.
            matches |= (uint)(voxels[bit] == match) << bit;
            others |= (uint)(CHECKS && voxels[bit] == other) << bit;
        }
        words[AT(to, w, row)] = (inverts ? ~matches : matches) & upTo(count - 1);
        if (CHECKS && (~(matches | others) & upTo(count - 1)) != 0 && atomic_or(thirdValue, 1)) {
            return;
        }
    }
}
