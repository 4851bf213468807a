// Combines two volumes voxel by voxel, after multiplying each by a weight. Launched over rows.
// Expects FIRST and SECOND (their types), COMBINATION, and the defines of rounding.cl. With COPIES, what masking keeps
// does not pass through WORK, which may be too short for a large label.

#include "rounding.cl"

// Twin of Combination in pointwise.h.
enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, DISTANCE, LESSER, GREATER, HYPOTENUSE, KEEP_WHERE, KEEP_UNLESS };

// Squares that would overflow or vanish are taken at another scale. A power of two leaves the other results as they
// are.
INLINE WORK hypotenuse(WORK a, WORK b) {
    const WORK root = sizeof(WORK) == 4 ? 0x1p10f : 0x1p75f;
    const WORK limit = root * root * root * root * root;
    const WORK factor = limit * root * root * root;
    const WORK larger = fabs(a) > fabs(b) ? fabs(a) : fabs(b);
    const WORK down = larger > limit ? 1 / factor : larger < 1 / limit ? factor : 1;
    const WORK up = larger > limit ? factor : larger < 1 / limit ? 1 / factor : 1;
    a *= down;
    b *= down;
    return sqrt(a * a + b * b) * up;
}

// With `usesConstant` it stands for every voxel of the second volume. It is also what masking leaves.
kernel void combine(global OUT* restrict out, Layout to, global const FIRST* restrict first, Layout firstBox,
                    global const SECOND* restrict second, Layout secondBox, WORK firstWeight, WORK secondWeight,
                    WORK constantValue, int usesConstant) {
    FOR_VOXELS(x, row, to) {
        const WORK a = first[AT(firstBox, x, row)] * firstWeight;
        const WORK b = usesConstant ? constantValue : second[AT(secondBox, x, row)] * secondWeight;
        const bool kept = (b != 0) == (COMBINATION == KEEP_WHERE);
        WORK value;
        switch (COMBINATION) {
            case ADD:
                value = a + b;
                break;
            case SUBTRACT:
                value = a - b;
                break;
            case MULTIPLY:
                value = a * b;
                break;
            case DIVIDE:
                value = a / b;
                break;
            case DISTANCE:
                value = fabs(a - b);
                break;
            case LESSER:
                value = b < a || a != a ? b : a;
                break;
            case GREATER:
                value = b > a || a != a ? b : a;
                break;
            case HYPOTENUSE:
                value = hypotenuse(a, b);
                break;
            default:
                value = kept ? a : constantValue;
        }
        out[AT(to, x, row)] = COPIES && kept ? (OUT)first[AT(firstBox, x, row)] : rounded(value);
    }
}
