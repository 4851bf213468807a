// A binary volume as words of 32 voxels. Its layout counts words along x, and bit b of word w is the voxel 32 w + b
// from the left edge. Bits past the right edge are 0.

#include "layout.cl"

INLINE int lowestBit(uint word) {
    return popcount(~word & (word - 1));
}

INLINE int highestBit(uint word) {
    return 31 - clz(word);
}

// The bits from 0 to `bit`.
INLINE uint upTo(int bit) {
    return 0xffffffffu >> (31 - bit);
}
