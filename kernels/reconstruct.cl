// Morphological reconstruction as a search for the best path from each voxel to the marker, by Borůvka's method. Keys
// are such that a lower one spreads, and a path is as good as its highest key. In each round every set of voxels takes
// its best way out, to a neighbour or to the marker, and no voxel of it can end better than that way. Sets that have
// reached the marker are done, and the number of others halves at least, however the paths wind.
// Launched over the rows of a block of `bounds`, which hold keys until the end. Node 0 is the marker, and the other
// nodes count the block's voxels as `bounds` lays them out. Expects the defines of minimum_algebra.cl.
// Cost per voxel: a look at its neighbours, and a few loads for each round that its set lasts.

#include "minimum_algebra.cl"
#include "neighbours.cl"
#include "union_find.cl"

// What a voxel knows of its best way out of its set: a neighbour's number, or one of these.
enum { TO_MARKER = 32, UNKNOWN, DONE };
#define WAS_ROOT 128  // Is added for the voxels that were roots when the round began.

#define SETS                                                                                              \
    global ACC *restrict bounds, Layout slab, Layout block, global uchar *restrict ways, Parents parents, \
        global ACC *restrict offers, volatile global uint *champions
#define FOR_NODES(x, row, node) \
    FOR_VOXELS(x, row, slab) for (uint node = AT(slab, x, row) - BEFORE_NODES, once = 1; once; once = 0)
#define BEFORE_NODES (ROW(block, block.lo[1], block.lo[2]) + block.lo[0] - 1)
#define BOUND(node) bounds[BEFORE_NODES + (node)]

// NaN in either image is a wall.
kernel void plantSets(SETS, global const IN* restrict marker, Layout markerBox, global const IN* restrict limits,
                      Layout limitBox, Coding coding) {
    FOR_NODES(x, row, node) {
        const ACC seed = decode(marker[AT(markerBox, x, row)], coding);
        const ACC limit = FLOATING && seed == NEUTRAL ? seed : decode(limits[AT(limitBox, x, row)], coding);
        BOUND(node) = limit;
        parents[node] = seed <= limit ? 0 : node;
        ways[node] = seed <= limit ? DONE : UNKNOWN;
    }
}

// The first round, in which each voxel is a set of its own. One whose way leads to an earlier node joins it at once.
kernel void findFirstWays(SETS, global const IN* restrict marker, Layout markerBox, Coding coding,
                          constant Neighbour* neighbours) {
    FOR_NODES(x, row, node) {
        if (ways[node] == DONE) {
            continue;
        }
        const int faces = facesAt(block, x, row.y, row.z);
        global const ACC* bound = &BOUND(node);
        ACC best = decode(marker[AT(markerBox, x, row)], coding);
        int way = TO_MARKER;
        FOR_NEIGHBOURS(faces, {
            const ACC offer = apart == 0 ? NEUTRAL : max(bound[apart], *bound);
            way = offer < best ? i : way;
            best = min(best, offer);
        });
        const long target = way == TO_MARKER ? 0 : node + neighbours[way].apart;
        offers[node] = best;
        ways[node] = way;
        parents[node] = min(target, (long)node);
    }
}

kernel void joinFirstSets(SETS, constant Neighbour* neighbours) {
    FOR_NODES(x, row, node) {
        const int way = ways[node];
        if (way != DONE) {
            BOUND(node) = offers[node];
        }
        if (way < TO_MARKER && neighbours[way].apart > 0) {
            unite(parents, node, node + neighbours[way].apart);
        }
    }
}

// A way stays the best until it leads into the voxel's own set.
kernel void findWays(SETS, global const IN* restrict marker, Layout markerBox, Coding coding,
                     constant Neighbour* neighbours) {
    FOR_NODES(x, row, node) {
        int way = ways[node] & ~WAS_ROOT;
        if (way == DONE) {
            continue;
        }
        global const uint* sets = (global const uint*)parents + node;
        const uint set = *sets;
        if (way != TO_MARKER && sets[neighbours[way].apart] == set) {
            const int faces = facesAt(block, x, row.y, row.z);
            global const ACC* bound = &BOUND(node);
            ACC best = decode(marker[AT(markerBox, x, row)], coding);
            way = TO_MARKER;
            FOR_NEIGHBOURS(faces, {
                const ACC offer = bound[apart] | (ACC) - (ACC)(sets[apart] == set);
                way = offer < best ? i : way;
                best = min(best, offer);
            });
            offers[node] = max(best, *bound);
        }
        ways[node] = way | (set == node ? WAS_ROOT : 0);
        if (set == node) {
            champions[node] = node;
        }
    }
}

kernel void electChampions(SETS) {
    FOR_NODES(x, row, node) {
        if (ways[node] < DONE) {
            volatile global uint* champion = champions + parents[node];
            for (uint held = *champion; offers[node] < offers[held];) {
                const uint found = atomic_cmpxchg(champion, held, node);
                held = found == held ? node : found;
            }
        }
    }
}

// Only the parents of those that were roots change.
kernel void joinSets(SETS, constant Neighbour* neighbours) {
    FOR_NODES(x, row, node) {
        const int way = ways[node] & ~WAS_ROOT;
        if (way != DONE) {
            const uint set = ways[node] & WAS_ROOT ? node : parents[node];
            const uint champion = champions[set];
            BOUND(node) = max(BOUND(node), offers[champion]);
            if (champion == node) {
                unite(parents, set, way == TO_MARKER ? 0 : parents[node + neighbours[way].apart]);
            }
        }
    }
}

// Each voxel writes only its own parent, so that it is a root in the end.
kernel void flattenSets(SETS, global int* unfinished) {
    bool waits = false;
    FOR_NODES(x, row, node) {
        if (ways[node] != DONE) {
            uint set = parents[node];
            while (set != 0 && ((global const uint*)parents)[set] != set) {  // A cache can answer for a root.
                parents[node] = set = parents[set];
            }
            if (set == 0) {
                ways[node] = DONE;
            }
            waits |= set != 0;
        }
    }
    if (waits && *unfinished == 0) {
        *unfinished = 1;
    }
}

kernel void finishSets(global ACC* restrict bounds, Layout slab, global const IN* restrict marker, Layout markerBox,
                       Coding coding, global int* changed) {
    int differs = 0;
    FOR_VOXELS(x, row, slab) {
        const ACC key = bounds[AT(slab, x, row)];
        differs |= key != decode(marker[AT(markerBox, x, row)], coding);
        bounds[AT(slab, x, row)] = encode(key, coding);
    }
    if (differs && *changed == 0) {
        *changed = 1;
    }
}
