// The CPU's schedule of median_ranks.cl. The sorted voxels fall into BUCKETS equal runs. Sliding sums count how many
// of each run a box holds, so that bits are only counted in the run that holds the median.
// Expects COUNTER, which can count a box. Cost per voxel: a few steps for each byte of each covered voxel, and one for
// every 4,096 of a tile's voxels.

#define BUCKETS 32

typedef struct {
    ACC key;
    uchar at[4];
} Entry;

// Lane b counts the voxels in the buckets up to b.
typedef COUNTER Counts __attribute__((ext_vector_type(BUCKETS)));
typedef Counts CountsUnaligned __attribute__((aligned(1)));

#define EIGHT(n) n, n, n, n, n, n, n, n
constant COUNTER stairs[2 * BUCKETS] = {EIGHT(0), EIGHT(0), EIGHT(0), EIGHT(0), EIGHT(1), EIGHT(1), EIGHT(1), EIGHT(1)};
#define ONE_IN(bucket) LOAD(Counts, constant, stairs + BUCKETS - (bucket))

// A radix sort between the two halves of `entries`. Returns the one that holds the result.
INLINE global Entry* sortCovered(global const IN* corner, Layout from, Coding coding, Tile tile,
                                 global Entry* entries) {
    int counts[sizeof(ACC)][256] = {{0}};
    global Entry* spare = entries;
    for (int z = 0; z < tile.covered[2]; ++z) {
        for (int y = 0; y < tile.covered[1]; ++y) {
            global const IN* row = corner + y * from.rowPitch + z * from.planePitch;
            for (int x = 0; x < tile.covered[0]; ++x, ++spare) {
                const ACC key = spare->key = decode(row[x], coding);
                *(global uint*)spare->at = as_uint((uchar4)(0, y, z, 0)) + x;
                UNROLLED for (int digit = 0; digit < sizeof(ACC); ++digit) {
                    ++counts[digit][key >> 8 * digit & 255];
                }
            }
        }
    }
    UNROLLED for (int digit = 0; digit < sizeof(ACC); ++digit) {
        int* places = counts[digit];
        if (places[entries->key >> 8 * digit & 255] == tile.count) {
            continue;
        }
        for (int value = 0, place = 0; value < 256; ++value) {
            place += places[value];
            places[value] = place - places[value];
        }
        for (int i = 0; i < tile.count; ++i) {
            spare[places[entries[i].key >> 8 * digit & 255]++] = entries[i];
        }
        global Entry* filled = spare;
        spare = entries;
        entries = filled;
    }
    return entries;
}

// For each word of sorted voxels, `bits` gets the tile's columns, rows and planes. NaN is in no bucket.
INLINE void markReaches(global const Entry* sorted, Tile tile, int wordsPerBucket, global ulong* restrict bits,
                        global uchar* restrict buckets) {
    ulong lines[3][256] = {{0}};
    for (int word = 0; 64 * word < tile.count; ++word) {
        const int bucket = word / wordsPerBucket;
        const int end = min(64 * word + 64, tile.count);
        ulong bit = 1;
        for (int i = 64 * word; i < end; ++i, bit *= 2) {
            const Entry entry = sorted[i];
            lines[0][entry.at[0]] |= bit;
            lines[1][entry.at[1]] |= bit;
            if (tile.covered[2] > 1) {
                lines[2][entry.at[2]] |= bit;
            }
            buckets[(entry.at[2] * tile.covered[1] + entry.at[1]) * tile.covered[0] + entry.at[0]] =
                FLOATING && entry.key == NEUTRAL ? BUCKETS : bucket;
        }
        lines[2][0] |= tile.covered[2] > 1 ? 0 : ULONG_MAX;
        UNROLLED for (int axis = 0; axis < 3; ++axis) {
            ulong* line = lines[axis];
            ulong within = 0;
            for (int at = 0; at + 1 < tile.box[axis]; ++at) {
                within |= line[at];
            }
            for (int at = 0; at < tile.size[axis]; ++at) {
                *bits++ = within ^= line[at + tile.box[axis] - 1];
                within ^= line[at];
            }
            for (int at = 0; at < tile.covered[axis]; ++at) {
                line[at] = 0;
            }
        }
    }
}

// Adds a row of buckets to the sums of the columns, in each plane of a box, and takes `leaving` away if there is one.
INLINE void slideColumns(Counts* columns, global const uchar* entering, global const uchar* leaving, Tile tile) {
    const int plane = tile.covered[0] * tile.covered[1];
    for (int x = 0; x < tile.covered[0]; ++x) {
        Counts sum = columns[x];
        for (int at = x; at < tile.box[2] * plane; at += plane) {
            sum += leaving ? ONE_IN(entering[at]) - ONE_IN(leaving[at]) : ONE_IN(entering[at]);
        }
        columns[x] = sum;
    }
}

kernel void medianByRanks(RANKS_ARGUMENTS) {
    global Entry* entries = (global Entry*)(scratch + get_global_id(0) * scratchBytes);
    for (int number; (number = firstTile + atomic_inc(taken)) < endTile;) {
        const Tile tile = tileNumbered(number, to, usual, reach);
        const int pitch = tile.size[0] + tile.size[1] + tile.size[2];
        const int words = (tile.count + 63) / 64;
        const int wordsPerBucket = (words + BUCKETS - 1) / BUCKETS;
        global const Entry* sorted = sortCovered(in + CORNER(tile), from, coding, tile, entries);
        global uchar* buckets = (global uchar*)(sorted == entries ? entries + tile.count : entries);
        global ulong* bits = (global ulong*)(entries + 2 * tile.count);
        markReaches(sorted, tile, wordsPerBucket, bits, buckets);

        Counts columns[256];
        Counts boxes[256];
        int ranks[256];
        int firstWords[256];
        ulong found[256];
        for (int z = 0; z < tile.size[2]; ++z) {
            for (int x = 0; x < tile.covered[0]; ++x) {
                columns[x] = (COUNTER)0;
            }
            for (int y = 1 - tile.box[1]; y < tile.size[1]; ++y) {
                global const uchar* entering = buckets + (z * tile.covered[1] + y + tile.box[1] - 1) * tile.covered[0];
                if (y > 0) {
                    slideColumns(columns, entering, entering - tile.box[1] * tile.covered[0], tile);
                } else {
                    slideColumns(columns, entering, 0, tile);
                }
                if (y < 0) {
                    continue;
                }
                // Short loops without branches, so that the processor works on many results at once.
                Counts box = (COUNTER)0;
                for (int x = 0; x + 1 < tile.box[0]; ++x) {
                    box += columns[x];
                }
                for (int x = 0; x < tile.size[0]; ++x) {
                    boxes[x] = box += columns[x + tile.box[0] - 1];
                    box -= columns[x];
                }
                for (int x = 0; x < tile.size[0]; ++x) {
                    const COUNTER* upTo = (const COUNTER*)(boxes + x);
                    const int rank = upTo[BUCKETS - 1] / 2;
                    int bucket = 0;
                    UNROLLED for (int step = BUCKETS / 2; step > 0; step /= 2) {
                        bucket += step & ((int)upTo[bucket + step - 1] - rank - 1) >> 31;
                    }
                    ranks[x] = rank - (upTo[(bucket - 1) & (BUCKETS - 1)] & -bucket >> 31);
                    firstWords[x] = FLOATING && upTo[BUCKETS - 1] == 0 ? -1 : bucket * wordsPerBucket;
                }
                for (int x = 0; x < tile.size[0]; ++x) {
                    if (FLOATING && firstWords[x] < 0) {
                        continue;
                    }
                    int word = firstWords[x];
                    int rank = ranks[x];
                    for (global const ulong* at = bits + word * pitch;; at += pitch, ++word) {
                        found[x] = at[x] & at[tile.size[0] + y] & at[tile.size[0] + tile.size[1] + z];
                        if (rank < (int)popcount(found[x])) {
                            break;
                        }
                        rank -= popcount(found[x]);
                    }
                    firstWords[x] = word;
                    ranks[x] = rank;
                }
                global OUT* target = out + ROW(to, tile.first[1] + y, tile.first[2] + z) + tile.first[0];
                for (int x = 0; x < tile.size[0]; ++x) {
                    const bool empty = FLOATING && firstWords[x] < 0;
                    target[x] = encode(empty ? NEUTRAL : sorted[64 * firstWords[x] + bitRanked(found[x], ranks[x])].key,
                                       coding);
                }
            }
        }
    }
}
