// Fills the holes of one object at a time, within its bounding box. Launched over rows.

#include "layout.cl"

// `bounds` has six numbers for each label: the greatest of -x, -y and -z, then of x, y and z.
// Also readies the volumes of claimHoles, which have one layout.
kernel void boundObjects(global const uint* restrict labels, Layout slab, Layout image, volatile global int* bounds,
                         global uint* restrict owners, Layout claimBox, global uint* restrict claims) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(slab, x, row);
        const uint label = labels[at];
        owners[AT(claimBox, x, row)] = label;
        claims[AT(claimBox, x, row)] = label == 0 ? UINT_MAX : 0;
        if (label != 0 && (x == 0 || x + 1 == image.hi[0] || labels[at - 1] != label || labels[at + 1] != label)) {
            const int place[6] = {-x, -row.y, -row.z, x, row.y, row.z};
            for (int side = 0; side < 6; ++side) {
                atomic_max(bounds + 6 * (ulong)label + side, place[side]);
            }
        }
    }
}

// `gaps` numbers what the object leaves of its box, from the box's corner, and `sizes` has the size of each gap that is
// a hole, else UINT_MAX. Of holes within holes the smallest wins, which is that of the nearest object.
kernel void claimHoles(global uint* restrict owners, Layout slab, global uint* restrict claims, int4 corner,
                       global const uint* restrict gaps, Layout gapBox, global const uint* restrict sizes, uint label) {
    FOR_VOXELS(x, row, slab) {
        const uint size = sizes[gaps[ROW(gapBox, row.y - corner.y, row.z - corner.z) + x - corner.x]];
        if (size < claims[AT(slab, x, row)]) {
            claims[AT(slab, x, row)] = size;
            owners[AT(slab, x, row)] = label;
        }
    }
}
