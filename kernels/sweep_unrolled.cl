// Runs one particular sweep (see sweep.h) on a GPU with its taps compiled in, which puts the levels in registers.
// It folds in the same order as sweep.cl and gives the same voxels.
// A work-item owns CELLS cells along x in each of DEPTH planes, and marches along y. The pass along z reads the input.
// That along y adds each new row to the sums of all the rows that it reaches. That along x, which with GATHERS_FIRST
// comes before it, gets its neighbours' cells from local memory.
// Expects the defines of cells.cl; GROUP, CELLS, DEPTH, REACH_X, REACH_Y, REACH_Z, BUFFERS (1 or 2), CONSTANT_BORDER,
// MARCHES and GATHERS_FIRST (each 0 or 1); IN_CHUNK and OUT_CHUNK, types as large as an item's voxels in a row;
// LEVELS0, LEVELS1, TAPS, SHARED_CELLS, FLIP; and the lists ALONG_Z, ALONG_Y, ALONG_X and SHARES, which call the macros
// below. Cost per voxel: one fold for each tap, and (DEPTH + 2 REACH_Z) / DEPTH loads.

#include "cells.cl"

#define WIDTH (CELLS * PACK)
#define HALO ((REACH_X + WIDTH - 1) / WIDTH)
#define PLANES (DEPTH + 2 * REACH_Z)

typedef struct {
    ACC values[WEIGHTED ? TAPS : 1];
} Weights;

#define WEIGHT(tap) weights.values[WEIGHTED ? (tap) : 0]

#define CHUNK_WORDS ((sizeof(IN_CHUNK) + 3) / 4)
typedef union {
    IN_CHUNK whole;
    IN voxels[WIDTH];
    ushort bytePairs[CELLS];
    uint words[CHUNK_WORDS];
} Chunk;

// Voxels on their way from memory. Nothing is computed on them until they are needed, since that would wait for them:
// small voxels that are gathered one by one each keep a word to themselves.
#define NARROW (sizeof(IN) < 4)
typedef struct {
    uint words[NARROW && !CONSTANT_BORDER ? WIDTH : CHUNK_WORDS];
} Fetched;

INLINE void fetchChunk(Fetched* fetched, global const uchar* from) {
    Chunk chunk;
    chunk.whole = *(global const IN_CHUNK*)from;
    EACH(w, CHUNK_WORDS) {
        fetched->words[w] = sizeof(IN_CHUNK) == 1 ? *from : sizeof(IN_CHUNK) == 2 ? chunk.bytePairs[0] : chunk.words[w];
    }
}

INLINE void fetchVoxel(Fetched* fetched, int lane, global const uchar* from) {
    if (NARROW) {
        fetched->words[lane] = sizeof(IN) == 1 ? *from : *(global const ushort*)from;
    } else {
        EACH(w, sizeof(IN) / 4) fetched->words[lane * (sizeof(IN) / 4) + w] = ((global const uint*)from)[w];
    }
}

INLINE void packGathered(Fetched* fetched) {
    EACH(lane, WIDTH) {
        const int bit = 8 * sizeof(IN) * lane;
        fetched->words[bit / 32] = (bit % 32 == 0 ? 0 : fetched->words[bit / 32]) | fetched->words[lane] << bit % 32;
    }
}

INLINE Cell decodeCell(Fetched fetched, int c, Coding coding) {
    Chunk chunk;
    EACH(w, CHUNK_WORDS) chunk.words[w] = fetched.words[w];
#if PACK == 1
    return decode(chunk.voxels[c], coding);
#else
    return decodePair(sizeof(IN) == 1 ? chunk.bytePairs[c] : chunk.words[c], coding);
#endif
}

// `cell`, with the constant border in those lanes that lie beyond it.
INLINE Cell withConstant(Cell cell, int x, bool blank, Layout from, Coding coding) {
    const bool first = blank || x < from.lo[0] || x >= from.hi[0];
#if PACK == 1
    return first ? coding.outside : cell;
#else
    const bool second = blank || x + 1 < from.lo[0] || x + 1 >= from.hi[0];
    const uint beyond = (first ? 0xffffu : 0) | (second ? 0xffff0000u : 0);
    return (cell & ~beyond) | (splat(coding.outside) & beyond);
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
#define VOXEL(dz) voxels[t + REACH_Z + (dz)][c]
#define INPUT(tap, dz) sum = foldCells(sum, VOXEL(dz), WEIGHT(tap));
#define COPY_INPUT(dz) sum = VOXEL(dz);
#define EARLIER(level) sum = foldCells(sum, levels[level], 0);
#define KEEP(level) levels[level] = sum;

// Slot j of a line holds the sum for the output row that is complete in j steps.
#define LINE(level, j) lines[level][j][t][c]
#define SCATTER(tap, level, from, dy) \
    LINE(level, REACH_Y - (dy)) = foldCells(LINE(level, REACH_Y - (dy)), levels[from], WEIGHT(tap));
#define COPY_LEVEL(level, from, dy) LINE(level, REACH_Y - (dy)) = levels[from];
#define CONTINUE(level) LINE(level, 0) = foldCells(LINE(level, 0), LINE(level - 1, 0), 0);

#define ADD_ROW(row)                                          \
    EACH(c, CELLS) {                                          \
        const Cell* levels = row[c];                          \
        EACH(k, LINES) {                                      \
            EACH(j, 2 * REACH_Y) LINE(k, j) = LINE(k, j + 1); \
            LINE(k, 2 * REACH_Y) = NEUTRAL_CELL;              \
        }                                                     \
        ALONG_Y                                               \
    }

#if GATHERS_FIRST
#define LINES 1
#define GATHERED LEVELS1
#define OWN(level, c) allLevels[t][c][level]
#else
#define LINES LEVELS1
#define GATHERED 1
#define OWN(level, c) lines[level][0][t][c]
#endif

// Only the cells that a neighbour reads are shared: cell `c` of `level` goes to row `place`.
#define SHARE(place, level, c) shared[turn][t][place][slot] = OWN(level, c);
#define NEIGHBOURS(place, distance) shared[turn][t][place][slot + (distance)]
#define GATHER(tap, level, c, cell) gathered[c][level] = foldCells(gathered[c][level], cell, WEIGHT(tap));
#define CONTINUE_GATHERED(level) EACH(c, CELLS) GATHER(0, level, c, gathered[c][level - 1])

// `columns` and `planes` are offsets in bytes, already taken through the border.
INLINE void fetchRow(Fetched* fetched, global const IN* row, bool gathers, const int* columns,
                     local const long* planes) {
    if (!gathers) {
        global const uchar* source = (global const uchar*)row + columns[0];
        EACH(i, PLANES) fetchChunk(fetched + i, source + planes[i]);
        return;
    }
    EACH(lane, WIDTH) {
        global const uchar* source = (global const uchar*)row + columns[lane];
        EACH(i, PLANES) fetchVoxel(fetched + i, lane, source + planes[i]);
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void sweepUnrolled(global const IN* restrict in, Layout from,
                                                                             global OUT* restrict out, Layout to,
                                                                             Coding coding, Weights weights, int border,
                                                                             int outputItems, int marchLength) {
    local Cell shared[BUFFERS][DEPTH][SHARED_CELLS][GROUP];
    local long planes[PLANES];
#if !WEIGHTED
    coding.flip = (ACC)FLIP;  // As a constant it costs nothing where it is 0.
#endif

    // The items that write come first, so that their accesses are aligned and the halo is all in the last warp.
    const int item = get_local_id(0);
    const int slot = item < outputItems + HALO       ? item + HALO
                     : item < outputItems + 2 * HALO ? item - outputItems - HALO
                                                     : item;
    const int x = (to.lo[0] & -WIDTH) + ((int)get_group_id(0) * outputItems + slot - HALO) * WIDTH;
    const int z = to.lo[2] + (int)get_group_id(1) * DEPTH;
    const int firstY = to.lo[1] + (int)get_group_id(2) * marchLength;
    const int endY = MARCHES ? min(firstY + marchLength, to.hi[1]) : firstY + 1;
    const bool writes = item < outputItems && x < to.hi[0];
    const bool reads = item < outputItems + 2 * HALO && x < to.hi[0] + REACH_X;
    const bool crossesBorder = reads && (x < from.lo[0] || x + WIDTH > from.hi[0]);
    const bool gathers = !CONSTANT_BORDER && crossesBorder;

    // In place of a constant, the nearest voxel is read and then replaced.
    const int mapping = CONSTANT_BORDER ? BORDER_REPLICATE : border;
    for (int i = item; i < PLANES; i += GROUP) {
        planes[i] =
            throughBorder(z - REACH_Z + i, from.lo[2], from.hi[2], mapping) * from.planePitch * (long)sizeof(IN);
    }
    int columns[WIDTH];
    columns[0] = (min(max(x, from.lo[0]), from.hi[0] - 1) & -WIDTH) * (int)sizeof(IN);
    if (gathers) {
        EACH(lane, WIDTH) columns[lane] = throughBorder(x + lane, from.lo[0], from.hi[0], border) * (int)sizeof(IN);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Cell lines[LINES][2 * REACH_Y + 1][DEPTH][CELLS];
    EACH(k, LINES) EACH(j, 2 * REACH_Y + 1) EACH(t, DEPTH) EACH(c, CELLS) LINE(k, j) = NEUTRAL_CELL;
    Fetched fetched[PLANES];
    if (reads) {
        fetchRow(fetched, in + ROW(from, throughBorder(firstY - REACH_Y, from.lo[1], from.hi[1], mapping), 0), gathers,
                 columns, planes);
    }

    int turn = 0;
    _Pragma("unroll 1") for (int y = firstY - 2 * REACH_Y; y < endY; ++y) {
        const int row = y + REACH_Y;
        if (NARROW && gathers) {
            EACH(i, PLANES) packGathered(fetched + i);
        }
        Cell voxels[PLANES][CELLS];
        EACH(i, PLANES) EACH(c, CELLS) voxels[i][c] = decodeCell(fetched[i], c, coding);
        const bool blankRow = row < from.lo[1] || row >= from.hi[1];
        if (CONSTANT_BORDER && (crossesBorder || blankRow)) {
            EACH(i, PLANES)
            EACH(c, CELLS) voxels[i][c] = withConstant(voxels[i][c], x + c * PACK, blankRow, from, coding);
        }
        if (CONSTANT_BORDER && REACH_Z > 0 && (z - REACH_Z < from.lo[2] || z + DEPTH + REACH_Z > from.hi[2])) {
            EACH(i, PLANES) {
                const bool blank = z - REACH_Z + i < from.lo[2] || z - REACH_Z + i >= from.hi[2];
                EACH(c, CELLS) voxels[i][c] = blank ? splat(coding.outside) : voxels[i][c];
            }
        }
        Cell allLevels[DEPTH][CELLS][LEVELS0];
        EACH(t, DEPTH) EACH(c, CELLS) {
            Cell* levels = allLevels[t][c];
            Cell sum;
            ALONG_Z
        }

        // The next row travels while this one is folded, unless the registers are needed for gathering.
#define COMING in + ROW(from, throughBorder(row + 1, from.lo[1], from.hi[1], mapping), 0)
#if !GATHERS_FIRST
        if (MARCHES && reads && y + 1 < endY) {
            fetchRow(fetched, COMING, gathers, columns, planes);
        }
        EACH(t, DEPTH) ADD_ROW(allLevels[t]);
        if (y < firstY) {
            continue;
        }
#endif

        if (HALO > 0) {
            EACH(t, DEPTH){SHARES};
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (writes) {
            global OUT* target = out + ROW(to, y, z) + x;
            EACH(t, DEPTH) {
                Cell gathered[CELLS][GATHERED];
                EACH(c, CELLS) EACH(k, GATHERED) gathered[c][k] = NEUTRAL_CELL;
                ALONG_X
#if GATHERS_FIRST
                ADD_ROW(gathered);
#endif
                Cell result[CELLS];
                EACH(c, CELLS) result[c] = GATHERS_FIRST ? LINE(0, 0) : gathered[c][0];
                if (z + t < to.hi[2] && (!GATHERS_FIRST || y >= firstY)) {
                    storeChunk(target, result, coding);
                }
                target += to.planePitch;
            }
        }
        if (GATHERS_FIRST) {  // Without a condition, so that the last row's voxels need not be kept.
            fetchRow(fetched, COMING, gathers, columns, planes);
        }
        if (BUFFERS == 2) {
            turn ^= 1;
        } else if (MARCHES && HALO > 0) {
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
}
