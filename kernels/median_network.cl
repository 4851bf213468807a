// Runs a selection network (see selection_network.h) on a padded input. It does not skip NaN, but reports it.
// Launched over the rows of `tiles`, whose y and z count tiles; a work-item owns every COLUMN_STEP-th cell of a tile.
// Expects the defines of cells.cl with MINIMUM. Given SLOTS and INSTRUCTIONS, which calls the macros below, the slots
// are registers. Otherwise a CPU reads its instructions from tables, in cells that are wide enough to hide that.
// Cost per cell: an exchange for each instruction.

#include "cells.cl"

// The last tile on an axis overlaps the one before.
INLINE long cornerOf(Layout volume, RowCursor row, Layout to, int4 tile) {
    return ROW(volume, min(to.lo[1] + row.y * tile.y, to.hi[1] - tile.y),
               min(to.lo[2] + row.z * tile.z, to.hi[2] - tile.z));
}

// `greatest` is of the keys that were loaded for a cell, of which `count` voxels are in the result.
INLINE void reportNaN(Cell greatest, int count, global int* foundNaN) {
    for (int lane = 0; FLOATING && lane < min(LANES, count); ++lane) {
        if (((ACC*)&greatest)[lane] == NEUTRAL) {
            atomic_or(foundNaN, 1);
        }
    }
}

#define NETWORK_ARGUMENTS                                                                                    \
    global OUT *restrict out, Layout tiles, Layout to, int4 tile, global const IN *restrict in, Layout from, \
        Coding coding, global int *foundNaN

#ifndef INSTRUCTIONS

// Twins of the structs in median_network.cpp. Slots are counted in bytes.
typedef struct {
    long place;  // From the tile's corner.
    int slot;
    int stores;     // Or else it loads.
    int exchanges;  // How many follow.
} Move;

typedef struct {
    uint lower;
    uint higher;
    uint first;
    uint second;
} Exchange;

#define SLOT(offset) (*(local Cell*)(slots + (offset)))

kernel void medianByNetwork(NETWORK_ARGUMENTS, global const Move* restrict moves, int count,
                            global const Exchange* restrict exchanges, local Cell* restrict memory) {
    local uchar* slots = (local uchar*)memory;
    FOR_ROWS(row, tiles) FOR_CELLS(x, tiles) {
        global const IN* source = in + cornerOf(from, row, to, tile) + x;
        global OUT* target = out + cornerOf(to, row, to, tile) + x;
        global const Exchange* next = exchanges;
        Cell greatest = (ACC)0;
        for (global const Move* move = moves; move < moves + count; ++move) {
            if (move->stores) {
                storeCell(target + move->place, SLOT(move->slot), to.hi[0] - x, coding);
            } else {
                const Cell cell = SLOT(move->slot) = loadCell(source + move->place, coding);
                greatest = FLOATING ? greaterCells(greatest, cell) : greatest;
            }
            for (global const Exchange* end = next + move->exchanges; next < end; ++next) {
                const Exchange step = *next;
                const Cell a = SLOT(step.first);
                const Cell b = SLOT(step.second);
                SLOT(step.lower) = lesser(a, b);
                SLOT(step.higher) = greaterCells(a, b);
            }
        }
        reportNaN(greatest, to.hi[0] - x, foundNaN);
    }
}

#else

#define LOAD_VOXELS(to, dx, dy, dz)                                                                  \
    slots[to] = cellBeside(source + dy * from.rowPitch + dz * from.planePitch, x, dx, from, coding); \
    greatest = FLOATING ? greaterCells(greatest, slots[to]) : greatest;
#define STORE_VOXELS(first, dy, dz) \
    storeCell(target + dy * to.rowPitch + dz * to.planePitch, slots[first], room, coding);
#define LEAST(to, first, second) slots[to] = foldCells(slots[first], slots[second], 0);
#define GREATEST(to, first, second) slots[to] = greaterCells(slots[first], slots[second]);
#define EXCHANGE(to, higher, first, second)            \
    spare = greaterCells(slots[first], slots[second]); \
    LEAST(to, first, second) slots[higher] = spare;

kernel void medianByNetwork(NETWORK_ARGUMENTS) {
    FOR_ROWS(row, tiles) FOR_CELLS(x, tiles) {
        global const IN* source = in + cornerOf(from, row, to, tile);
        global OUT* target = out + cornerOf(to, row, to, tile) + x;
        Cell slots[SLOTS];
        Cell spare;
        Cell greatest = (ACC)0;
        const int room = to.hi[0] - x;
        INSTRUCTIONS
        reportNaN(greatest, room, foundNaN);
    }
}

#endif
