// A value of type WORK as an OUT: integers round half to even and saturate, and take NaN as 0.
// Expects WORK (float or double), OUT and INTEGER_OUT (0 or 1).

#include "layout.cl"

INLINE OUT rounded(WORK value) {
#if INTEGER_OUT
    return JOIN(JOIN(convert_, OUT), _sat_rte)(value == value ? value : 0);
#else
    return value;
#endif
}
