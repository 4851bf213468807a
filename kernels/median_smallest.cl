// The median of 3 x 3 x PLANES voxels of a padded input, by forgetful selection: of more than half of the voxels,
// neither the least nor the greatest can be the median, so drop both and take in the next.
// Launched over rows; a work-item owns every COLUMN_STEP-th cell. Expects PLANES and the defines of cells.cl with
// MINIMUM. Cost per cell: about 150 exchanges for 27 voxels.

#include "cells.cl"

#define COUNT (9 * PLANES)
#define HELD (COUNT / 2 + 2)

INLINE void order(Cell* low, Cell* high) {
    const Cell least = foldCells(*low, *high, 0);
    *high ^= *low ^ least;
    *low = least;
}

kernel void median(global OUT* restrict out, Layout to, global const IN* restrict in, Layout from, Coding coding) {
    FOR_ROWS(row, to) FOR_CELLS(x, to) {
        Cell cells[COUNT];
        UNROLLED for (int i = 0; i < COUNT; ++i) {
            const long line = ROW(from, row.y + i / 3 % 3 - 1, row.z + i / 9 - PLANES / 2);
            cells[i] = cellBeside(in + line, x, (i + 1) % 3 - 1, from, coding);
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
