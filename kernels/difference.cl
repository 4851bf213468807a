// The difference of two volumes of one type, saturated to that type. Launched over rows.
// Expects VOXEL and FLOATING (0 or 1).

#include "layout.cl"

kernel void difference(global VOXEL* restrict out, Layout to, global const VOXEL* restrict first, Layout firstBox,
                       global const VOXEL* restrict second, Layout secondBox) {
    FOR_VOXELS(x, row, to) {
        const VOXEL a = first[AT(firstBox, x, row)];
        const VOXEL b = second[AT(secondBox, x, row)];
#if FLOATING
        out[AT(to, x, row)] = a - b;
#else
        out[AT(to, x, row)] = sub_sat(a, b);
#endif
    }
}
