// Takes each voxel from where an affine map puts it in the input. Launched over rows.
// Expects LINEAR (0 or 1) and the defines of rounding.cl; the input is of type OUT too.

#include "rounding.cl"

// Twin of the struct in affine.h: row i gives the input's coordinate i from (x, y, z, 1).
typedef struct {
    Real rows[3][4];
} Affine;

// A place more than half a voxel beyond `size` gives `outside`. Nearer than that, the edge voxels stand in.
kernel void resample(global OUT* restrict out, Layout to, global const OUT* restrict in, Layout from, Affine map,
                     int4 size, OUT outside) {
    FOR_VOXELS(x, row, to) {
        const int sizes[3] = {size.x, size.y, size.z};
        int low[3];
        WORK share[3];
        bool inside = true;
        UNROLLED for (int axis = 0; axis < 3; ++axis) {
            const Real* m = map.rows[axis];
            const Real place = m[0] * x + (m[1] * row.y + (m[2] * row.z + m[3]));
            inside &= place >= -0.5f && place <= sizes[axis] - 0.5f;
            const Real clamped = place < 0 ? 0 : place > sizes[axis] - 1 ? sizes[axis] - 1 : place;
            low[axis] = LINEAR ? clamped : clamped + 0.5f;
            share[axis] = clamped - low[axis];
        }
        OUT value = outside;
        if (inside && !LINEAR) {
            value = in[ROW(from, low[1], low[2]) + low[0]];
        } else if (inside) {
            WORK sum = 0;
            UNROLLED for (int corner = 0; corner < 8; ++corner) {
                const int dx = corner & 1, dy = corner >> 1 & 1, dz = corner >> 2;
                const WORK weight =
                    (dx ? share[0] : 1 - share[0]) * (dy ? share[1] : 1 - share[1]) * (dz ? share[2] : 1 - share[2]);
                if (weight != 0) {
                    sum += weight * in[ROW(from, low[1] + dy, low[2] + dz) + low[0] + dx];
                }
            }
            value = rounded(sum);
        }
        out[AT(to, x, row)] = value;
    }
}
