// The median of a box, from an input that is padded already. NaN is skipped; of an even number the upper one is taken.
// Launched over rows; a work-item owns every COLUMN_STEP-th cell. Expects the defines of cells.cl with MINIMUM.

#include "cells.cl"

#define FOR_CELLS(x, box)                                                                                   \
    for (int x = (CPU_SCHEDULE ? (box).lo[0] : (box).lo[0] & -PACK) + FIRST_COLUMN * PACK; x < (box).hi[0]; \
         x += COLUMN_STEP * PACK)

#ifdef PLANES

// For 3 x 3 x PLANES, by forgetful selection: of more than half of the voxels, neither the least nor the greatest can
// be the median, so drop both and take in the next. Cost per cell: about 150 exchanges for 27 voxels.
#define COUNT (9 * PLANES)
#define HELD (COUNT / 2 + 2)

INLINE void order(Cell* low, Cell* high) {
    const Cell least = foldCells(*low, *high, 0);
    *high ^= *low ^ least;
    *low = least;
}

kernel void median(global OUT* restrict out, Layout to, global const IN* restrict in, Layout from, Coding coding,
                   int4 reach) {
    FOR_ROWS(row, to) FOR_CELLS(x, to) {
        Cell cells[COUNT];
        UNROLLED for (int line = 0; line < COUNT / 3; ++line) {
            global const IN* centre = in + ROW(from, row.y + line % 3 - 1, row.z + line / 3 - PLANES / 2) + x;
            cells[3 * line] = loadCell(centre, coding);
#if PACK == LANES
            cells[3 * line + 1] = loadCell(centre - 1, coding);
            cells[3 * line + 2] = loadCell(centre + 1, coding);
#else
            cells[3 * line + 1] = straddle(loadCell(centre - (x > from.lo[0] ? 2 : 0), coding), cells[3 * line]);
            cells[3 * line + 2] = straddle(cells[3 * line], loadCell(centre + 2, coding));
#endif
        }
#if FLOATING
        Cell standIn = NEUTRAL_CELL;  // NaNs count as the greatest and the least key in turn.
        UNROLLED for (int i = 0; i < COUNT; ++i) {
            const Cell key = cells[i];
            cells[i] = key == NEUTRAL_CELL ? standIn : key;
            standIn = key == NEUTRAL_CELL ? ~standIn : standIn;
        }
#endif
        // The candidates are cells[first] to cells[HELD - 1].
        UNROLLED for (int first = 0; first < HELD - 2; ++first) {
            const int count = HELD - first;
            UNROLLED for (int i = 0; i < HELD / 2; ++i) {
                if (i < count / 2) {
                    order(cells + first + i, cells + HELD - 1 - i);
                }
            }
            UNROLLED for (int i = 1; i < HELD; ++i) {
                if (i < (count + 1) / 2) {
                    order(cells + first, cells + first + i);
                    order(cells + HELD - 1 - i, cells + HELD - 1);
                }
            }
            if (HELD + first < COUNT) {
                cells[HELD - 1] = cells[HELD + first];
            }
        }
        storeCell(out + AT(to, x, row), cells[HELD - 2], to.hi[0] - x, coding);
    }
}

#else

// For any box, by deciding the median's bits from the top. Expects PACK == LANES, and COUNTER, which can count the box.
// Cost per cell: a comparison with each voxel of the box, for each bit.
DECLARE_LANES(Counts, COUNTER);

#if LANES == 1
#define CAST(name, value) ((name)(value))
#else
#define CAST(name, value) __builtin_convertvector(value, name)
#endif

INLINE Counts countBelow(Cell limit, global const IN* centre, Layout from, int4 reach, Coding coding) {
    Counts count = (COUNTER)0;
    for (int dz = -reach.z; dz <= reach.z; ++dz) {
        for (int dy = -reach.y; dy <= reach.y; ++dy) {
            global const IN* line = centre + dy * from.rowPitch + dz * from.planePitch;
            Cell inLine = (ACC)0;
            for (int dx = -reach.x; dx <= reach.x; ++dx) {
                inLine = loadCell(line + dx, coding) < limit ? inLine + (ACC)1 : inLine;
            }
            count += CAST(Counts, inLine);
        }
    }
    return count;
}

kernel void median(global OUT* restrict out, Layout to, global const IN* restrict in, Layout from, Coding coding,
                   int4 reach) {
    FOR_ROWS(row, to) FOR_CELLS(x, to) {
        global const IN* centre = in + AT(from, x, row);
        const Counts valid = FLOATING ? countBelow(NEUTRAL_CELL, centre, from, reach, coding)
                                      : (Counts)((COUNTER)((2 * reach.x + 1) * (2 * reach.y + 1) * (2 * reach.z + 1)));
        Cell found = (ACC)0;
        for (ACC bit = TOP_BIT; bit != 0; bit >>= 1) {
            const Counts below = countBelow(found | bit, centre, from, reach, coding);
            found |= CAST(Lanes, below <= valid >> 1) != (ACC)0 ? (Cell)bit : (Cell)((ACC)0);
        }
        storeCell(out + AT(to, x, row), found, to.hi[0] - x, coding);
    }
}

#endif
