// Runs a sweep (see sweep.h) from tables, so that one program serves every radius and every set of weights.
// Pass 0 folds along z into levels, pass 1 folds those along y into new levels, and pass 2 folds those along x.
// On a CPU a work-item takes one tile at a time through all three passes, row by row, with the levels in its cache.
// On a GPU each pass is a launch over a slab, and a work-item owns BLOCK voxels of a row.
// Expects the algebra's defines, BLOCK and SPREAD (the distance between the vectors of a block).
// Cost per voxel: one load and one fold for each tap, and one store for each level.

#include "algebra.cl"

// Twins of the structs in sweep_tabled.cpp.
typedef struct {
    int firstTap;
    int endTap;
    int continues;
} Level;

typedef struct {
    int at;      // Where the value is in the scratch rows, or -1 for a voxel of the input
    int offset;  // at this distance along z.
} Tap;

typedef struct {
    int levels[4];  // Where each pass starts in the table of levels, and where the last one ends.
    int reach[3];
    int tile[3];
    int border;
    int pitch;   // Of one level's row.
    int margin;  // Before the rows of pass 1.
    int ringSize;
    int scratchSize;
} Plan;

typedef struct {
    global const Level* levels;
    global const Tap* taps;
    global const ACC* weights;
} Tables;

#define EACH_VECTOR(i) UNROLLED for (int i = 0; i < BLOCK; ++i) if (i < count)

// `source` is voxel (0, y, 0), and `columns` say where each vector starts in that row.
INLINE void foldAlongZ(const int count, global const IN* source, const int* columns, bool blank, int z, Layout from,
                       global ACC* to, Plan plan, Tables tables, Coding coding) {
    Lanes sum[BLOCK];
    for (int level = plan.levels[0]; level < plan.levels[1]; ++level) {
        const Level current = tables.levels[level];
        if (!current.continues) {
            EACH_VECTOR(i) sum[i] = (Lanes)NEUTRAL;
        }
        for (int index = current.firstTap; index < current.endTap; ++index) {
            const Tap tap = tables.taps[index];
            const ACC weight = tables.weights[index];
            if (!WEIGHTED && tap.at >= 0) {
                EACH_VECTOR(i) sum[i] = fold(sum[i], LOAD(Lanes, global, to + tap.at + i * SPREAD), weight);
                continue;
            }
            const int plane = throughBorder(z + tap.offset, from.lo[2], from.hi[2], plan.border);
            if (blank || plane == OUTSIDE) {
                EACH_VECTOR(i) sum[i] = fold(sum[i], (Lanes)coding.outside, weight);
                continue;
            }
            global const IN* row = source + plane * from.planePitch;
            EACH_VECTOR(i) {
                const Lanes value = !CPU_SCHEDULE && columns[i] == OUTSIDE
                                        ? (Lanes)coding.outside
                                        : decode(LOAD(InLanes, global, row + columns[i]), coding);
                sum[i] = fold(sum[i], value, weight);
            }
        }
        EACH_VECTOR(i) STORE(Lanes, global, to + level * plan.pitch + i * SPREAD, sum[i]);
    }
}

// The rows of pass 0 form a ring, in which the window's first row is `turn` values in.
INLINE void foldAlongY(const int count, global const ACC* ring, int turn, global ACC* to, Plan plan, Tables tables) {
    Lanes sum[BLOCK];
    for (int level = plan.levels[1]; level < plan.levels[2]; ++level, to += plan.pitch) {
        const Level current = tables.levels[level];
        if (!current.continues) {
            EACH_VECTOR(i) sum[i] = (Lanes)NEUTRAL;
        }
        for (int index = current.firstTap; index < current.endTap; ++index) {
            const int at = turn + tables.taps[index].at;
            global const ACC* row = ring + (CPU_SCHEDULE && at >= plan.ringSize ? at - plan.ringSize : at);
            const ACC weight = tables.weights[index];
            EACH_VECTOR(i) sum[i] = fold(sum[i], LOAD(Lanes, global, row + i * SPREAD), weight);
        }
        EACH_VECTOR(i) STORE(Lanes, global, to + i * SPREAD, sum[i]);
    }
}

// Writes at most `room` voxels.
INLINE void foldAlongX(const int count, global const ACC* rows, global OUT* to, int room, Plan plan, Tables tables,
                       Coding coding) {
    Lanes sum[BLOCK];
    EACH_VECTOR(i) sum[i] = (Lanes)NEUTRAL;
    const Level current = tables.levels[plan.levels[2]];
    for (int index = current.firstTap; index < current.endTap; ++index) {
        global const ACC* row = rows + tables.taps[index].at;
        const ACC weight = tables.weights[index];
        EACH_VECTOR(i) sum[i] = fold(sum[i], LOAD(Lanes, global, row + i * SPREAD), weight);
    }
    EACH_VECTOR(i) {
        if (CPU_SCHEDULE && count > 1) {
            STORE(OutLanes, global, to + i * SPREAD, encode(sum[i], coding));
        } else if (i * SPREAD < room) {
            storeSome(to + i * SPREAD, encode(sum[i], coding), room - i * SPREAD);
        }
    }
}

#define SWEEP_ARGUMENTS                                                                     \
    global const IN *in, Layout from, global OUT *out, Layout to, Plan plan, Coding coding, \
        global const Level *levels, global const Tap *taps, global const ACC *weights, global ACC *scratch

#if CPU_SCHEDULE

// Runs `call` over `width` columns: in whole blocks, half blocks, then single vectors.
// `slack` columns past the end may be written as part of a block.
#define IN_BLOCKS(width, slack, call)                                        \
    {                                                                        \
        int x = 0;                                                           \
        for (; x + BLOCK * LANES <= (width) + (slack); x += BLOCK * LANES) { \
            const int count = BLOCK;                                         \
            call;                                                            \
        }                                                                    \
        for (; x + 3 * LANES <= (width) + (slack); x += 3 * LANES) {         \
            const int count = 3;                                             \
            call;                                                            \
        }                                                                    \
        for (; x < (width); x += LANES) {                                    \
            const int count = 1;                                             \
            call;                                                            \
        }                                                                    \
    }

// Passes 0 and 1 treat each column alone, so the border along x is applied to their result, and only there.
// `rows` is column 0 of the first level.
INLINE void padRows(global ACC* rows, int first, int end, Layout from, Plan plan, global const ACC* outsides) {
    const int levelCount = plan.levels[2] - plan.levels[1];
    if (plan.border == BORDER_CONSTANT) {
        for (int level = 0; level < levelCount; ++level, rows += plan.pitch) {
            for (int x = from.lo[0]; x > first; x -= LANES) {
                STORE(Lanes, global, rows + x - LANES, (Lanes)outsides[level]);
            }
            for (int x = from.hi[0]; x < end; x += LANES) {
                STORE(Lanes, global, rows + x, (Lanes)outsides[level]);
            }
        }
        return;
    }
    for (int x = first < from.lo[0] ? first : from.hi[0]; x < end; x = x + 1 == from.lo[0] ? from.hi[0] : x + 1) {
        const int twin = throughBorder(x, from.lo[0], from.hi[0], plan.border);
        for (int level = 0; level < levelCount; ++level) {
            rows[level * plan.pitch + x] = rows[level * plan.pitch + twin];
        }
    }
}

INLINE void foldSegmentAlongZ(const int count, global const IN* source, bool blank, int z, Layout from, global ACC* to,
                              Plan plan, Tables tables, Coding coding) {
    int columns[BLOCK];
    EACH_VECTOR(i) columns[i] = i * LANES;
    foldAlongZ(count, source, columns, blank, z, from, to, plan, tables, coding);
}

kernel void sweepTiles(SWEEP_ARGUMENTS, volatile global int* nextTile) {
    const Tables tables = {levels, taps, weights};
    global ACC* ring = scratch + get_global_id(0) * plan.scratchSize;
    global ACC* rows = ring + plan.ringSize + plan.margin;
    const int ringPitch = plan.levels[1] * plan.pitch;
    const int across = (EXTENT(to, 0) + plan.tile[0] - 1) / plan.tile[0];
    const int down = (EXTENT(to, 1) + plan.tile[1] - 1) / plan.tile[1];
    const bool wraps = plan.border == BORDER_WRAP;
    global ACC* outsides = ring + plan.scratchSize - (plan.levels[2] - plan.levels[1]);
    // Lanes past a row's end read whatever is there, and Intel's processors are slow with what looks denormal.
    for (global ACC* unset = rows; WEIGHTED && unset < outsides; ++unset) {
        *unset = NEUTRAL;
    }
    if (plan.border == BORDER_CONSTANT) {  // What each level of pass 1 is in a column beyond the border.
        for (int turn = 0; turn < plan.ringSize; turn += ringPitch) {
            foldSegmentAlongZ(1, in, true, 0, from, ring + turn, plan, tables, coding);
        }
        foldAlongY(1, ring, 0, rows, plan, tables);
        for (int level = 0; level < plan.levels[2] - plan.levels[1]; ++level) {
            outsides[level] = rows[level * plan.pitch];
        }
    }
    for (;;) {
        const int tile = atomic_inc(nextTile);
        const int x0 = to.lo[0] + tile % across * plan.tile[0];
        const int y0 = to.lo[1] + tile / across % down * plan.tile[1];
        const int z0 = to.lo[2] + tile / across / down * plan.tile[2];
        if (z0 >= to.hi[2]) {
            return;
        }
        const int x1 = min(x0 + plan.tile[0], to.hi[0]);
        const int y1 = min(y0 + plan.tile[1], to.hi[1]);
        const int first = wraps ? x0 - plan.reach[0] : max(x0 - plan.reach[0], from.lo[0]);
        const int end = wraps ? x1 + plan.reach[0] : min(x1 + plan.reach[0], from.hi[0]);
        for (int z = z0; z < min(z0 + plan.tile[2], to.hi[2]); ++z) {
            int turn = 0;
            for (int y = y0 - plan.reach[1]; y < y1 + plan.reach[1]; ++y) {
                const int row = throughBorder(y, from.lo[1], from.hi[1], plan.border);
                for (int column = first; column < end;) {  // A wrapped row comes in several segments.
                    const int twin = throughBorder(column, from.lo[0], from.hi[0], plan.border);
                    const int width = min(end - column, from.hi[0] - twin);
                    global const IN* source = in + ROW(from, row == OUTSIDE ? from.lo[1] : row, 0) + twin;
                    IN_BLOCKS(width, LANES - 1,
                              foldSegmentAlongZ(count, source + x, row == OUTSIDE, z, from,
                                                ring + turn + column - first + x, plan, tables, coding));
                    column += width;
                }
                turn = turn + ringPitch == plan.ringSize ? 0 : turn + ringPitch;
                if (y < y0 + plan.reach[1]) {
                    continue;
                }
                IN_BLOCKS(end - first, LANES - 1, foldAlongY(count, ring + x, turn, rows + x, plan, tables));
                if (!wraps) {
                    padRows(rows - first, x0 - plan.reach[0], x1 + plan.reach[0], from, plan, outsides);
                }
                global OUT* target = out + ROW(to, y - plan.reach[1], z) + x0;
                IN_BLOCKS(x1 - x0, 0,
                          foldAlongX(count, rows + x0 - first + x, target + x, x1 - x0 - x, plan, tables, coding));
            }
        }
    }
}

#else

// The scratch holds, for each plane of the slab, the rows of pass 0 and then those of pass 1.
#define COLUMN ((int)get_group_id(0) * BLOCK * SPREAD + (int)get_local_id(0))
#define RING (scratch + (long)get_global_id(2) * plan.scratchSize + COLUMN)
#define RING_TURN ((int)get_global_id(1) * plan.levels[1] * plan.pitch)
#define ROWS (RING + plan.ringSize + (int)get_global_id(1) * (plan.levels[2] - plan.levels[1]) * plan.pitch)

kernel void sweepPass0(SWEEP_ARGUMENTS) {
    if (get_global_id(1) >= EXTENT(to, 1) + 2 * plan.reach[1]) {
        return;
    }
    const Tables tables = {levels, taps, weights};
    const int row =
        throughBorder(to.lo[1] - plan.reach[1] + (int)get_global_id(1), from.lo[1], from.hi[1], plan.border);
    int columns[BLOCK];
    UNROLLED for (int i = 0; i < BLOCK; ++i) {
        columns[i] = throughBorder(to.lo[0] - plan.reach[0] + COLUMN + i * SPREAD, from.lo[0], from.hi[0], plan.border);
    }
    foldAlongZ(BLOCK, in + ROW(from, row == OUTSIDE ? from.lo[1] : row, 0), columns, row == OUTSIDE,
               to.lo[2] + (int)get_global_id(2), from, RING + RING_TURN, plan, tables, coding);
}

kernel void sweepPass1(SWEEP_ARGUMENTS) {
    if (get_global_id(1) >= EXTENT(to, 1)) {
        return;
    }
    const Tables tables = {levels, taps, weights};
    foldAlongY(BLOCK, RING, RING_TURN, ROWS, plan, tables);
}

kernel void sweepPass2(SWEEP_ARGUMENTS) {
    if (get_global_id(1) >= EXTENT(to, 1)) {
        return;
    }
    const Tables tables = {levels, taps, weights};
    const long row = ROW(to, to.lo[1] + (int)get_global_id(1), to.lo[2] + (int)get_global_id(2));
    foldAlongX(BLOCK, ROWS + plan.reach[0], out + row + to.lo[0] + COLUMN, EXTENT(to, 0) - COLUMN, plan, tables,
               coding);
}

#endif
