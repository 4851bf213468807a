// Runs one particular sweep (see sweep.h) on a GPU with its taps compiled in, which puts the levels in registers.
// It folds in the same order as sweep.cl and gives the same voxels.
// A work-item owns CELLS cells along x in each of DEPTH planes, and marches along y. Pass 0 reads the input. Pass 1
// adds each new row to the sums of all the rows that it reaches. Pass 2 gets its neighbours' cells through local
// memory. Expects the defines of cells.cl; GROUP, CELLS, DEPTH, REACH_X, REACH_Y, REACH_Z, BUFFERS (1 or 2); IN_CHUNK
// and OUT_CHUNK, types as large as an item's voxels in a row; LEVELS0, LEVELS1, TAPS, SHARED_CELLS; and the lists
// PASS0, PASS1, PASS2 and SHARES, which call the macros below. Cost per voxel: one fold for each tap, and (DEPTH + 2
// REACH_Z) / DEPTH loads.

#include "cells.cl"

#define WIDTH (CELLS * PACK)
#define HALO ((REACH_X + WIDTH - 1) / WIDTH)
#define PLANES (DEPTH + 2 * REACH_Z)
#define EACH(i, count) UNROLLED for (int i = 0; i < (count); ++i)

typedef struct {
    ACC values[WEIGHTED ? TAPS : 1];
} Weights;

#define WEIGHT(tap) weights.values[WEIGHTED ? (tap) : 0]

INLINE void loadChunk(Cell* cells, global const IN* from, Coding coding) {
    union {
        IN_CHUNK whole;
        IN voxels[WIDTH];
        ushort bytePairs[CELLS];
        uint pairs[PACK == 2 && sizeof(IN) == 2 ? CELLS : 1];
    } chunk;
    chunk.whole = *(global const IN_CHUNK*)from;
#if PACK == 1
    EACH(c, CELLS) cells[c] = decode(chunk.voxels[c], coding);
#else
    EACH(c, CELLS) cells[c] = decodePair(sizeof(IN) == 1 ? chunk.bytePairs[c] : chunk.pairs[c], coding);
#endif
}

INLINE void storeChunk(global OUT* to, const Cell* cells, Coding coding) {
    union {
        OUT_CHUNK whole;
        OUT voxels[WIDTH];
        ushort bytePairs[CELLS];
        uint pairs[CELLS];
    } chunk;
    EACH(c, CELLS) {
#if PACK == 1
        chunk.voxels[c] = encode(cells[c], coding);
#else
        if (sizeof(OUT) == 1) {
            chunk.bytePairs[c] = encodePair(cells[c], coding);
        } else {
            chunk.pairs[c] = encodePair(cells[c], coding);
        }
#endif
    }
    *(global OUT_CHUNK*)to = chunk.whole;
}

#define RESTART sum = NEUTRAL_CELL;
#define INPUT(tap, dz) sum = foldCells(sum, voxels[t + REACH_Z + (dz)][c], WEIGHT(tap));
#define EARLIER(level) sum = foldCells(sum, levels[level], 0);
#define KEEP(level) levels[level] = sum;

// Slot j of a line holds the sum for the output row that is complete in j steps.
#define LINE(level, j) lines[level][j][t][c]
#define SCATTER(tap, level, from, dy) \
    LINE(level, REACH_Y - (dy)) = foldCells(LINE(level, REACH_Y - (dy)), levels[from], WEIGHT(tap));
#define CONTINUE(level) LINE(level, 0) = foldCells(LINE(level, 0), LINE(level - 1, 0), 0);

// Only the cells that a neighbour reads are shared: cell `c` of `level` goes to row `place`.
#define SHARE(place, level, c) shared[turn][t][place][slot] = lines[level][0][t][c];
#define OWN(level, c) lines[level][0][t][c]
#define NEIGHBOURS(place, distance) shared[turn][t][place][slot + (distance)]
#define GATHER(tap, c, cell) result[c] = foldCells(result[c], cell, WEIGHT(tap));

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void sweepUnrolled(global const IN* restrict in, Layout from,
                                                                             global OUT* restrict out, Layout to,
                                                                             Coding coding, Weights weights, int border,
                                                                             int outputItems, int marchLength) {
    local Cell shared[BUFFERS][DEPTH][SHARED_CELLS][GROUP];
    local int planes[PLANES];

    // The items that write come first, so that their accesses are aligned and the halo has the last warp to itself.
    const int item = get_local_id(0);
    const int slot = item < outputItems + HALO       ? item + HALO
                     : item < outputItems + 2 * HALO ? item - outputItems - HALO
                                                     : item;
    const int x = (to.lo[0] & -WIDTH) + ((int)get_group_id(0) * outputItems + slot - HALO) * WIDTH;
    const int z = to.lo[2] + (int)get_group_id(1) * DEPTH;
    const int firstY = to.lo[1] + (int)get_group_id(2) * marchLength;
    const int endY = min(firstY + marchLength, to.hi[1]);
    const bool writes = item < outputItems && x < to.hi[0];
    const bool beyond = x + WIDTH <= from.lo[0] || x >= from.hi[0];
    const bool idle =
        item >= outputItems + 2 * HALO || x >= to.hi[0] + REACH_X || (beyond && border == BORDER_CONSTANT);
    const bool gathers = !idle && (x < from.lo[0] || x + WIDTH > from.hi[0]);
    const bool meetsConstantPlanes =
        REACH_Z > 0 && border == BORDER_CONSTANT && (z - REACH_Z < from.lo[2] || z + DEPTH + REACH_Z > from.hi[2]);
    const int planePitch = from.planePitch;

    int columns[WIDTH];
    if (gathers) {
        EACH(i, WIDTH) columns[i] = throughBorder(x + i, from.lo[0], from.hi[0], border);
    }
    for (int i = item; i < PLANES; i += GROUP) {
        planes[i] = throughBorder(z - REACH_Z + i, from.lo[2], from.hi[2], max(border, (int)BORDER_REPLICATE));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Cell lines[LEVELS1][2 * REACH_Y + 1][DEPTH][CELLS];
    EACH(k, LEVELS1) EACH(j, 2 * REACH_Y + 1) EACH(t, DEPTH) EACH(c, CELLS) LINE(k, j) = NEUTRAL_CELL;

    int turn = 0;
    _Pragma("unroll 1") for (int y = firstY - 2 * REACH_Y; y < endY; ++y) {
        const int row = throughBorder(y + REACH_Y, from.lo[1], from.hi[1], border);
        global const IN* source = in + ROW(from, row == OUTSIDE ? from.lo[1] : row, 0);
        Cell voxels[PLANES][CELLS];
        // No load waits on a branch of its own, so that all of a row's loads are in flight together.
        if (idle || row == OUTSIDE) {
            EACH(i, PLANES) EACH(c, CELLS) voxels[i][c] = splat(coding.outside);
        } else if (!gathers) {
            EACH(i, PLANES) loadChunk(voxels[i], source + x + (long)planes[i] * planePitch, coding);
        } else {
            EACH(i, PLANES) EACH(c, CELLS) {
                voxels[i][c] =
                    gatherCell(source + (long)planes[i] * planePitch, columns + c * PACK, from.lo[0], coding);
            }
        }
        if (meetsConstantPlanes) {
            EACH(i, PLANES) {
                const bool blank = z - REACH_Z + i < from.lo[2] || z - REACH_Z + i >= from.hi[2];
                EACH(c, CELLS) voxels[i][c] = blank ? splat(coding.outside) : voxels[i][c];
            }
        }

        EACH(t, DEPTH) EACH(c, CELLS) {
            Cell levels[LEVELS0];
            Cell sum;
            PASS0
            EACH(k, LEVELS1) {
                EACH(j, 2 * REACH_Y) LINE(k, j) = LINE(k, j + 1);
                LINE(k, 2 * REACH_Y) = NEUTRAL_CELL;
            }
            PASS1
        }
        if (y < firstY) {
            continue;
        }

        if (HALO > 0) {
            EACH(t, DEPTH){SHARES} barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (writes) {
            EACH(t, DEPTH) {
                Cell result[CELLS];
                EACH(c, CELLS) result[c] = NEUTRAL_CELL;
                PASS2
                if (z + t < to.hi[2]) {
                    storeChunk(out + ROW(to, y, z + t) + x, result, coding);
                }
            }
        }
        if (BUFFERS == 2) {
            turn ^= 1;
        } else if (HALO > 0) {
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
}
