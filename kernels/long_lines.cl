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

#define SEGMENTS (ALONG / BLOCK / ITEMS)

#if CPU_SCHEDULE

#define SPACE private
#define PITCH 1
#define FIRST_CELL 0
#define MEET()

INLINE void copyIn(Lanes* cells, int* unused, Strip strip, global const uchar* in, Walk from, Pass pass, ACC outside) {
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
            EACH(line, ACROSS)
            ((ACC*)(cells + i))[line] = ((global const ACC*)in)[at + min(line, strip.lines - 1) * from.pitch[0]];
        }
    }
}

INLINE void copyOut(Lanes* cells, const Lanes* sums, Strip strip, global uchar* out, Walk to, Pass pass,
                    Coding coding) {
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

// Asks for one of `parts` of the strip that is `ahead` lines on, so that it arrives while this one is folded.
INLINE void fetchAhead(int part, int parts, Strip strip, int ahead, global const uchar* voxels, Walk walk, int bytes,
                       bool alongX) {
    const int first = max(strip.first, walk.lo[1]);
    const int length = min(strip.first + strip.length, walk.hi[1]) - first;
    const long next = strip.start + ahead * walk.pitch[0] + first * walk.pitch[1];
    const int share = (length + parts - 1) / parts;
    for (int i = part * share; i < min(part * share + share, length); ++i) {
        __builtin_prefetch(
            (const char*)(size_t)(voxels + bytes * (next + (alongX ? i % ACROSS * walk.pitch[0] + (i & -ACROSS)
                                                                   : i * walk.pitch[1]))),
            0, 2);
    }
}

#else

#define SPACE local
#define PITCH (ACROSS + 1)
#define FIRST_CELL ((int)get_local_id(1) * BLOCK * PITCH + (int)get_local_id(0))
#define MEET() barrier(CLK_LOCAL_MEM_FENCE)

// Neighbouring items take neighbours in memory: along the lines in the last pass, and across them before.
// A batch of loads is under way before the first is used.
#define BATCH 12
#define COPY_ACROSS(Type)                                                                                           \
    {                                                                                                               \
        global const Type* source = (global const Type*)in + strip.start + min(item, strip.lines - 1);              \
        for (int first = get_local_id(1); first < strip.length; first += BATCH * ITEMS) {                           \
            const int start = strip.first + first;                                                                  \
            global const Type* next = source + start * from.pitch[1];                                               \
            Type values[BATCH];                                                                                     \
            if (start >= from.lo[1] && start + (BATCH - 1) * ITEMS < from.hi[1]) {                                  \
                EACH(i, BATCH) values[i] = next[i * ITEMS * from.pitch[1]];                                         \
            } else {                                                                                                \
                EACH(i, BATCH) values[i] = source[twins[min(first + i * ITEMS, strip.length - 1)] * from.pitch[1]]; \
            }                                                                                                       \
            EACH(i, BATCH) {                                                                                        \
                if (first + i * ITEMS < strip.length) {                                                             \
                    cells[(first + i * ITEMS) * PITCH + item] = values[i];                                          \
                }                                                                                                   \
            }                                                                                                       \
        }                                                                                                           \
    }

INLINE void copyIn(local ACC* cells, local int* twins, Strip strip, global const uchar* in, Walk from, Pass pass,
                   ACC outside) {
    const int item = get_local_id(0);
    const int mapping = pass.border == BORDER_CONSTANT ? BORDER_REPLICATE : pass.border;
    for (int i = item + ACROSS * get_local_id(1); i < strip.length; i += ACROSS * ITEMS) {
        twins[i] = throughBorder(strip.first + i, from.lo[1], from.hi[1], mapping);
    }
    MEET();
    if (pass.writesOutput) {
        for (int first = item; first < strip.length; first += 3 * ACROSS) {
            ACC values[3][ACROSS / ITEMS];
            EACH(i, 3) EACH(j, ACROSS / ITEMS) {
                const int line = min((int)get_local_id(1) + j * ITEMS, strip.lines - 1);
                values[i][j] = ((global const ACC*)in + strip.start +
                                line * from.pitch[0])[twins[min(first + i * ACROSS, strip.length - 1)]];
            }
            EACH(i, 3) EACH(j, ACROSS / ITEMS) {
                if (first + i * ACROSS < strip.length) {
                    cells[(first + i * ACROSS) * PITCH + get_local_id(1) + j * ITEMS] = values[i][j];
                }
            }
        }
    } else if (pass.readsInput) {
        COPY_ACROSS(IN)
    } else {
        COPY_ACROSS(ACC)
    }
    MEET();
    for (int i = get_local_id(1); i < strip.length && pass.border == BORDER_CONSTANT; i += ITEMS) {
        if (twins[i] != strip.first + i) {
            cells[i * PITCH + item] = outside;
        }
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
    EACH(j, ACROSS / ITEMS) {
        const int line = get_local_id(1) + j * ITEMS;
        global OUT* target = (global OUT*)out + strip.start + line * to.pitch[0] + strip.first;
        EACH(turn, (ALONG + ACROSS - 1) / ACROSS) {
            const int i = get_local_id(0) + turn * ACROSS;
            if (pass.writesOutput && line < strip.lines && i < strip.length) {
                target[i] = encode(cells[i * PITCH + line], coding);
            }
        }
    }
}

#endif

// With many taps at a time, a GPU's compiler loads each cell once for all the sums that it goes into. `weights` is
// aligned for that.
#define FOLD_TAPS(taps, Weights)                                                                          \
    {                                                                                                     \
        union {                                                                                           \
            Weights all;                                                                                  \
            ACC each[taps];                                                                               \
        } some = {*(global const Weights*)weights};                                                       \
        EACH(tap, taps) EACH(i, BLOCK) held[i] = fold(held[i], cells[(tap + i) * PITCH], some.each[tap]); \
        count -= taps, cells += taps * PITCH, weights += taps;                                            \
    }

INLINE void foldRun(Lanes* sums, SPACE const Lanes* cells, global const ACC* weights, int count) {
    Lanes held[BLOCK];
    EACH(i, BLOCK) held[i] = sums[i];
#if CPU_SCHEDULE
    _Pragma("unroll 1") for (; count > 0; --count, ++cells, ++weights) {
        EACH(i, BLOCK) held[i] = fold(held[i], ((volatile const Lanes*)cells)[i], *weights);
    }
#else
    _Pragma("unroll 1") while (count >= 16) FOLD_TAPS(16, JOIN(ACC, 16));
    _Pragma("unroll 1") while (count >= 4) FOLD_TAPS(4, JOIN(ACC, 4));
    _Pragma("unroll 1") while (count >= 1) FOLD_TAPS(1, ACC);
#endif
    EACH(i, BLOCK) sums[i] = held[i];
}

// `outsides` has what each level is beyond a constant border. Strips are numbered across, along, then by sheet.
kernel void foldLines(global uchar* restrict out, Walk to, global const uchar* restrict in, Walk from, Pass pass,
                      Coding coding, global const Run* restrict runs, global const ACC* restrict weights,
                      global ACC* restrict outsides, uint firstStrip, uint endStrip) {
    SPACE Lanes cells[(ALONG + LONGEST_RUN - 1) * PITCH];
    SPACE int twins[ALONG + LONGEST_RUN - 1];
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
        const Strip results = {to.origin + line * to.pitch[0] + sheet * to.pitch[2], min(ACROSS, to.hi[0] - line),
                               first, min(ALONG, to.hi[1] - first)};
        const int blocks = (results.length + BLOCK - 1) / BLOCK;
        const int segments = CPU_SCHEDULE ? blocks : get_local_id(1) < blocks;
        Lanes sums[SEGMENTS * BLOCK];
        for (int i = 0; i < (CPU_SCHEDULE ? blocks : 1) * BLOCK; ++i) {
            sums[i] = NEUTRAL;
        }
        for (int index = pass.firstRun; index < pass.endRun; ++index) {
            const Run run = runs[index];
            const Strip strip = {
                from.origin + run.source * from.levelPitch + line * from.pitch[0] + sheet * from.pitch[2],
                results.lines, first + run.offset, blocks * BLOCK + run.count - 1};
            copyIn(cells, twins, strip, in, from, pass, outsides[pass.sources + run.source]);
            MEET();
            for (int segment = 0; segment < SEGMENTS && segment < segments; ++segment) {
#if CPU_SCHEDULE
                fetchAhead(segment, segments, strip, ACROSS, in, from, pass.readsInput ? sizeof(IN) : sizeof(ACC),
                           pass.writesOutput);
                fetchAhead(segment, segments, results, 0, out, to, pass.writesOutput ? sizeof(OUT) : sizeof(ACC),
                           pass.writesOutput);
#endif
                foldRun(sums + segment * BLOCK, cells + FIRST_CELL + segment * BLOCK, weights + run.firstWeight,
                        run.count);
            }
            MEET();
        }
        copyOut(cells, sums, results, out, to, pass, coding);
    }
    if (firstStrip == 0 && get_global_id(0) == 0 && get_global_id(1) == 0 && pass.border == BORDER_CONSTANT) {
        Lanes sum = NEUTRAL;
        for (int index = pass.firstRun; index < pass.endRun; ++index) {
            for (int tap = 0; tap < runs[index].count; ++tap) {
                sum = fold(sum, (Lanes)outsides[pass.sources + runs[index].source],
                           weights[runs[index].firstWeight + tap]);
            }
        }
        outsides[pass.target] = *(ACC*)&sum;
    }
}
