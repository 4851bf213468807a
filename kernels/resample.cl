// Takes each voxel from where an affine map puts it in the input. Launched over rows.
// Expects LINEAR (0 or 1) and the defines of rounding.cl; the input is of type OUT too.

#include "rounding.cl"

// A coordinate as a whole number and a fraction from 0 to 1.
typedef struct {
    long whole;
    Real fraction;
} Place;

#if HAS_FP64
typedef double Entry;

INLINE Place placeOf(const Entry* m, int x, int y, int z) {
    const double place = m[0] * x + (m[1] * y + (m[2] * z + m[3]));
    const double below = floor(place);
    const Place parts = {below, place - below};
    return parts;
}
#else
// Float32 would take the wrong one of two voxels, so this has 64 bits on either side of the point.
typedef struct {
    long whole;
    ulong fraction;
} Entry;

INLINE Place placeOf(const Entry* m, int x, int y, int z) {
    const ulong at[3] = {x, y, z};
    // A tie that the entries miss by their own rounding should count as one, as it does in doubles.
    const ulong nudge = 1ul << 30;
    Entry sum = {m[3].whole + (m[3].fraction + nudge < nudge), m[3].fraction + nudge};
    EACH(axis, 3) {
        const ulong part = m[axis].fraction * at[axis];
        sum.fraction += part;
        sum.whole += m[axis].whole * (long)at[axis] + (long)mul_hi(m[axis].fraction, at[axis]) + (sum.fraction < part);
    }
    const Place parts = {sum.whole, (sum.fraction >> 40) * 0x1p-24f};
    return parts;
}
#endif

// Row i gives the input's coordinate i from (x, y, z, 1). Filled by mapArgument in mapping.cpp.
typedef struct {
    Entry rows[3][4];
} Affine;

// A place more than half a voxel beyond `size` gives `outside`. Nearer than that, the edge voxels stand in.
kernel void resample(global OUT* restrict out, Layout to, global const OUT* restrict in, Layout from, Affine map,
                     int4 size, OUT outside) {
    FOR_VOXELS(x, row, to) {
        const int sizes[3] = {size.x, size.y, size.z};
        int low[3];
        WORK share[3];
        bool inside = true;
        UNROLLED for (int axis = 0; axis < 3; ++axis) {
            const Place place = placeOf(map.rows[axis], x, row.y, row.z);
            const int last = sizes[axis] - 1;
            const bool between = place.whole >= 0 && place.whole < last;
            inside &= between || (place.whole == -1 && place.fraction >= 0.5f) ||
                      (place.whole == last && place.fraction <= 0.5f);
            low[axis] = between ? place.whole + (!LINEAR && place.fraction >= 0.5f) : place.whole < 0 ? 0 : last;
            share[axis] = between ? place.fraction : 0;
        }
        OUT value = outside;
        if (inside && !LINEAR) {
            value = in[ROW(from, low[1], low[2]) + low[0]];
        } else if (inside) {
            WORK sum = 0;
            UNROLLED for (int corner = 0; corner < 8; ++corner) {
                const int dx = corner & 1, dy = corner >> 1 & 1, dz = corner >> 2;
                const WORK weight =
                    (dx ? share[0] : 1 - share[0]) * (dy ? share[1] : 1 - share[1]) * (dz ? share[2] : 1 - share[2]);
                if (weight != 0) {
                    sum += weight * in[ROW(from, low[1] + dy, low[2] + dz) + low[0] + dx];
                }
            }
            value = rounded(sum);
        }
        out[AT(to, x, row)] = value;
    }
}
