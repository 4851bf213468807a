// Fills the holes of a mask, from the sets that label.cl has made of its background. The second word of `roots` gets a
// bit for each root whose set reaches the border. Expects FULL as 0. Cost per voxel: one store.

#include "label.cl"

// Launched over the rows of words. Only faces across `axes` count as the border.
kernel void markOpen(global const uint* restrict words, Layout slab, Layout image, int width, int4 axes,
                     Parents parents, volatile global uint* roots) {
    FOR_VOXELS(w, row, slab) {
        const bool onFace = (axes.y && (row.y == 0 || row.y == image.hi[1] - 1)) ||
                            (axes.z && (row.z == 0 || row.z == image.hi[2] - 1));
        const uint word = words[AT(image, w, row)];
        const uint ends = (w == 0 ? 1 : 0) | (w + 1 == image.hi[0] ? 1u << (width - 1) % 32 : 0);
        for (uint left = onFace ? runStarts(word) : axes.x ? word & ends : 0; left != 0; left &= left - 1) {
            const uint root = rootOf(parents, nodeOf(wordIndex(image, w, row.y, row.z), word, lowestBit(left)));
            if ((roots[root / 16 * 2 + 1] >> root % 16 & 1) == 0) {
                atomic_or(roots + root / 16 * 2 + 1, 1u << root % 16);
            }
        }
    }
}

// Launched over the rows of the result; a work-item owns 16 voxels at a time.
kernel void writeFilled(global uchar* restrict out, Layout to, global const uint* restrict words, Layout image,
                        global const uint* restrict parents, global const uint2* restrict roots) {
    FOR_ROWS(row, to) {
        for (int x = FIRST_COLUMN * 16; x < to.hi[0]; x += COLUMN_STEP * 16) {
            const uint word = words[AT(image, x / 32, row)];
            uint open = 0;
            for (uint left = word >> x % 32 & 0xffff; left != 0;) {
                uint root = nodeOf(wordIndex(image, x / 32, row.y, row.z), word, x % 32 + lowestBit(left));
                while (parents[root] != root) {
                    root = parents[root];
                }
                const uint run = left & ~(left + (left & -left));
                open |= roots[root / 16].y >> root % 16 & 1 ? run : 0;
                left ^= run;
            }
            // The product spreads four bits over four bytes.
            const uint4 filled = ((uint4)~open >> (uint4)(0, 4, 8, 12) & 15) * 0x00204081 & 0x01010101;
            if (!CPU_SCHEDULE) {
                *(global uint4*)(out + AT(to, x, row)) = filled;
            } else if (x + 16 <= to.hi[0]) {
                vstore16(as_uchar16(filled), 0, out + AT(to, x, row));
            } else {
                for (int i = 0; x + i < to.hi[0]; ++i) {
                    out[AT(to, x + i, row)] = ~open >> i & 1;
                }
            }
        }
    }
}
