// The distance to the nearest set bit, by looking outwards along each axis until nothing further off could be nearer.
// That beats distance.cl while distances are short, which in most masks they are. It gives up after 128 steps, and
// then sets `tooFar`. Launched over rows; a work-item owns every COLUMN_STEP-th vector.
// Expects LANES. Cost per voxel: two loads for each step of its distance, on each axis.

#include "bits.cl"

#define Floats JOIN(float, LANES)
#define Ints JOIN(int, LANES)

#if CPU_SCHEDULE
typedef Floats UnalignedFloats __attribute__((aligned(4)));

#else
typedef Floats UnalignedFloats;

#endif

INLINE void storeFloats(global float* to, Floats values, int count) {
    if (!CPU_SCHEDULE || count >= LANES) {
        *(global UnalignedFloats*)to = values;
        return;
    }
    for (int lane = 0; lane < count; ++lane) {
        to[lane] = ((float*)&values)[lane];
    }
}

INLINE Ints laneNumbers(void) {
    Ints numbers;
    UNROLLED for (int lane = 0; lane < LANES; ++lane) {
        ((int*)&numbers)[lane] = lane;
    }
    return numbers;
}

// Counts the boxes of 32 voxels a side, or of 32 x 32 with a `depth` of 1, that hold no bit. Launched over the rows of
// `boxes`.
kernel void countEmptyBoxes(global const uint* restrict words, Layout boxes, Layout bits, int depth,
                            volatile global int* empty) {
    FOR_VOXELS(w, row, boxes) {
        uint found = 0;
        for (int z = row.z * depth; z < min(row.z * depth + depth, bits.hi[2]) && found == 0; ++z) {
            UNROLLED for (int i = 0; i < 32; ++i) {
                found |= words[ROW(bits, min(row.y * 32 + i, bits.hi[1] - 1), z) + w];
            }
        }
        if (found == 0) {
            atomic_inc(empty);
        }
    }
}

// Exact up to 128 steps, and never less than the truth.
kernel void squaresAlongX(global float* restrict out, Layout to, global const uint* restrict words, Layout bits,
                          float weight) {
    FOR_ROWS(row, to) FOR_VECTORS(x, to) {
        global const uint* word = words + AT(bits, x / 32, row);
        const uint before = x >= 32 ? word[-1] : 0;
        const uint after = x / 32 + 1 < bits.hi[0] ? word[1] : 0;
        // From this word's first voxel, the nearest bits in the four words on either side.
        int farLeft = 1000;
        int farRight = 1000;
        _Pragma("unroll 1") for (int apart = 4; apart > 1 && (before == 0 || after == 0); --apart) {
            const uint left = x / 32 >= apart ? word[-apart] : 0;
            const uint right = x / 32 + apart < bits.hi[0] ? word[apart] : 0;
            farLeft = left != 0 ? 32 * apart - highestBit(left) : farLeft;
            farRight = right != 0 ? 32 * apart + lowestBit(right) : farRight;
        }
        farLeft = before != 0 ? 32 - highestBit(before) : farLeft;
        farRight = after != 0 ? 32 + lowestBit(after) : farRight;
        Floats squares;
        UNROLLED for (int lane = 0; lane < LANES; ++lane) {
            const int bit = x % 32 + lane;
            const uint leftwards = *word << (31 - bit);
            const uint rightwards = *word >> bit;
            const int steps = min(leftwards != 0 ? (int)clz(leftwards) : farLeft + bit,
                                  rightwards != 0 ? lowestBit(rightwards) : farRight - bit);
            ((float*)&squares)[lane] = steps < 128 ? weight * (steps * steps) : INFINITY;
        }
        storeFloats(out + AT(to, x, row), squares, to.hi[0] - x);
    }
}

// `certain` is the greatest squared distance that no pass can have missed.
kernel void searchAlongY(global float* restrict out, Layout to, global const float* restrict in, Layout from,
                         float weight, int isLast, float certain, global int* tooFar) {
    bool gaveUp = false;
    FOR_ROWS(row, to) FOR_VECTORS(x, to) {
        global const float* centre = in + AT(from, x, row);
        const int above = row.y - from.lo[1];
        const int below = from.hi[1] - 1 - row.y;
        Floats best = laneNumbers() < to.hi[0] - x ? *(global const UnalignedFloats*)centre : 0;
        for (int step = 1; weight * (step * step) < certain && any(best > weight * (step * step));) {
            UNROLLED for (int i = 0; i < 2; ++i, ++step) {  // A row past the edge is the edge's, but further off.
                const Floats up = *(global const UnalignedFloats*)(centre - min(step, above) * from.rowPitch);
                const Floats down = *(global const UnalignedFloats*)(centre + min(step, below) * from.rowPitch);
                const Floats offered = (up < down ? up : down) + weight * (step * step);
                best = offered < best ? offered : best;
            }
        }
        if (isLast) {
            gaveUp |= any(best > certain);
            best = sqrt(best);
        }
        storeFloats(out + AT(to, x, row), best, to.hi[0] - x);
    }
    if (gaveUp) {
        atomic_or(tooFar, 1);
    }
}
