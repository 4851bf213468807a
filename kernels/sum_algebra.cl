// The arithmetic of linear filters: weighted sums in ACC, then sum * scale / divisor + delta, rounded and saturated.
// Expects IN, OUT, ACC (float, double or long), FLOATING (of IN), INTEGER_ACC, INTEGER_OUT, OUT_BYTES, and OUT_MIN and
// OUT_MAX for integers.

#include "lanes.cl"

DECLARE_LANES(InLanes, IN);
DECLARE_LANES(OutLanes, OUT);
DECLARE_LANES(Lanes, ACC);

#define WEIGHTED 1
#define NEUTRAL ((ACC)0)

// Filled by Arithmetic, in arithmetic.cpp.
typedef struct {
    ACC outside;  // The value of the constant border.
    ACC scale;
    ACC divisor;  // Positive.
    ACC reciprocal;
    ACC delta;
    ACC truncates;
} Coding;

INLINE Lanes decode(InLanes voxels, Coding coding) {
    return CONVERT(ACC, )(voxels);
}

// Every schedule on one device must round alike, so a GPU's compiler is given no choice about fusing.
INLINE Lanes multiplyAdd(Lanes a, ACC b, Lanes c) {
#if INTEGER_ACC || CPU_DEVICE
    return a * b + c;
#else
    return fma(a, (Lanes)b, c);
#endif
}

INLINE Lanes fold(Lanes sum, Lanes value, ACC weight) {
    return multiplyAdd(value, weight, sum);
}

#if INTEGER_ACC
INLINE OutLanes encode(Lanes sum, Coding coding) {
    const Lanes zero = 0L;
    const Lanes one = 1L;
    sum *= coding.scale;
    Lanes whole = sum / coding.divisor;
    whole -= sum < whole * coding.divisor ? one : zero;
    const Lanes rest = sum - whole * coding.divisor;
    whole += coding.delta;
    if (coding.truncates) {
        whole += rest != zero && whole < zero ? one : zero;
    } else {
        whole += rest + (whole & one) > coding.divisor - rest ? one : zero;
    }
    return CONVERT(OUT, _sat)(whole);
}
#elif INTEGER_OUT
INLINE OutLanes encode(Lanes sum, Coding coding) {
    Lanes value;
    if (coding.divisor == 1) {
        value = multiplyAdd(sum, coding.scale, (Lanes)coding.delta);
    } else {
        // One Newton step makes the quotient correctly rounded, which OpenCL's division need not be.
        const Lanes dividend = sum * coding.scale;
        const Lanes guess = dividend * coding.reciprocal;
        value = fma(fma(guess, (Lanes)-coding.divisor, dividend), (Lanes)coding.reciprocal, guess) + coding.delta;
    }
#if FLOATING
    value = value == value ? value : (Lanes)NEUTRAL;
#endif
#if CPU_SCHEDULE && OUT_BYTES < 4
    // PoCL's saturating conversions go lane by lane. Adding and taking away 1.5 * 2^mantissa rounds half to even.
    const ACC shifter = sizeof(ACC) == 4 ? 0x1.8p23f : 0x1.8p52f;
    value = value > (ACC)OUT_MIN ? value : (Lanes)((ACC)OUT_MIN);
    value = value < (ACC)OUT_MAX ? value : (Lanes)((ACC)OUT_MAX);
    value = coding.truncates != 0 ? value : value + shifter - shifter;
    return CONVERT(OUT, )(CONVERT(int, )(value));
#else
    return coding.truncates != 0 ? CONVERT(OUT, _sat_rtz)(value) : CONVERT(OUT, _sat_rte)(value);
#endif
}
#else
INLINE OutLanes encode(Lanes sum, Coding coding) {
    return CONVERT(OUT, )(multiplyAdd(sum, coding.scale, (Lanes)coding.delta));
}
#endif
