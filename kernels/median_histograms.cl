// The median of a flat box of bytes of a padded input, for a CPU, from a histogram of each column that slides down and
// their sum that slides along (Perreault and Hébert 2007). The histograms are cumulative, so nothing branches.
// A work-item owns one of `tiles`. Expects the defines of algebra.cl with MINIMUM. Cost per voxel: constant.

#include "algebra.cl"

#define PARTS 8

// Count v is of the keys up to v.
typedef char ColumnCounts __attribute__((ext_vector_type(256 / PARTS)));
typedef ColumnCounts ColumnCountsUnaligned __attribute__((aligned(1)));
typedef short BoxCounts __attribute__((ext_vector_type(256 / PARTS)));

#define WIDENED(counts) __builtin_convertvector(counts, BoxCounts)

kernel void medianByHistograms(global OUT* restrict out, global const Layout* restrict tiles, int firstTile,
                               global const IN* restrict in, Layout from, Coding coding, int4 reach,
                               local ColumnCounts* restrict columns) {
    const Layout to = tiles[firstTile + get_global_id(0)];
    const int covered = EXTENT(to, 0) + 2 * reach.x;
    char stairs[512];
    for (int i = 0; i < 512; ++i) {
        stairs[i] = i >= 256;
    }
#define ONE_AT(voxel, i) LOAD(ColumnCounts, private, stairs + 256 - decode(voxel, coding) + i * (256 / PARTS))
    for (int i = 0; i < covered * PARTS; ++i) {
        columns[i] = (char)0;
    }
    for (int y = to.lo[1] - 2 * reach.y; y < to.hi[1]; ++y) {
        global const IN* entering = in + ROW(from, y + reach.y, to.lo[2]) + to.lo[0] - reach.x;
        global const IN* leaving = entering - (2 * reach.y + 1) * from.rowPitch;
        for (int x = 0; x < covered && y <= to.lo[1]; ++x) {
            EACH(i, PARTS) columns[x * PARTS + i] += ONE_AT(entering[x], i);
        }
        for (int x = 0; x < covered && y > to.lo[1]; ++x) {
            EACH(i, PARTS) columns[x * PARTS + i] += ONE_AT(entering[x], i) - ONE_AT(leaving[x], i);
        }
        if (y < to.lo[1]) {
            continue;
        }
        // Less the median's rank and one, so that the counts of the keys below the median are the negative ones.
        BoxCounts box[PARTS];
        EACH(i, PARTS) box[i] = (short)(-(2 * reach.x + 1) * (2 * reach.y + 1) / 2 - 1);
        for (int x = 0; x <= 2 * reach.x; ++x) {
            EACH(i, PARTS) box[i] += WIDENED(columns[x * PARTS + i]);
        }
        for (int x = 0; x < EXTENT(to, 0); ++x) {
            BoxCounts below = (short)0;
            EACH(i, PARTS) below += box[i] >> 15;
            const short8 eight = below.lo.lo + below.lo.hi + (below.hi.lo + below.hi.hi);
            const ulong four = as_ulong(-eight.lo - eight.hi);
            out[ROW(to, y, to.lo[2]) + to.lo[0] + x] = encode(four * 0x0001000100010001UL >> 48, coding);
            local const ColumnCounts* next = columns + min(x + 2 * reach.x + 1, covered - 1) * PARTS;
            EACH(i, PARTS) box[i] += WIDENED(next[i] - columns[x * PARTS + i]);
        }
    }
}
