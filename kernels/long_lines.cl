// One level of one pass of a sweep of sums (see sweep.h), along any axis. A work-group owns ALONG results in each of
// ACROSS lines. It copies a strip of those lines to where they lie side by side, through the border and turned if they
// run along x, and folds the taps over that in the order of sweep.cl. A work-item owns BLOCK sums at a time.
// Expects the defines of sum_algebra.cl; ACROSS, ALONG, BLOCK, LONGEST_RUN, and ITEMS, the work-items along a line.
// Cost per voxel: a multiply-add for each tap.

#include "algebra.cl"

// Twins of the structs in long_lines.cpp.
typedef struct {
    int source;
    int offset;
    int firstWeight;
    int count;
} Run;

typedef struct {  // Its axes run across the lines, along them, and from sheet to sheet.
    long origin;
    long levelPitch;
    long pitch[3];
    int lo[3];
    int hi[3];
} Walk;

typedef struct {
    int firstRun;
    int endRun;
    int readsInput;
    int writesOutput;
    int sources;
    int target;
    int border;
} Pass;

typedef struct {
    long start;  // Of voxel 0 of its first line.
    int lines;
    int first;  // Along the lines.
    int length;
} Strip;

#define EACH(i, count) UNROLLED for (int i = 0; i < (count); ++i)
#define SEGMENTS (ALONG / BLOCK / ITEMS)

#if CPU_SCHEDULE

#define SPACE private
#define PITCH 1
#define FIRST_CELL 0
#define MEET()

INLINE void copyIn(Lanes* cells, Strip strip, global const uchar* in, Walk from, Pass pass, ACC outside) {
    const int inside = clamp(from.lo[1] - strip.first, 0, strip.length);
    const int beyond = clamp(from.hi[1] - strip.first, inside, strip.length);
    for (int line = 0; line < ACROSS && pass.writesOutput; ++line) {
        const long start = strip.start + min(line, strip.lines - 1) * from.pitch[0] + strip.first;
        _Pragma("unroll 8") for (int i = inside; i < beyond; ++i) {
            ((ACC*)(cells + i))[line] = ((global const ACC*)in)[start + i];
        }
    }
    for (int i = 0; i < strip.length; ++i) {
        const int twin = throughBorder(strip.first + i, from.lo[1], from.hi[1], pass.border);
        const long at = strip.start + twin * from.pitch[1];
        if (twin == OUTSIDE) {
            cells[i] = outside;
        } else if (!pass.writesOutput) {
            cells[i] = pass.readsInput ? CONVERT(ACC, )(LOAD(InLanes, global, (global const IN*)in + at))
                                       : LOAD(Lanes, global, (global const ACC*)in + at);
        } else if (twin >= strip.first + inside && twin < strip.first + beyond) {
            cells[i] = cells[twin - strip.first];
        } else {
            EACH(line, ACROSS)((ACC*)(cells + i))[line] = ((global const ACC*)in)[at + min(line, strip.lines - 1) * from.pitch[0]];
        }
    }
}

INLINE void copyOut(Lanes* cells, const Lanes* sums, Strip strip, global uchar* out, Walk to, Pass pass, Coding coding) {
    for (int i = 0; i < strip.length && !pass.writesOutput; ++i) {
        global ACC* target = (global ACC*)out + strip.start + (strip.first + i) * to.pitch[1];
        for (int line = 0; line < strip.lines && strip.lines < ACROSS; ++line) {
            target[line] = ((const ACC*)(sums + i))[line];
        }
        if (strip.lines == ACROSS) {
            STORE(Lanes, global, target, sums[i]);
        }
    }
    for (int i = 0; i < strip.length && pass.writesOutput; ++i) {
        *(OutLanes*)(cells + i) = encode(sums[i], coding);
    }
    for (int line = 0; line < strip.lines && pass.writesOutput; ++line) {
        global OUT* target = (global OUT*)out + strip.start + line * to.pitch[0] + strip.first;
        _Pragma("unroll 8") for (int i = 0; i < strip.length; ++i) {
            target[i] = ((const OUT*)(cells + i))[line];
        }
    }
}

#else

#define SPACE local
#define PITCH (ACROSS + 1)
#define FIRST_CELL ((int)get_local_id(1) * BLOCK * PITCH + (int)get_local_id(0))
#define MEET() barrier(CLK_LOCAL_MEM_FENCE)

// Neighbouring items take neighbours in memory: along the lines in the last pass, and across them before.
#define FOR_CELLS_OF(strip, alongX, line, i)                                                                     \
    for (int i = get_local_id(!(alongX)); i < (strip).length; i += (alongX) ? ACROSS : ITEMS)                     \
        _Pragma("unroll") for (int turn = 0, line = get_local_id(alongX); turn < ((alongX) ? ACROSS / ITEMS : 1); \
                               ++turn, line += ITEMS)

#define COPY_IN(alongX, Type)                                                                          \
    _Pragma("unroll 4") FOR_CELLS_OF(strip, alongX, line, i) {                                         \
        const int twin = whole ? strip.first + i                                                       \
                               : throughBorder(strip.first + i, from.lo[1], from.hi[1], pass.border); \
        const long at = strip.start + min(line, strip.lines - 1) * from.pitch[0] +                     \
                        max(twin, from.lo[1]) * from.pitch[1];                                         \
        const ACC value = ((global const Type*)in)[at];                                                \
        cells[i * PITCH + line] = twin == OUTSIDE ? outside : value;                                   \
    }

INLINE void copyIn(local ACC* cells, Strip strip, global const uchar* in, Walk from, Pass pass, ACC outside) {
    const bool whole = strip.first >= from.lo[1] && strip.first + strip.length <= from.hi[1];
    if (pass.writesOutput) {
        COPY_IN(1, ACC)
    } else if (pass.readsInput) {
        COPY_IN(0, IN)
    } else {
        COPY_IN(0, ACC)
    }
}

INLINE void copyOut(local ACC* cells, const ACC* sums, Strip strip, global uchar* out, Walk to, Pass pass,
                    Coding coding) {
    const int first = get_local_id(1) * BLOCK;
    if (!pass.writesOutput && get_local_id(0) < strip.lines) {
        global ACC* target = (global ACC*)out + strip.start + (strip.first + first) * to.pitch[1] + get_local_id(0);
        EACH(i, BLOCK) if (first + i < strip.length) target[i * to.pitch[1]] = sums[i];
    }
    if (pass.writesOutput) {
        EACH(i, BLOCK) cells[FIRST_CELL + i * PITCH] = sums[i];
    }
    MEET();
    FOR_CELLS_OF(strip, 1, line, i) {
        if (pass.writesOutput && line < strip.lines) {
            ((global OUT*)out)[strip.start + line * to.pitch[0] + strip.first + i] = encode(cells[i * PITCH + line], coding);
        }
    }
}

#endif

// Eight taps at a time, a GPU's compiler loads each cell once for all the sums that it goes into.
INLINE void foldRun(Lanes* sums, SPACE const Lanes* cells, global const ACC* restrict weights, int count) {
    Lanes held[BLOCK];
    EACH(i, BLOCK) held[i] = sums[i];
    for (; !CPU_SCHEDULE && count >= 8; count -= 8, cells += 8 * PITCH, weights += 8) {
        EACH(tap, 8) EACH(i, BLOCK) held[i] = fold(held[i], cells[(tap + i) * PITCH], weights[tap]);
    }
    _Pragma("unroll 1") for (; count > 0; --count, cells += PITCH, ++weights) {
        EACH(i, BLOCK) held[i] = fold(held[i], ((volatile SPACE const Lanes*)cells)[i * PITCH], *weights);
    }
    EACH(i, BLOCK) sums[i] = held[i];
}

// `outsides` has what each level is beyond a constant border. Strips are numbered across, along, then by sheet.
kernel void foldLines(global uchar* restrict out, Walk to, global const uchar* restrict in, Walk from, Pass pass,
                      Coding coding, global const Run* restrict runs, global const ACC* restrict weights,
                      global ACC* restrict outsides, uint firstStrip, uint endStrip) {
    SPACE Lanes cells[(ALONG + LONGEST_RUN - 1) * PITCH];
    const uint across = (EXTENT(to, 0) + ACROSS - 1) / ACROSS;
    const uint along = (EXTENT(to, 1) + ALONG - 1) / ALONG;
    const uint share = CPU_SCHEDULE ? (endStrip - firstStrip + get_num_groups(0) - 1) / get_num_groups(0) : 1;
    for (uint taken = 0; taken < share; ++taken) {
        const uint number = firstStrip + get_group_id(0) * share + taken;
        if (CPU_SCHEDULE && number >= endStrip) {
            break;
        }
        const int line = to.lo[0] + number % across * ACROSS;
        const int first = to.lo[1] + number / across % along * ALONG;
        const int sheet = to.lo[2] + number / across / along;
        const Strip results = {to.origin + line * to.pitch[0] + sheet * to.pitch[2], min(ACROSS, to.hi[0] - line), first,
                               min(ALONG, to.hi[1] - first)};
        const int blocks = (results.length + BLOCK - 1) / BLOCK;
        const int segments = CPU_SCHEDULE ? blocks : get_local_id(1) < blocks;
        Lanes sums[SEGMENTS * BLOCK];
        for (int i = 0; i < (CPU_SCHEDULE ? blocks : 1) * BLOCK; ++i) {
            sums[i] = NEUTRAL;
        }
        for (int index = pass.firstRun; index < pass.endRun; ++index) {
            const Run run = runs[index];
            const Strip strip = {from.origin + run.source * from.levelPitch + line * from.pitch[0] + sheet * from.pitch[2],
                                 results.lines, first + run.offset, blocks * BLOCK + run.count - 1};
            copyIn(cells, strip, in, from, pass, outsides[pass.sources + run.source]);
            MEET();
            for (int segment = 0; segment < SEGMENTS && segment < segments; ++segment) {
                foldRun(sums + segment * BLOCK, cells + FIRST_CELL + segment * BLOCK, weights + run.firstWeight, run.count);
            }
            MEET();
        }
        copyOut(cells, sums, results, out, to, pass, coding);
    }
    if (firstStrip == 0 && get_global_id(0) == 0 && get_global_id(1) == 0 && pass.border == BORDER_CONSTANT) {
        Lanes sum = NEUTRAL;
        for (int index = pass.firstRun; index < pass.endRun; ++index) {
            for (int tap = 0; tap < runs[index].count; ++tap) {
                sum = fold(sum, (Lanes)outsides[pass.sources + runs[index].source], weights[runs[index].firstWeight + tap]);
            }
        }
        outsides[pass.target] = *(ACC*)&sum;
    }
}
