// Chooses the arithmetic of a sweep. Either file gives Lanes, Coding, NEUTRAL, decode, fold and encode.
// Expects MINIMUM (0 or 1).

#if MINIMUM
#include "minimum_algebra.cl"
#else
#include "sum_algebra.cl"
#endif

// Stores the first `count` lanes.
INLINE void storeSome(global OUT* to, OutLanes voxels, int count) {
    if (LANES == 1 || count >= LANES) {
        STORE(OutLanes, global, to, voxels);
        return;
    }
    OUT spilled[LANES];
    STORE(OutLanes, private, spilled, voxels);
    for (int lane = 0; lane < count; ++lane) {
        to[lane] = spilled[lane];
    }
}
