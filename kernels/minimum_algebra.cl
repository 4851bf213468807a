// The arithmetic of morphology. Voxels become unsigned keys that sort as they do, with NaN last, so an integer minimum
// serves every type. Complementing the keys turns it into a maximum, so erosion and dilation are one program.
// Expects IN, OUT and ACC (all the unsigned type of a voxel's size) and FLOATING (0 or 1).

#include "lanes.cl"

DECLARE_LANES(InLanes, IN);
DECLARE_LANES(OutLanes, OUT);
DECLARE_LANES(Lanes, ACC);

#define WEIGHTED 0
#define NEUTRAL ((ACC) ~(ACC)0)
#define TOP_BIT ((ACC)((ACC)1 << (8 * sizeof(ACC) - 1)))
#define INFINITY_BITS ((ACC)(sizeof(ACC) == 8 ? 0x7ff0000000000000UL : 0x7f800000UL))

// Filled by Arithmetic, in arithmetic.cpp.
typedef struct {
    ACC outside;  // The key of the constant border.
    ACC flip;
} Coding;

INLINE Lanes lesser(Lanes a, Lanes b) {
    return a < b ? a : b;
}

INLINE Lanes fold(Lanes sum, Lanes value, ACC weight) {
    return lesser(sum, value);
}

#if FLOATING
INLINE Lanes allOnesIfTopBit(Lanes bits) {
    return (Lanes)((ACC)0) - (bits >> (8 * sizeof(ACC) - 1));
}

INLINE Lanes decode(InLanes bits, Coding coding) {
    const Lanes key = bits ^ (allOnesIfTopBit(bits) | TOP_BIT) ^ coding.flip;
    return (bits & (ACC)~TOP_BIT) > INFINITY_BITS ? (Lanes)NEUTRAL : key;
}

INLINE OutLanes encode(Lanes key, Coding coding) {
    key ^= coding.flip;
    return key ^ (allOnesIfTopBit(~key) | TOP_BIT);
}
#else
INLINE Lanes decode(InLanes bits, Coding coding) {
    return bits ^ coding.flip;
}

INLINE OutLanes encode(Lanes key, Coding coding) {
    return key ^ coding.flip;
}
#endif
