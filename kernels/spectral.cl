// Correlation with a large dense kernel: by Fourier transform along y and z, and directly along x, where the lanes of a
// vector would otherwise have to be exchanged. Two blocks of rows go through at once, as real and imaginary parts.
// A row of a spectrum is `imaginary` real parts, then as many imaginary ones. All kernels are launched over rows.
// Expects the defines of sum_algebra.cl. Cost per voxel: about twice the kernel's width, plus five for each halving.

#include "sum_algebra.cl"

#define FOR_VECTORS(x, box) for (int x = FIRST_COLUMN * LANES; x < (box).hi[0]; x += COLUMN_STEP * LANES)
#define GET(pointer) LOAD(Lanes, global, pointer)
#define PUT(pointer, value) STORE(Lanes, global, pointer, value)

// Element (x, y, z) is the voxel at `start` + (x, y, z), and the one `start.w` rows on. From `end` on, which no result
// needs, it is 0, so that what a block holds does not depend on the region that was asked for.
kernel void loadBlocks(global ACC* restrict spectrum, Layout box, int imaginary, global const IN* restrict in,
                       Layout from, int4 start, int4 end, int border, Coding coding) {
    FOR_ROWS(row, box) for (int part = 0; part < 2; ++part) {
        const bool needed = start.y + part * start.w + row.y < end.y && start.z + row.z < end.z;
        const int y = throughBorder(start.y + part * start.w + row.y, from.lo[1], from.hi[1], border);
        const int z = throughBorder(start.z + row.z, from.lo[2], from.hi[2], border);
        FOR_COLUMNS(x, box) {
            const int column = throughBorder(start.x + x, from.lo[0], from.hi[0], border);
            const bool outside = column == OUTSIDE || y == OUTSIDE || z == OUTSIDE;
            spectrum[AT(box, x, row) + part * imaginary] = !needed   ? 0
                                                           : outside ? coding.outside
                                                                     : in[ROW(from, y, z) + column];
        }
    }
}

// Some stages of a transform along y, in place. Row y of `shares` stands for the y-th `pairCount` butterflies of each
// stage: on a CPU all of them, with every stage; on a GPU one, with one stage. The spectrum stays in bit-reversed
// order, which the product does not mind. `turns` holds the cosine and sine of -2 pi i / length.
kernel void transform(global ACC* spectrum, Layout shares, int imaginary, int length, global const ACC* restrict turns,
                      int inverse, int firstStage, int endStage, int pairCount) {
    FOR_ROWS(row, shares) FOR_VECTORS(x, shares) {
        global ACC* column = spectrum + ROW(shares, 0, row.z) + x;
        for (int stage = firstStage; stage < endStage; stage *= 2) {
            const int apart = inverse ? stage : length / 2 / stage;
            const int turnStep = length / apart;
            for (int pair = row.y * pairCount; pair < (row.y + 1) * pairCount; ++pair) {
                const int phase = pair & (apart - 1);
                global ACC* a = column + (2 * pair - phase) * shares.rowPitch;
                global ACC* b = a + apart * shares.rowPitch;
                const ACC cosine = turns[phase * turnStep];
                const ACC sine = turns[phase * turnStep + 1];
                const Lanes aRe = GET(a), aIm = GET(a + imaginary), bRe = GET(b), bIm = GET(b + imaginary);
                if (inverse) {
                    const Lanes re = bRe * cosine + bIm * sine, im = bIm * cosine - bRe * sine;
                    PUT(a, aRe + re), PUT(a + imaginary, aIm + im), PUT(b, aRe - re), PUT(b + imaginary, aIm - im);
                } else {
                    const Lanes re = aRe - bRe, im = aIm - bIm;
                    PUT(a, aRe + bRe), PUT(a + imaginary, aIm + bIm);
                    PUT(b, re * cosine - im * sine), PUT(b + imaginary, re * sine + im * cosine);
                }
            }
        }
    }
}

kernel void correlateRows(global ACC* restrict out, Layout to, int imaginary, global const ACC* restrict in,
                          global const ACC* restrict weights, Layout weightBox, int weightsImaginary) {
    FOR_ROWS(row, to) FOR_VECTORS(x, to) {
        global const ACC* source = in + AT(to, x, row);
        global const ACC* weight = weights + AT(weightBox, 0, row);
        Lanes sums[4] = {0, 0, 0, 0};
        for (int tap = 0; tap < weightBox.hi[0]; ++tap) {
            UNROLLED for (int i = 0; i < 4; ++i) {
                sums[i] = fold(sums[i], GET(source + tap + i % 2 * imaginary), weight[tap + i / 2 * weightsImaginary]);
            }
        }
        PUT(out + AT(to, x, row), sums[0] - sums[3]);
        PUT(out + AT(to, x, row) + imaginary, sums[1] + sums[2]);
    }
}

kernel void storeBlocks(global OUT* restrict out, Layout to, global const ACC* restrict spectrum, Layout box,
                        int imaginary, int4 start, Coding coding, global int* spoilt) {
    bool found = false;
    FOR_ROWS(row, to) {
        const int part = row.y - start.y >= start.w;
        global const ACC* source =
            spectrum + ROW(box, row.y - start.y - part * start.w, row.z - start.z) + part * imaginary;
        FOR_COLUMNS(x, to) {
            const OUT value = fma(source[x - start.x], coding.scale, coding.delta);
            out[AT(to, x, row)] = value;
            found |= value - value != 0;
        }
    }
    if (found) {
        atomic_or(spoilt, 1);
    }
}

// A voxel that is not finite spoils all of its block's rows, so those results are replaced by direct ones.
kernel void mendSpoilt(global OUT* restrict out, Layout to, global const OUT* restrict direct, Layout from) {
    FOR_VOXELS(x, row, to) {
        const OUT value = out[AT(to, x, row)];
        out[AT(to, x, row)] = value - value != 0 ? direct[AT(from, x, row)] : value;
    }
}
