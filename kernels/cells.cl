// A Cell is what one register holds: PACK neighbouring voxels, decoded. On a GPU, PACK is 2 for the morphology of 8-
// and 16-bit voxels, as two 16-bit keys, and otherwise 1. On a CPU it is LANES. Expects the algebra's defines, PACK,
// and PTX_MIN_U16X2 (0 or 1).

#include "algebra.cl"

#define FOR_CELLS(x, box)                                                                                   \
    for (int x = (CPU_SCHEDULE ? (box).lo[0] : (box).lo[0] & -PACK) + FIRST_COLUMN * PACK; x < (box).hi[0]; \
         x += COLUMN_STEP * PACK)

#if PACK == LANES

typedef Lanes Cell;
#define NEUTRAL_CELL ((Cell)NEUTRAL)
#define foldCells fold

INLINE Cell greaterCells(Cell a, Cell b) {
    return a < b ? b : a;
}

INLINE Cell splat(ACC value) {
    return (Cell)value;
}

INLINE Cell loadCell(global const IN* from, Coding coding) {
    return decode(LOAD(InLanes, global, from), coding);
}

INLINE void storeCell(global OUT* to, Cell cell, int count, Coding coding) {
    storeSome(to, encode(cell, coding), count);
}

#else

typedef uint Cell;
#define NEUTRAL_CELL 0xffffffffu

INLINE Cell splat(ACC value) {
    return value * 0x10001u;
}

INLINE Cell foldCells(Cell a, Cell b, ACC weight) {
#if PTX_MIN_U16X2
    Cell least;
    __asm__("min.u16x2 %0, %1, %2;" : "=r"(least) : "r"(a), "r"(b));
    return least;
#else
    return as_uint(min(as_ushort2(a), as_ushort2(b)));
#endif
}

INLINE Cell greaterCells(Cell a, Cell b) {
#if PTX_MIN_U16X2
    Cell greatest;
    __asm__("max.u16x2 %0, %1, %2;" : "=r"(greatest) : "r"(a), "r"(b));
    return greatest;
#else
    return as_uint(max(as_ushort2(a), as_ushort2(b)));
#endif
}

// The pair that starts with the second voxel of `left`.
INLINE Cell straddle(Cell left, Cell right) {
    return as_uint((ushort2)(as_ushort2(left).y, as_ushort2(right).x));
}

// `stored` is two voxels as memory holds them.
INLINE Cell decodePair(uint stored, Coding coding) {
    return (sizeof(IN) == 1 ? as_uint((uchar4)(as_uchar4(stored).x, 0, as_uchar4(stored).y, 0)) : stored) ^
           splat(coding.flip);
}

INLINE uint encodePair(Cell cell, Coding coding) {
    cell ^= splat(coding.flip);
    return sizeof(OUT) == 1 ? as_ushort(as_uchar4(cell).xz) : cell;
}

// Rows on a GPU are padded and aligned, so a pair that starts at an even x can always be read and written whole.
INLINE Cell loadCell(global const IN* from, Coding coding) {
    return decodePair(sizeof(IN) == 1 ? *(global const ushort*)from : *(global const uint*)from, coding);
}

INLINE void storeCell(global OUT* to, Cell cell, int count, Coding coding) {
    if (sizeof(OUT) == 1) {
        *(global ushort*)to = encodePair(cell, coding);
    } else {
        *(global uint*)to = encodePair(cell, coding);
    }
}

#endif

// The cell that starts `dx` voxels from `x`, which is aligned on a GPU.
INLINE Cell cellBeside(global const IN* row, int x, int dx, Layout from, Coding coding) {
#if PACK == LANES
    return loadCell(row + x + dx, coding);
#else
    const Cell left = loadCell(row + max(x + (dx & -2), from.lo[0] & -2), coding);
    return dx % 2 == 0 ? left : straddle(left, loadCell(row + x + dx + 1, coding));
#endif
}

// Gathers a cell from PACK `columns` of a row. Any of them may be OUTSIDE; `firstColumn` is read in its place.
INLINE Cell gatherCell(global const IN* row, const int* columns, int firstColumn, Coding coding) {
#if LANES > 1
    IN voxels[LANES];
    ACC known[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        known[lane] = columns[lane] != OUTSIDE;
        voxels[lane] = row[max(columns[lane], firstColumn)];
    }
    const Lanes decoded = decode(LOAD(InLanes, private, voxels), coding);
    return LOAD(Lanes, private, known) != (ACC)0 ? decoded : splat(coding.outside);
#else
    Cell lanes[PACK];
    UNROLLED for (int lane = 0; lane < PACK; ++lane) {
        const ACC decoded = decode(row[max(columns[lane], firstColumn)], coding);
        lanes[lane] = columns[lane] == OUTSIDE ? coding.outside : decoded;
    }
#if PACK == 2
    lanes[0] |= lanes[1] << 16;
#endif
    return lanes[0];
#endif
}
