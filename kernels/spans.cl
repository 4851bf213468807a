// A mask with one run of ones in each row. Launched over rows. `spans` has the first and the end of each row of
// `whole`. Cost per voxel: one store.

#include "layout.cl"

kernel void fillSpans(global uchar* restrict out, Layout to, Layout whole, global const int2* restrict spans) {
    FOR_ROWS(row, to) {
        const int2 span = spans[(row.z - whole.lo[2]) * (long)EXTENT(whole, 1) + row.y - whole.lo[1]];
        FOR_COLUMNS(x, to) {
            out[AT(to, x, row)] = x >= span.x && x < span.y;
        }
    }
}
