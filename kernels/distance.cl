// The exact squared distance to the nearest set bit, one axis at a time: along x from the bits themselves, then along y
// and z as the lower envelope of parabolas (Felzenszwalb and Huttenlocher).
// A work-item owns BLOCK neighbouring columns, each with a stack of the parabolas that show.
// Expects BLOCK; FROM_BITS (0 or 1); and RESULT, which is SQUARED, ROOT or CHORD. Cost per voxel: constant.

#include "bits.cl"

#define SQUARED 0
#define ROOT 1
#define CHORD 2  // One more than how far a ball around the nearest bit reaches along z from here, or 0.

#if RESULT == CHORD
typedef uchar Out;
#else
typedef float Out;
#endif

// Twin of the struct in distance_map.cpp. A weight is what a step along that axis costs, squared; 0 forbids the step.
typedef struct {
    Real weights[3];
    Real limit;
} Metric;

// The stack holds what is cheapest to keep: from bits the steps along x, else the squared distance.
#if FROM_BITS
typedef int Stored;
#define NONE INT_MAX
#define HEIGHT(stored) (metric.weights[0] * (stored) * (stored))
#else
typedef float Stored;
#define NONE INFINITY
#define HEIGHT(stored) ((Real)(stored))
#endif

typedef struct {
    int at;
    Stored stored;
} Parabola;

// For each word, the last set bit before it and the first after it, counted from its start. Launched over the rows of
// a box one word wide.
#define NO_BIT (1 << 30)

kernel void findBitsBeside(global int2* restrict beside, Layout starts, global const uint* restrict words,
                           Layout bits) {
    FOR_VOXELS(unused, row, starts) {
        const long first = AT(bits, 0, row);
        for (int w = 0, last = -NO_BIT; w < bits.hi[0]; ++w) {
            beside[first + w].x = last;
            last = words[first + w] != 0 ? highestBit(words[first + w]) - 32 : last == -NO_BIT ? last : last - 32;
        }
        for (int w = bits.hi[0] - 1, next = NO_BIT; w >= 0; --w) {
            beside[first + w].y = next;
            next = words[first + w] != 0 ? lowestBit(words[first + w]) + 32 : next == NO_BIT ? next : next + 32;
        }
    }
}

INLINE int stepsToBit(uint word, int2 beside, int bit) {
    const int before = (word & upTo(bit)) != 0 ? highestBit(word & upTo(bit)) : beside.x;
    const int after = word >> bit != 0 ? bit + lowestBit(word >> bit) : beside.y;
    return min(before == -NO_BIT ? INT_MAX : bit - before, after == NO_BIT ? INT_MAX : after - bit);
}

INLINE Out resultFor(Real squared, Metric metric) {
#if RESULT == CHORD
    const Real rest = metric.limit - squared;
    if (rest < 0 || metric.weights[2] == 0) {
        return rest >= 0;
    }
    int reach = sqrt((float)rest / (float)metric.weights[2]) + 0.5f;
    reach -= metric.weights[2] * reach * reach > rest;
    return reach + 1;
#else
    return RESULT == ROOT ? sqrt((float)squared) : squared;
#endif
}

// The two parabolas on top of a stack are also kept here, so that only dropping one waits for memory.
typedef struct {
    Parabola top;
    Parabola under;
    int depth;
} Stack;

INLINE void drop(Stack* stack, global const Parabola* all, long step) {
    stack->top = stack->under;
    if (--stack->depth >= 2) {
        stack->under = all[(stack->depth - 2) * step];
    }
}

// Whether the top one is hidden between its neighbours.
INLINE bool hides(Parabola next, Stack stack, Metric metric) {
    const Real near = stack.top.at - stack.under.at;
    const Real far = next.at - stack.top.at;
    return (HEIGHT(stack.top.stored) - HEIGHT(stack.under.stored)) * far -
               (HEIGHT(next.stored) - HEIGHT(stack.top.stored)) * near >=
           metric.weights[1] * near * far * (near + far);
}

INLINE Real heightAt(int y, Parabola parabola, Metric metric) {
    return HEIGHT(parabola.stored) + metric.weights[1] * (y - parabola.at) * (y - parabola.at);
}

#define AHEAD (CPU_SCHEDULE ? 1 : 8)  // The rows that are read at once.

// Along y. Without FROM_BITS it works in place on `out`. `to` has whole columns, from `skipped` voxels into the bits.
kernel void envelope(global Out* out, Layout to, global const uint* restrict words, Layout bits,
                     global const int2* restrict beside, int skipped, Metric metric,
                     global Parabola* restrict scratch) {
    const int firstX = get_global_id(0) * BLOCK;
    const int z = to.lo[2] + get_global_id(1);
    const int count = min(BLOCK, EXTENT(to, 0) - firstX);
    const int length = EXTENT(to, 1);
    // A CPU's stacks are each in one piece. A GPU's interleave, so that neighbours' accesses tend to coalesce.
    const long step = CPU_SCHEDULE ? 1 : EXTENT(to, 0);
    const long across = CPU_SCHEDULE ? length | 1 : 1;
    global Parabola* all = scratch + (long)get_global_id(1) * EXTENT(to, 0) * (length | 1) + firstX * across;
    global Out* column = out + ROW(to, to.lo[1], z) + to.lo[0] + firstX;
    Stack stacks[BLOCK];
    UNROLLED for (int i = 0; i < BLOCK; ++i) {
        stacks[i].depth = 0;
    }

    for (int first = 0; first < length; first += AHEAD) {
        for (int i = 0; i < BLOCK && i < count; ++i) {
            Stored read[AHEAD];
            UNROLLED for (int j = 0; j < AHEAD; ++j) {
                const int y = min(first + j, length - 1);
#if FROM_BITS
                const long word = ROW(bits, to.lo[1] + y, z) + (skipped + firstX) / 32;
                read[j] = stepsToBit(words[word], beside[word], (skipped + firstX) % 32 + i);
                read[j] = metric.weights[0] == 0 && read[j] != 0 ? NONE : read[j];
#else
                read[j] = column[y * to.rowPitch + i];
#endif
            }
            Stack stack = stacks[i];
            UNROLLED for (int j = 0; j < AHEAD; ++j) {
                const Parabola next = {first + j, read[j]};
                if (next.at < length && metric.weights[1] == 0) {
                    column[next.at * to.rowPitch + i] =
                        resultFor(next.stored == NONE ? INFINITY : HEIGHT(next.stored), metric);
                } else if (next.at < length && next.stored != NONE) {
                    while (stack.depth >= 2 && hides(next, stack, metric)) {
                        drop(&stack, all + i * across, step);
                    }
                    stack.under = stack.top;
                    stack.top = all[i * across + stack.depth++ * step] = next;
                }
            }
            stacks[i] = stack;
        }
    }

    for (int y = length - 1; y >= 0 && metric.weights[1] != 0; --y) {
        for (int i = 0; i < BLOCK && i < count; ++i) {
            Real best = stacks[i].depth > 0 ? heightAt(y, stacks[i].top, metric) : INFINITY;
            while (stacks[i].depth >= 2 && heightAt(y, stacks[i].under, metric) <= best) {
                best = heightAt(y, stacks[i].under, metric);
                drop(stacks + i, all + i * across, step);
            }
            column[y * to.rowPitch + i] = resultFor(best, metric);
        }
    }
}
