// The median of any box of a padded input. NaN is skipped; of an even number the upper one is taken.
// A work-group owns a tile of results, and sorts all the voxels that their boxes cover, once. Each column, row and
// plane of the tile then gets a bit for each sorted voxel that is within its reach. A result's box is where its three
// rows of bits agree, so its median is found by counting bits, a word at a time.
// Expects the defines of algebra.cl with MINIMUM, and those of the schedule.

#include "algebra.cl"

typedef struct {
    int first[3];
    int size[3];
    int box[3];
    int covered[3];  // Each is at most 255.
    int count;       // Of the covered voxels.
} Tile;

INLINE Tile tileNumbered(int number, Layout to, int4 usual, int4 reach) {
    const int sizes[3] = {usual.x, usual.y, usual.z};
    const int reaches[3] = {reach.x, reach.y, reach.z};
    Tile tile;
    UNROLLED for (int axis = 0; axis < 3; ++axis) {
        const int across = (EXTENT(to, axis) + sizes[axis] - 1) / sizes[axis];
        tile.first[axis] = to.lo[axis] + number % across * sizes[axis];
        tile.size[axis] = min(sizes[axis], to.hi[axis] - tile.first[axis]);
        tile.box[axis] = 2 * reaches[axis] + 1;
        tile.covered[axis] = tile.size[axis] + 2 * reaches[axis];
        number /= across;
    }
    tile.count = tile.covered[0] * tile.covered[1] * tile.covered[2];
    return tile;
}

// Where the set bit of `word` is that has `rank` set bits below it.
INLINE int bitRanked(ulong word, int rank) {
    int bit = 0;
    UNROLLED for (int width = CPU_SCHEDULE ? 32 : 16; width > 0; width /= 2) {
        const int lower = popcount((uint)(word >> bit) & (0xffffffffu >> (32 - width)));
        const int beyond = (lower - rank - 1) >> 31;
        bit += width & beyond;
        rank -= lower & beyond;
    }
    return bit;
}

#define RANKS_ARGUMENTS                                                                                        \
    global OUT *restrict out, Layout to, global const IN *restrict in, Layout from, Coding coding, int4 usual, \
        int4 reach, int firstTile, int endTile, global uchar *restrict scratch, long scratchBytes,             \
        volatile global int *taken
#define CORNER(tile) (ROW(from, tile.first[1] - reach.y, tile.first[2] - reach.z) + tile.first[0] - reach.x)

#if CPU_SCHEDULE
#include "median_ranks_cpu.cl"
#else
#include "median_ranks_gpu.cl"
#endif
