// One round of morphological reconstruction in one direction: values spread from each voxel to the next, but no higher
// than the limit. Rounds repeat until none sets `changed`. With FULL, items read what others write; values only ever
// move towards the one fixed point, so the order does not matter. Expects VOXEL, FULL and RISES (each 0 or 1).

#include "layout.cl"

// The loops count upwards on purpose: with one loop stepping either way, NVIDIA's driver 580 gave wrong voxels.

#define BEYOND(a, b) (RISES ? (a) > (b) : (a) < (b))
#define FURTHER(a, b) (BEYOND(b, a) || (a) != (a) ? (b) : (a))

// Launched over rows.
kernel void clipToLimit(global VOXEL* restrict out, Layout to, global const VOXEL* restrict in, Layout from,
                        global const VOXEL* restrict limits, Layout limitBox) {
    FOR_VOXELS(x, row, to) {
        const VOXEL value = in[AT(from, x, row)];
        const VOXEL limit = limits[AT(limitBox, x, row)];
        out[AT(to, x, row)] = BEYOND(value, limit) || limit != limit ? limit : value;
    }
}

// Both ways along x. Launched over the rows of a box one voxel wide; a work-item owns whole rows.
kernel void spreadAlongX(global VOXEL* values, Layout starts, Layout image, global const VOXEL* restrict limits,
                         Layout limitBox, global int* changed) {
    bool moved = false;
    FOR_VOXELS(unused, row, starts) {
        global VOXEL* line = values + AT(image, 0, row);
        global const VOXEL* limit = limits + AT(limitBox, 0, row);
        for (int back = 0; back < 2; ++back) {
            VOXEL carried = line[back ? image.hi[0] - 1 : 0];
            for (int step = 1; step < image.hi[0]; ++step) {
                const int x = back ? image.hi[0] - 1 - step : step;
                const VOXEL offered = BEYOND(carried, limit[x]) ? limit[x] : carried;
                carried = line[x];
                if (BEYOND(offered, carried)) {
                    line[x] = carried = offered;
                    moved = true;
                }
            }
        }
    }
    if (moved) {
        atomic_or(changed, 1);
    }
}

// Both ways along y. Launched over the rows of a box one voxel high; a work-item owns whole columns.
kernel void spreadAlongY(global VOXEL* values, Layout starts, Layout image, global const VOXEL* restrict limits,
                         Layout limitBox, int acrossPlanes, global int* changed) {
    int moved = 0;
    FOR_ROWS(row, starts) {
        const long below = FULL && acrossPlanes && row.z > 0 ? -image.planePitch : 0;
        const long above = FULL && acrossPlanes && row.z + 1 < image.hi[2] ? image.planePitch : 0;
        for (int back = 0; back < 2; ++back) {
            for (int step = 1; step < image.hi[1]; ++step) {
                const int y = back ? image.hi[1] - 1 - step : step;
                global VOXEL* line = values + ROW(image, y, row.z);
                global const VOXEL* last = values + ROW(image, back ? y + 1 : y - 1, row.z);
                global const VOXEL* limit = limits + ROW(limitBox, y, row.z);
                FOR_COLUMNS(x, starts) {
                    const VOXEL own = line[x];
                    if (!BEYOND(limit[x], own)) {
                        continue;
                    }
                    VOXEL offered = last[x];
                    for (int near = max(x - 1, 0); FULL && near <= min(x + 1, image.hi[0] - 1); ++near) {
                        offered = FURTHER(offered, last[near]);
                        offered = FURTHER(offered, last[near + below]);
                        offered = FURTHER(offered, last[near + above]);
                    }
                    if (BEYOND(offered, own)) {
                        line[x] = BEYOND(offered, limit[x]) ? limit[x] : offered;
                        moved = 1;
                    }
                }
            }
        }
    }
    if (moved) {
        atomic_or(changed, 1);
    }
}
