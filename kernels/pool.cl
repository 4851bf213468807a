// Reduces each block of `factors` voxels to one, skipping NaN. Launched over rows; a work-item owns SPAN voxels at a
// time, so that a CPU reads whole cache lines. Expects VOXEL, POOLING, IN_INTEGERS (0 or 1, for a mean), and the
// defines of rounding.cl.

#include "rounding.cl"

// Twin of Pooling in mapping.h.
enum { MAXIMUM, MINIMUM, MEAN };

#define SPAN (CPU_SCHEDULE ? 256 : 1)

#if IN_INTEGERS
typedef long Pooled;

// Rounds half to even, if it has to.
INLINE OUT meanOf(long sum, int count) {
    const long whole = sum / count - (sum % count < 0);
    const long rest = sum - whole * count;
    return INTEGER_OUT ? (OUT)(whole + (2 * rest + (whole & 1) > count))
                       : (OUT)((WORK)(sum / count) + (WORK)(sum % count) / count);
}
#else
typedef WORK Pooled;

INLINE OUT meanOf(WORK sum, int count) {
    return rounded(sum / count);
}
#endif

kernel void pool(global OUT* restrict out, Layout to, global const VOXEL* restrict in, Layout from, int4 factors) {
    FOR_ROWS(row, to) {
        for (int x = to.lo[0] + FIRST_COLUMN * SPAN; x < to.hi[0]; x += COLUMN_STEP * SPAN) {
            const int span = min(SPAN, to.hi[0] - x);
            Pooled results[SPAN];
            int counts[SPAN];
            for (int i = 0; i < span; ++i) {
                results[i] = POOLING == MEAN ? 0.0f : POOLING == MAXIMUM ? -INFINITY : INFINITY;
                counts[i] = 0;
            }
            for (int line = 0; line < factors.y * factors.z; ++line) {
                global const VOXEL* source =
                    in + ROW(from, row.y * factors.y + line % factors.y, row.z * factors.z + line / factors.y) +
                    x * factors.x;
                for (int dx = 0; dx < factors.x; ++dx) {
                    for (int i = 0; i < span; ++i) {
                        const Pooled value = source[i * factors.x + dx];
                        const bool better = POOLING == MAXIMUM ? value > results[i] : value < results[i];
                        results[i] = POOLING == MEAN ? results[i] + (value == value ? value : 0)
                                     : better        ? value
                                                     : results[i];
                        counts[i] += value == value;
                    }
                }
            }
            for (int i = 0; i < span; ++i) {
                out[AT(to, x + i, row)] = counts[i] == 0    ? rounded(NAN)
                                          : POOLING == MEAN ? meanOf(results[i], counts[i])
                                                            : rounded(results[i]);
            }
        }
    }
}
