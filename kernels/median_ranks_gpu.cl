// The GPU's schedule of median_ranks.cl. A work-item owns up to RESULTS of the tile, whose sides add up to at most
// SIDES. Expects those, GROUP, and ENTRY_BYTES: 4, 8 or 16, of which half hold a key and half a voxel's index.
// Cost per voxel: log² n / 4 exchanges for each covered voxel, and a count of bits for every 64 of a tile's n voxels.

#if ENTRY_BYTES == 16
typedef ulong2 Entry;
#define ENTRY(key, index) ((Entry)((ulong)(key), (ulong)(index)))
#define KEY_OF(entry) ((ACC)(entry).x)
#define INDEX_OF(entry) ((uint)(entry).y)
#define BEFORE(a, b) ((a).x < (b).x)
#define LAST_ENTRY ((Entry)ULONG_MAX)
#else
#if ENTRY_BYTES == 8
typedef ulong Entry;
#else
typedef uint Entry;
#endif
#define ENTRY(key, index) ((Entry)(key) << 4 * ENTRY_BYTES | (index))
#define KEY_OF(entry) ((ACC)((entry) >> 4 * ENTRY_BYTES))
#define INDEX_OF(entry) ((uint)(entry) & (uint)((Entry)-1 >> 4 * ENTRY_BYTES))
#define BEFORE(a, b) ((a) < (b))
#define LAST_ENTRY ((Entry)-1)
#endif

#define CHUNK (16384 / ENTRY_BYTES)  // The entries that are sorted in local memory.
#define SPACED(i) ((i) + (i) / 8)    // Keeps the items' entries in different banks.
#define WORDS 32                     // Of bits at a time.
#define SHARED_OUT(i, count) for (int i = get_local_id(0); i < (count); i += GROUP)

typedef union {
    Entry chunk[SPACED(CHUNK)];
    struct {
        uint places[33 * WORDS];
        uint bits[WORDS * SIDES];
    } scan;
} Memory;

// Orders each of eight entries with the one whose number differs in the bits of `partner`.
INLINE void exchange(Entry* entries, int partner) {
    EACH(i, 8) {
        const Entry a = entries[i];
        const Entry b = entries[i ^ partner];
        if (i < (i ^ partner)) {
            entries[i] = BEFORE(b, a) ? b : a;
            entries[i ^ partner] = BEFORE(b, a) ? a : b;
        }
    }
}

// Three stages of a bitonic merge of `size` entries, those that reach across `span`; or the last one or two; or, for a
// size of 8, the whole sort. Entries from `count` on are taken to be in place.
INLINE void sortingPass(const bool inChunk, local Entry* chunk, global Entry* all, int count, int size, int span) {
    const int stride = max(span / 8, 1);
    for (int item = get_local_id(0); (item & -stride) * 8 < count; item += GROUP) {
        const int low = item & (stride - 1);
        int at[8];
        Entry entries[8];
        EACH(i, 8) {
            at[i] = (item - low) * 8 + i * stride + (i >= 4 && span == size ? stride - 1 - low : low);
            entries[i] = at[i] >= count ? LAST_ENTRY : inChunk ? chunk[SPACED(at[i])] : all[at[i]];
        }
        if (size == 8) {
            exchange(entries, 1);
            exchange(entries, 3);
            exchange(entries, 1);
        }
        if (span == size) {
            exchange(entries, 7);
        } else if (span >= 8) {
            exchange(entries, 4);
        }
        if (span >= 4) {
            exchange(entries, 2);
        }
        exchange(entries, 1);
        EACH(i, 8) {
            if (at[i] < count && inChunk) {
                chunk[SPACED(at[i])] = entries[i];
            } else if (at[i] < count) {
                all[at[i]] = entries[i];
            }
        }
    }
    if (inChunk) {  // Mesa's SPIR-V translator aborts unless a barrier's flags are a literal.
        barrier(CLK_LOCAL_MEM_FENCE);
    } else {
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

INLINE int3 placeIn(const int* sides, uint index) {
    return (int3)(index % sides[0], index / sides[0] % sides[1], index / sides[0] / sides[1]);
}

INLINE void sortCovered(global const IN* corner, Layout from, Coding coding, Tile tile, local Entry* chunk,
                        global Entry* sorted) {
    for (int size = CHUNK; size == CHUNK || size < 2 * tile.count; size *= 2) {
        int firstSpan = size;
        for (; firstSpan > CHUNK; firstSpan /= 8) {
            sortingPass(false, chunk, sorted, tile.count, size, firstSpan);
        }
        for (int first = 0; first < tile.count; first += CHUNK) {
            const int count = min(CHUNK, tile.count - first);
            SHARED_OUT(i, count) {
                if (size > CHUNK) {
                    chunk[SPACED(i)] = sorted[first + i];
                    continue;
                }
                const int3 at = placeIn(tile.covered, first + i);
                const ACC key = decode(corner[at.x + at.y * from.rowPitch + at.z * from.planePitch], coding);
                chunk[SPACED(i)] = ENTRY(key, first + i);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            const int lastMerge = size > CHUNK ? size : min(CHUNK, max(8, 2 * count - 1));
            for (int merge = size > CHUNK ? size : 8; merge <= lastMerge; merge *= 2) {
                for (int span = min(merge, firstSpan); span > 1; span /= 8) {
                    sortingPass(true, chunk, sorted, count, merge, span);
                }
            }
            SHARED_OUT(i, count) sorted[first + i] = chunk[SPACED(i)];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        }
    }
}

// The bits of WORDS words of sorted voxels from `first` on, for the tile's columns, rows and planes. NaN has none.
INLINE void markReaches(global const Entry* sorted, int first, Tile tile, local Memory* memory) {
    SHARED_OUT(i, 32 * WORDS) {
        const Entry entry = sorted[min(first + i, tile.count - 1)];
        const int3 at = placeIn(tile.covered, INDEX_OF(entry));
        const bool counts = first + i < tile.count && !(FLOATING && KEY_OF(entry) == NEUTRAL);
        memory->scan.places[i + i / 32] = counts ? at.x | at.y << 8 | at.z << 16 : 0xffffff;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int pitch = tile.size[0] + tile.size[1] + tile.size[2];
    SHARED_OUT(i, WORDS * pitch) {
        const int line = i % pitch;
        const int axis = (line >= tile.size[0]) + (line >= tile.size[0] + tile.size[1]);
        const uint start = (line - (axis > 0 ? tile.size[0] : 0) - (axis > 1 ? tile.size[1] : 0)) << 8 * axis;
        const uint length = (axis == 0 ? tile.box[0] : axis == 1 ? tile.box[1] : tile.box[2]) << 8 * axis;
        local const uint* places = memory->scan.places + i / pitch * 33;
        uint word = 0;
        EACH(bit, 32) word |= (places[bit] & 255u << 8 * axis) - start < length ? 1u << bit : 0;
        memory->scan.bits[i] = word;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void medianByRanks(RANKS_ARGUMENTS) {
    local Memory memory;
    local int lastWanted;
    global Entry* sorted = (global Entry*)(scratch + get_group_id(0) * scratchBytes);
    for (int number = firstTile + get_group_id(0); number < endTile; number += get_num_groups(0)) {
        const Tile tile = tileNumbered(number, to, usual, reach);
        const int pitch = tile.size[0] + tile.size[1] + tile.size[2];
        sortCovered(in + CORNER(tile), from, coding, tile, memory.chunk, sorted);

        // Where there is NaN, a first round counts the other voxels of each box. A rank below 0 is done with.
        const bool hasNaN = FLOATING && KEY_OF(sorted[tile.count - 1]) == NEUTRAL;
        int ranks[RESULTS];
        uchar4 places[RESULTS];
        EACH(r, RESULTS) {
            const int3 at = placeIn(tile.size, get_local_id(0) + r * GROUP);
            places[r] = (uchar4)(at.x, at.y, at.z, 0);
            ranks[r] = at.z >= tile.size[2] ? -1 : hasNaN ? INT_MAX : tile.box[0] * tile.box[1] * tile.box[2] / 2;
        }
        global OUT* corner = out + ROW(to, tile.first[1], tile.first[2]) + tile.first[0];
#define RESULT(r) corner[places[r].x + places[r].y * to.rowPitch + places[r].z * to.planePitch]
        for (int round = !hasNaN; round < 2; ++round) {
            if (get_local_id(0) == 0) {
                lastWanted = 0;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int first = 0; first < tile.count && first <= lastWanted; first += 32 * WORDS) {
                markReaches(sorted, first, tile, &memory);
                bool wanted = false;
                EACH(r, RESULTS) {
                    local const uint* columns = memory.scan.bits + places[r].x;
                    local const uint* rows = memory.scan.bits + tile.size[0] + places[r].y;
                    local const uint* planes = memory.scan.bits + tile.size[0] + tile.size[1] + places[r].z;
                    int word = 0;
                    uint found = 0;
                    for (; word < WORDS && ranks[r] >= 0; ++word) {
                        found = columns[word * pitch] & rows[word * pitch] & planes[word * pitch];
                        ranks[r] -= popcount(found);
                    }
                    if (word > 0 && ranks[r] < 0) {
                        const int bit = bitRanked(found, ranks[r] + popcount(found));
                        RESULT(r) = encode(KEY_OF(sorted[first + 32 * (word - 1) + bit]), coding);
                    }
                    wanted |= ranks[r] >= 0;
                }
                if (wanted) {
                    lastWanted = first + 32 * WORDS;
                }
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            EACH(r, RESULTS) {
                if (FLOATING && ranks[r] == INT_MAX) {
                    RESULT(r) = encode(NEUTRAL, coding);
                }
                ranks[r] = !FLOATING || ranks[r] < 0 || ranks[r] == INT_MAX ? -1 : (INT_MAX - ranks[r]) / 2;
            }
        }
    }
}
