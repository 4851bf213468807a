// The least and the greatest finite voxel. Launched over rows; each work-group leaves its pair for the host to merge.
// A work-item owns every COLUMN_STEP-th vector of its rows. Expects VOXEL, WIDE (it, or int if that is larger), SIGNED
// (the signed integer of its size), LANES, LOWEST, HIGHEST, GROUP, FLOATING and MASKED (each 0 or 1). Cost per voxel:
// one load and two comparisons.

#include "lanes.cl"

DECLARE_LANES(Lanes, VOXEL);
DECLARE_LANES(Truths, SIGNED);
DECLARE_LANES(MaskLanes, uchar);

#if CPU_SCHEDULE
#define LOAD_VECTOR(name, pointer) LOAD(name, global, pointer)
#define FIRST_X(box) (box).lo[0]
#else
#define LOAD_VECTOR(name, pointer) (*(global const name*)(pointer))
#define FIRST_X(box) ((box).lo[0] & -LANES)
#endif

INLINE void includeLanes(WIDE* low, WIDE* high, Lanes least, Lanes greatest) {
    VOXEL spilled[2][LANES];
    STORE(Lanes, private, spilled[0], least);
    STORE(Lanes, private, spilled[1], greatest);
    EACH(lane, LANES) {
        *low = min(*low, (WIDE)spilled[0][lane]);
        *high = max(*high, (WIDE)spilled[1][lane]);
    }
}

kernel void findRange(global const VOXEL* restrict in, Layout box, global const uchar* restrict mask, Layout maskBox,
                      global VOXEL* restrict ranges) {
    local WIDE found[2][GROUP];
    SIGNED numbers[LANES];
    EACH(lane, LANES) {
        numbers[lane] = lane;
    }
    const Truths lanes = LOAD(Truths, private, numbers);
    Lanes least = (VOXEL)HIGHEST;
    Lanes greatest = (VOXEL)LOWEST;
    WIDE low = HIGHEST;
    WIDE high = LOWEST;
    FOR_ROWS(row, box) {
        for (int x = FIRST_X(box) + FIRST_COLUMN * LANES; x < box.hi[0]; x += COLUMN_STEP * LANES) {
            const Lanes voxels = LOAD_VECTOR(Lanes, in + AT(box, x, row));
            Truths counts = (SIGNED)-1;
            if (FLOATING || MASKED || x < box.lo[0] || x + LANES > box.hi[0]) {
                counts = lanes >= (SIGNED)max(box.lo[0] - x, 0) && lanes < (SIGNED)min(box.hi[0] - x, LANES);
#if FLOATING
                counts &= voxels >= (VOXEL)LOWEST && voxels <= (VOXEL)HIGHEST;
#endif
#if MASKED
                uchar chosen[LANES];
                STORE(MaskLanes, private, chosen, LOAD_VECTOR(MaskLanes, mask + AT(maskBox, x, row)));
                EACH(lane, LANES) {
                    numbers[lane] = -(SIGNED)chosen[lane];
                }
                counts &= LOAD(Truths, private, numbers);
#endif
            } else if (!CPU_SCHEDULE) {  // A GPU has no registers of small lanes to keep a running minimum in.
                includeLanes(&low, &high, voxels, voxels);
                continue;
            }
            least = counts && voxels < least ? voxels : least;
            greatest = counts && voxels > greatest ? voxels : greatest;
        }
    }

    includeLanes(&low, &high, least, greatest);
    const int item = get_local_id(0) + get_local_size(0) * get_local_id(1);
    for (int remaining = GROUP / 2; remaining > 0; remaining /= 2) {
        if (item >= remaining && item < 2 * remaining) {
            found[0][item] = low;
            found[1][item] = high;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < remaining) {
            low = min(low, found[0][item + remaining]);
            high = max(high, found[1][item + remaining]);
        }
    }
    if (item == 0) {
        ranges[2 * get_group_id(1)] = low;
        ranges[2 * get_group_id(1) + 1] = high;
    }
}
