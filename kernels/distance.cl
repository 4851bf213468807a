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

INLINE int stepsToBit(global const uint* words, int count, int x) {
    int steps = NONE;
    uint word = words[x / 32] & upTo(x % 32);
    int w = x / 32;
    while (word == 0 && w > 0) {
        word = words[--w];
    }
    steps = word != 0 ? x - 32 * w - highestBit(word) : steps;
    word = words[w = x / 32] & ~upTo(x % 32);
    while (word == 0 && w + 1 < count && 32 * w + 32 - x < steps) {
        word = words[++w];
    }
    return word != 0 ? min(steps, 32 * w + lowestBit(word) - x) : steps;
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

// Along y. Without FROM_BITS it works in place on `out`. `to` has whole columns.
kernel void envelope(global Out* out, Layout to, global const uint* restrict words, Layout bits, Metric metric,
                     global Parabola* restrict scratch) {
    const int firstX = get_global_id(0) * BLOCK;
    const int z = to.lo[2] + get_global_id(1);
    const int count = min(BLOCK, EXTENT(to, 0) - firstX);
    const int length = EXTENT(to, 1);
    // A CPU's stacks are each in one piece. A GPU's interleave, so that neighbours' accesses tend to coalesce.
    const long step = CPU_SCHEDULE ? 1 : (int)get_global_size(0);  // A plane may have over 2^31 voxels.
    const int across = CPU_SCHEDULE ? length | 1 : 1;
    global Parabola* stacks =
        scratch + (long)get_global_id(1) * get_global_size(0) * BLOCK * (length | 1) + (long)firstX * across;
    global Out* column = out + ROW(to, to.lo[1], z) + to.lo[0] + firstX;
    const Real weight = metric.weights[1];
    int depths[BLOCK];
    UNROLLED for (int i = 0; i < BLOCK; ++i) {
        depths[i] = 0;
    }

    for (int y = 0; y < length; ++y) {
        for (int i = 0; i < count; ++i) {
#if FROM_BITS
            Stored stored = stepsToBit(words + ROW(bits, to.lo[1] + y, z), bits.hi[0], firstX + i);
            stored = metric.weights[0] == 0 && stored != 0 ? NONE : stored;
#else
            const Stored stored = column[y * to.rowPitch + i];
#endif
            if (weight == 0) {
                column[y * to.rowPitch + i] = resultFor(stored == NONE ? INFINITY : HEIGHT(stored), metric);
            } else if (stored != NONE) {
                global Parabola* stack = stacks + i * across;
                int depth = depths[i];
                for (; depth >= 2; --depth) {  // The top one goes if it is hidden between its neighbours.
                    const Parabola a = stack[(depth - 2) * step];
                    const Parabola b = stack[(depth - 1) * step];
                    const Real near = b.at - a.at;
                    const Real far = y - b.at;
                    if ((HEIGHT(b.stored) - HEIGHT(a.stored)) * far - (HEIGHT(stored) - HEIGHT(b.stored)) * near <
                        weight * near * far * (near + far)) {
                        break;
                    }
                }
                stack[depth * step] = (Parabola){y, stored};
                depths[i] = depth + 1;
            }
        }
    }

    for (int y = length - 1; y >= 0 && weight != 0; --y) {
        for (int i = 0; i < count; ++i) {
            global const Parabola* stack = stacks + i * across;
            Real best = INFINITY;
            for (int depth = depths[i]; depth > 0; --depth) {
                const Parabola top = stack[(depth - 1) * step];
                const Real height = HEIGHT(top.stored) + weight * (y - top.at) * (y - top.at);
                if (height > best) {
                    break;
                }
                best = height;
                depths[i] = depth;
            }
            column[y * to.rowPitch + i] = resultFor(best, metric);
        }
    }
}
