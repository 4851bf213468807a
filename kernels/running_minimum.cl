// The minimum over a window of 2 * radius + 1 voxels along one axis, at a cost that hardly depends on the radius.
// Expects the defines of cells.cl with MINIMUM, and BATCH, the number of loads that an item keeps in flight.

#include "cells.cl"

// Along y, by van Herk's and Gil and Werman's method: cut into blocks as long as the window, any window is the end of
// one block and the start of the next. A work-item owns a cell in `length` rows, and a window's worth of local memory.
// Cost per voxel: three minima.
kernel void minimumAlongY(global const IN* restrict in, Layout from, global OUT* restrict out, Layout to, Coding coding,
                          int border, int radius, int length, local Cell* memory) {
    const int x = (CPU_SCHEDULE ? to.lo[0] : to.lo[0] & -PACK) + (int)get_global_id(0) * PACK;
    const int z = to.lo[2] + (int)get_global_id(1);
    const int firstY = to.lo[1] + (int)get_global_id(2) * length;
    const int endY = min(firstY + length, to.hi[1]);
    if (x >= to.hi[0]) {
        return;
    }
    const int window = 2 * radius + 1;
    const int stride = get_local_size(0);
    local Cell* block = memory + get_local_id(0);
    global const IN* source = in + ROW(from, 0, z) + x;
    global OUT* target = out + ROW(to, 0, z) + x;

    // Each slot holds the minimum from there to the end of the last block, until the new block overwrites it.
    for (int start = firstY - radius; start < endY + radius; start += window) {
        const int count = min(window, endY + radius - start);
        Cell head = NEUTRAL_CELL;
        for (int done = 0; done < count; done += BATCH) {
            const int y = start + done;
            Cell cells[BATCH];
            if (y >= from.lo[1] && y + BATCH <= from.hi[1]) {
                EACH(i, BATCH) cells[i] = loadCell(source + (y + min(i, count - done - 1)) * from.rowPitch, coding);
            } else {
                EACH(i, BATCH) {
                    const int row = throughBorder(y + i, from.lo[1], from.hi[1], border);
                    cells[i] = row == OUTSIDE ? splat(coding.outside) : loadCell(source + row * from.rowPitch, coding);
                }
            }
            EACH(i, BATCH) {
                const int slot = done + i;
                if (slot < count) {
                    head = foldCells(head, cells[i], 0);
                    if (y + i - radius >= firstY) {
                        const Cell least = slot + 1 < window ? foldCells(head, block[(slot + 1) * stride], 0) : head;
                        storeCell(target + (y + i - radius) * to.rowPitch, least, to.hi[0] - x, coding);
                    }
                    block[slot * stride] = cells[i];
                }
            }
        }
        if (start + window < endY + radius) {
            Cell tail = NEUTRAL_CELL;
            _Pragma("unroll 4") for (int slot = window - 1; slot > 0; --slot) {
                tail = foldCells(tail, block[slot * stride], 0);
                block[slot * stride] = tail;
            }
        }
    }
}

// The cell that starts `at` voxels into `row`.
INLINE Cell cellAt(local const Cell* row, int cell, int at) {
#if PACK == LANES
    return LOAD(Lanes, local, (local const ACC*)(row + cell) + at);
#else
    const Cell left = row[cell + at / 2];
    return at % 2 ? straddle(left, row[cell + at / 2 + 1]) : left;
#endif
}

// The minimum over `span` voxels, from a row whose voxels each hold the minimum over `held`, which is at least span
// / 4.
INLINE Cell widened(local const Cell* row, int cell, int at, int held, int span) {
    Cell least = foldCells(cellAt(row, cell, at), cellAt(row, cell, at + span - held), 0);
    if (span > 2 * held) {
        least = foldCells(least, cellAt(row, cell, at + held), 0);
    }
    return span > 3 * held ? foldCells(least, cellAt(row, cell, at + 2 * held), 0) : least;
}

// Along x, where the lanes of a cell are not independent: windows of 4, 16, 64... voxels, each from four of the last.
// A work-group owns `width` cells of BATCH rows, held twice in local memory with `pitch` cells a row.
// Cost per voxel: three minima for each factor of four in the window.
kernel void minimumAlongX(global const IN* restrict in, Layout from, global OUT* restrict out, Layout to, Coding coding,
                          int border, int radius, int width, int pitch, local Cell* memory) {
    const int firstX = (CPU_SCHEDULE ? to.lo[0] : to.lo[0] & -PACK) + (int)get_group_id(0) * width * PACK;
    const int firstY = to.lo[1] + (int)get_group_id(1) * BATCH;
    const int z = to.lo[2] + (int)get_group_id(2);
    const int halo = (radius + PACK - 1) / PACK;
    const int item = CPU_SCHEDULE ? 0 : get_local_id(0);
    const int step = CPU_SCHEDULE ? 1 : get_local_size(0);
    local Cell* rows = memory;
    local Cell* spare = memory + BATCH * pitch;

    for (int cell = item; cell < width + 2 * halo; cell += step) {
        const int x = firstX + (cell - halo) * PACK;
        Cell cells[BATCH];
        if (x >= from.lo[0] && x + PACK <= from.hi[0]) {
            EACH(i, BATCH) cells[i] = loadCell(in + ROW(from, min(firstY + i, to.hi[1] - 1), z) + x, coding);
        } else if (border == BORDER_CONSTANT && (x + PACK <= from.lo[0] || x >= from.hi[0])) {
            EACH(i, BATCH) cells[i] = splat(coding.outside);
        } else {
            int columns[PACK];
            for (int lane = 0; lane < PACK; ++lane) {
                columns[lane] = throughBorder(x + lane, from.lo[0], from.hi[0], border);
            }
            EACH(i, BATCH)
            cells[i] = gatherCell(in + ROW(from, min(firstY + i, to.hi[1] - 1), z), columns, from.lo[0], coding);
        }
        EACH(i, BATCH) rows[i * pitch + cell] = cells[i];
    }

    // The last cells of a row come to hold nonsense, which no window uses.
    const int window = 2 * radius + 1;
    int held = 1;
    for (; 4 * held < window; held *= 4) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int cell = item; cell < width + 2 * halo - (4 * held - 1) / PACK; cell += step) {
            EACH(i, BATCH) spare[i * pitch + cell] = widened(rows + i * pitch, cell, 0, held, 4 * held);
        }
        local Cell* filled = spare;
        spare = rows;
        rows = filled;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int cell = item; cell < width && firstX + cell * PACK < to.hi[0]; cell += step) {
        const int x = firstX + cell * PACK;
        EACH(i, BATCH) {
            if (firstY + i < to.hi[1]) {
                const Cell least = widened(rows + i * pitch, cell, halo * PACK - radius, held, window);
                storeCell(out + ROW(to, firstY + i, z) + x, least, to.hi[0] - x, coding);
            }
        }
    }
}
