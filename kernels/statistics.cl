// Counts, extremes with their first positions, two moments and a histogram, in one pass. Launched over rows; each
// work-group adds to the histogram and leaves one GroupMoments for the host to merge.
// Expects VOXEL, LOWEST, HIGHEST, GROUP, FLOATING and MASKED (each 0 or 1). Cost per voxel: one load and one increment.

#include "layout.cl"

// Twins of the structs in reduction.cpp. Positions are counted along the rows of the box.
typedef struct {
    Real sum;
    Real squares;
    uint count;
    uint nanCount;
    uint leastAt;
    uint greatestAt;
    VOXEL least;
    VOXEL greatest;
} __attribute__((aligned(64))) GroupMoments;

typedef struct {
    Real centre;  // Moments are of (voxel - centre) * shrink, which neither cancels nor overflows.
    Real shrink;
    Real firstEdge;  // In those shrunken units.
    Real binsPerUnit;
} Scaling;

#define NOWHERE UINT_MAX

INLINE GroupMoments merged(GroupMoments a, GroupMoments b) {
    a.sum += b.sum;
    a.squares += b.squares;
    a.count += b.count;
    a.nanCount += b.nanCount;
    if (b.least < a.least || (b.least == a.least && b.leastAt < a.leastAt)) {
        a.least = b.least;
        a.leastAt = b.leastAt;
    }
    if (b.greatest > a.greatest || (b.greatest == a.greatest && b.greatestAt < a.greatestAt)) {
        a.greatest = b.greatest;
        a.greatestAt = b.greatestAt;
    }
    return a;
}

// In float32 a long sum would drift, so what each addition loses goes into the next, as Kahan did.
INLINE void accumulate(Real* sum, Real* lost, Real value) {
    const Real total = *sum + (HAS_FP64 ? value : value + *lost);
    if (!HAS_FP64) {
        *lost = isfinite(total) ? value + *lost - (total - *sum) : 0;
    }
    *sum = total;
}

// With `checksEdges`, a voxel's bin is the one whose `edges` enclose it exactly. With `binsAreLocal`, `tally` holds
// them.
kernel void gatherStatistics(global const VOXEL* restrict in, Layout box, global const uchar* restrict mask,
                             Layout maskBox, Scaling scaling, int bins, int checksEdges,
                             global const Real* restrict edges, int binsAreLocal, local uint* tally,
                             global uint* histogram, global GroupMoments* restrict moments) {
    local GroupMoments found[GROUP];
    const int item = get_local_id(0) + get_local_size(0) * get_local_id(1);
    for (int bin = item; binsAreLocal && bin < bins; bin += GROUP) {
        tally[bin] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#if FLOATING
    GroupMoments own = {0, 0, 0, 0, NOWHERE, NOWHERE, INFINITY, -INFINITY};
#else
    GroupMoments own = {0, 0, 0, 0, NOWHERE, NOWHERE, HIGHEST, LOWEST};
#endif
    Real lost[2] = {0, 0};
    // Work-items would queue up for the bin of a background, so the likeliest two are counted apart.
    uint inFirstBin = 0;
    uint inLastBin = 0;
    int lastBin = 0;
    FOR_ROWS(row, box) {
        const uint rowStart = ((row.z - box.lo[2]) * EXTENT(box, 1) + row.y - box.lo[1]) * EXTENT(box, 0) - box.lo[0];
        FOR_COLUMNS(x, box) {
            if (MASKED && !mask[AT(maskBox, x, row)]) {
                continue;
            }
            const VOXEL voxel = in[AT(box, x, row)];
            if (FLOATING && voxel != voxel) {
                ++own.nanCount;
                continue;
            }
            if (voxel < own.least || voxel > own.greatest || own.count == 0) {
                own = merged(own, (GroupMoments){0, 0, 0, 0, rowStart + x, rowStart + x, voxel, voxel});
            }
            ++own.count;
            const Real value = ((Real)voxel - scaling.centre) * scaling.shrink;
            accumulate(&own.sum, &lost[0], value);
            accumulate(&own.squares, &lost[1], value * value);
            if (FLOATING && (voxel < (VOXEL)LOWEST || voxel > (VOXEL)HIGHEST)) {
                continue;
            }
            int bin = clamp((int)((value - scaling.firstEdge) * scaling.binsPerUnit), 0, bins - 1);
            if (checksEdges) {
                bin += (bin + 1 < bins && voxel >= edges[bin + 1]) - (bin > 0 && voxel < edges[bin]);
            }
            if (!binsAreLocal && bin == 0) {
                ++inFirstBin;
            } else if (!binsAreLocal) {
                if (bin != lastBin && inLastBin > 0) {
                    atomic_add(histogram + lastBin, inLastBin);
                    inLastBin = 0;
                }
                lastBin = bin;
                ++inLastBin;
            } else if (CPU_SCHEDULE) {
                ++tally[bin];
            } else {
                atomic_inc(tally + bin);
            }
        }
    }

    if (inFirstBin > 0) {
        atomic_add(histogram, inFirstBin);
    }
    if (inLastBin > 0) {
        atomic_add(histogram + lastBin, inLastBin);
    }
    found[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = item; binsAreLocal && bin < bins; bin += GROUP) {
        if (tally[bin] != 0) {
            atomic_add(histogram + bin, tally[bin]);
        }
    }
    for (int remaining = GROUP / 2; remaining > 0; remaining /= 2) {
        if (item < remaining) {
            found[item] = merged(found[item], found[item + remaining]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0) {
        moments[get_group_id(1)] = found[0];
    }
}
