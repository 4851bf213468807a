// Copies between volumes. Launched over the rows of `to`. Expects VOXEL, the unsigned type of a voxel's size.

#include "layout.cl"

// Takes each voxel from `shift` further on in `from`.
kernel void copyBox(global VOXEL* restrict out, Layout to, global const VOXEL* restrict in, Layout from, int4 shift) {
    FOR_ROWS(row, to) {
        global const VOXEL* source = in + ROW(from, row.y + shift.y, row.z + shift.z) + shift.x;
        global VOXEL* target = out + ROW(to, row.y, row.z);
        FOR_COLUMNS(x, to) {
            target[x] = source[x];
        }
    }
}

// Takes each voxel through the border of `from`.
kernel void padBox(global VOXEL* restrict out, Layout to, global const VOXEL* restrict in, Layout from, int border,
                   VOXEL outside) {
    Layout inner = to;
    inner.lo[0] = max(to.lo[0], from.lo[0]);
    inner.hi[0] = min(to.hi[0], from.hi[0]);
    FOR_ROWS(row, to) {
        const int y = throughBorder(row.y, from.lo[1], from.hi[1], border);
        const int z = throughBorder(row.z, from.lo[2], from.hi[2], border);
        global VOXEL* target = out + ROW(to, row.y, row.z);
        if (y == OUTSIDE || z == OUTSIDE) {
            FOR_COLUMNS(x, to) {
                target[x] = outside;
            }
            continue;
        }
        global const VOXEL* source = in + ROW(from, y, z);
        FOR_COLUMNS(x, inner) {
            target[x] = source[x];
        }
        for (int i = FIRST_COLUMN; i < EXTENT(to, 0) - EXTENT(inner, 0); i += COLUMN_STEP) {
            const int x = to.lo[0] + i < inner.lo[0] ? to.lo[0] + i : to.lo[0] + i + EXTENT(inner, 0);
            const int twin = throughBorder(x, from.lo[0], from.hi[0], border);
            target[x] = twin == OUTSIDE ? outside : source[twin];
        }
    }
}

// Exchanges x and y. Each row of `to` stands for `rows`: on a CPU a whole plane's, whose columns share their cache
// lines.
kernel void transposeBox(global VOXEL* restrict out, Layout to, int rows, global const VOXEL* restrict in,
                         Layout from) {
    FOR_VOXELS(x, row, to) {
        global const VOXEL* source = in + ROW(from, x, row.z) + row.y;
        global VOXEL* target = out + AT(to, x, row);
        for (int y = 0; y < rows; ++y) {
            target[y * to.rowPitch] = source[y];
        }
    }
}
