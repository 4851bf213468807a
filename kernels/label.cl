// Connected components by union-find over the runs of set bits in each word, so a solid word is one node.
// Node 16 i + n is the n-th run of the i-th word. A root is its object's first voxel, and counting
// the roots before it gives the label.
// Launched over the rows of words, which cover the whole image. Expects FULL (0 or 1).

#include "bits.cl"
#include "union_find.cl"

INLINE uint runStarts(uint word) {
    return word & ~(word << 1);
}

INLINE uint wordIndex(Layout image, int w, int y, int z) {
    return ((uint)z * image.hi[1] + y) * image.hi[0] + w;
}

INLINE uint nodeOf(uint index, uint word, int bit) {
    return 16 * index + popcount(runStarts(word) & upTo(bit)) - 1;
}

kernel void plantRuns(global const uint* restrict words, Layout slab, Layout image, global uint* restrict parents) {
    FOR_VOXELS(w, row, slab) {
        const uint word = words[AT(image, w, row)];
        const uint first = 16 * wordIndex(image, w, row.y, row.z);
        for (int run = popcount(runStarts(word)) - 1; run >= 0; --run) {
            parents[first + run] = first + run;
        }
        if ((word & 1) != 0 && w > 0) {
            const uint left = words[AT(image, w - 1, row)];
            parents[first] = left >> 31 ? nodeOf(first / 16 - 1, left, 31) : first;
        }
    }
}

// Unites the runs of word `w` with those that they touch in the row at (y, z).
INLINE void joinRow(global const uint* words, Layout image, Parents parents, uint index, uint word, bool continues,
                    int w, int y, int z) {
    if (y < 0 || y >= image.hi[1] || z < 0) {
        return;
    }
    global const uint* others = words + ROW(image, y, z);
    const uint other = others[w];
    const uint before = w > 0 && (FULL || continues) ? others[w - 1] >> 31 : 0;
    const uint after = FULL && w + 1 < image.hi[0] ? others[w + 1] << 31 : 0;
    UNROLLED for (int dx = -FULL; dx <= FULL; ++dx) {
        // A diagonal contact matters only where there is no direct one.
        const uint facing = dx == 0 ? other : (dx < 0 ? other << 1 | before : other >> 1 | after) & ~other;
        uint contacts = runStarts(word & facing);
        contacts &= dx == 0 && continues && before ? ~1u : ~0u;  // The word before has made that one.
        for (; contacts != 0; contacts &= contacts - 1) {
            const int bit = lowestBit(contacts);
            const int x = 32 * w + bit + dx;
            unite(parents, nodeOf(index, word, bit), nodeOf(wordIndex(image, x / 32, y, z), others[x / 32], x % 32));
        }
    }
}

kernel void joinRuns(global const uint* restrict words, Layout slab, Layout image, Parents parents, int acrossPlanes) {
    FOR_VOXELS(w, row, slab) {
        const uint word = words[AT(image, w, row)];
        if (word == 0) {
            continue;
        }
        const uint index = wordIndex(image, w, row.y, row.z);
        const bool continues = (word & 1) != 0 && w > 0 && words[AT(image, w - 1, row)] >> 31;
        joinRow(words, image, parents, index, word, continues, w, row.y - 1, row.z);
        for (int dy = -FULL; acrossPlanes && dy <= FULL; ++dy) {
            joinRow(words, image, parents, index, word, continues, w, row.y + dy, row.z - 1);
        }
    }
}

// `roots` gets a bit for each run of the word that is a root.
kernel void markRoots(global const uint* restrict words, Layout slab, Layout image, Parents parents,
                      global uint2* restrict roots) {
    FOR_VOXELS(w, row, slab) {
        const uint index = wordIndex(image, w, row.y, row.z);
        uint found = 0;
        for (int run = popcount(runStarts(words[AT(image, w, row)])) - 1; run >= 0; --run) {
            found |= (uint)(rootOf(parents, 16 * index + run) == 16 * index + run) << run;
        }
        roots[index] = (uint2)(found, 0);
    }
}

// A work-item owns a stretch of `length` words. It notes the roots before each word in the stretch, and in all.
kernel void countRoots(global uint2* restrict roots, uint wordCount, uint length, global uint* restrict totals) {
    const ulong first = (ulong)get_global_id(0) * length;
    uint count = 0;
    for (ulong index = first; index < min(first + length, (ulong)wordCount); ++index) {
        roots[index].y = count;
        count += popcount(roots[index].x);
    }
    totals[get_global_id(0)] = count;
}

#define SPAN (CPU_SCHEDULE ? 32 : 4)

// Launched over the rows of the result; a work-item owns SPAN voxels at a time. `earlier` counts the roots before each
// stretch.
kernel void writeLabels(global uint* restrict out, Layout to, global const uint* restrict words, Layout image,
                        global const uint* restrict parents, global const uint2* restrict roots, uint length,
                        global const uint* restrict earlier) {
    FOR_ROWS(row, to) {
        for (int x = FIRST_COLUMN * SPAN; x < to.hi[0]; x += COLUMN_STEP * SPAN) {
            const uint word = words[AT(image, x / 32, row)];
            uint labels[SPAN];
            UNROLLED for (int i = 0; i < SPAN; ++i) {
                labels[i] = 0;
            }
            for (uint left = word >> x % 32 & upTo(SPAN - 1); left != 0;) {
                uint root = nodeOf(wordIndex(image, x / 32, row.y, row.z), word, x % 32 + lowestBit(left));
                while (parents[root] != root) {
                    root = parents[root];
                }
                const uint2 known = roots[root / 16];
                const uint label = earlier[root / 16 / length] + known.y + popcount(known.x & upTo(root % 16));
                const uint run = left & ~(left + (left & -left));
                UNROLLED for (int i = 0; i < SPAN; ++i) {
                    labels[i] = run >> i & 1 ? label : labels[i];
                }
                left ^= run;
            }
#if CPU_SCHEDULE
            for (int i = 0; i < min(SPAN, to.hi[0] - x); ++i) {
                out[AT(to, x + i, row)] = labels[i];
            }
#else
            *(global uint4*)(out + AT(to, x, row)) = (uint4)(labels[0], labels[1], labels[2], labels[3]);
#endif
        }
    }
}
