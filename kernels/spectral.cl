// Correlation with a large dense kernel: by Fourier transform along y and z, and directly along x, where the lanes of a
// vector would otherwise have to be exchanged. Two blocks of rows go through at once, as real and imaginary parts.
// A row of a spectrum is `imaginary` real parts, then as many imaginary ones. All kernels but the transform are
// launched over rows.
// Expects the defines of sum_algebra.cl, and MOST_RADIX.
// Cost per voxel: about twice the kernel's width, plus five for each halving.

#include "sum_algebra.cl"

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

// The weights, mirrored because the product of spectra is a convolution. `cells` has x fastest.
kernel void loadWeights(global ACC* restrict spectrum, Layout slab, Layout box, int imaginary,
                        global const ACC* restrict cells, int4 sides) {
    FOR_VOXELS(x, row, slab) {
        const int y = -row.y & (box.hi[1] - 1);
        const int z = -row.z & (box.hi[2] - 1);
        spectrum[AT(box, x, row)] = y < sides.y && z < sides.z ? cells[(z * sides.y + y) * sides.x + x] : 0;
        spectrum[AT(box, x, row) + imaginary] = 0;
    }
}

// The stages that mix `radix` rows, `apart` from each other, in registers. `group` numbers such sets of rows.
INLINE void butterflies(const int radix, const bool inverse, global ACC* column, long pitch, int imaginary, int group,
                        int apart, int length, global const ACC* turns) {
    const int low = group & (apart - 1);
    const int turnStep = length / apart;
    column += ((group - low) * radix + low) * pitch;
    Lanes re[MOST_RADIX];
    Lanes im[MOST_RADIX];
    EACH(i, MOST_RADIX) if (i < radix) {
        re[i] = GET(column + i * apart * pitch);
        im[i] = GET(column + i * apart * pitch + imaginary);
    }
    EACH(stage, 4) EACH(a, MOST_RADIX) {
        const int span = inverse ? 1 << stage : 8 >> stage;
        const int b = a | span;
        if (b == a || b >= radix) {
            continue;
        }
        global const ACC* turn = turns + (low + (a & (span - 1)) * apart) * (turnStep / span);
        const ACC cosine = turn[0];
        const ACC sine = turn[1];
        if (inverse) {
            const Lanes turnedRe = re[b] * cosine + im[b] * sine, turnedIm = im[b] * cosine - re[b] * sine;
            re[b] = re[a] - turnedRe, im[b] = im[a] - turnedIm, re[a] += turnedRe, im[a] += turnedIm;
        } else {
            const Lanes lessRe = re[a] - re[b], lessIm = im[a] - im[b];
            re[a] += re[b], im[a] += im[b];
            re[b] = lessRe * cosine - lessIm * sine, im[b] = lessRe * sine + lessIm * cosine;
        }
    }
    EACH(i, MOST_RADIX) if (i < radix) {
        PUT(column + i * apart * pitch, re[i]);
        PUT(column + i * apart * pitch + imaginary, im[i]);
    }
}

// A transform along y, in place. A work-group owns whole columns, which stay in the cache from one stage to the next.
// The spectrum stays in bit-reversed order, which the product does not mind. `turns` holds the cosine and sine of
// -2 pi i / length.
kernel void transform(global ACC* spectrum, Layout box, int imaginary, global const ACC* restrict turns, int inverse) {
    const int length = box.hi[1];
    const int x = get_global_id(0) * LANES;
    global ACC* column = spectrum + ROW(box, 0, box.lo[2] + (int)get_group_id(2)) + x;
    for (int stage = 1; stage < length; stage *= MOST_RADIX) {
        const int radix = min(MOST_RADIX, length / stage);
        const int apart = inverse ? stage : length / stage / radix;
        for (int group = get_local_id(1); group < length / radix && x < box.hi[0]; group += get_local_size(1)) {
#define BUTTERFLIES(chosen)                                                                       \
    if (chosen <= MOST_RADIX && radix == chosen && inverse) {                                     \
        butterflies(chosen, true, column, box.rowPitch, imaginary, group, apart, length, turns);  \
    } else if (chosen <= MOST_RADIX && radix == chosen) {                                         \
        butterflies(chosen, false, column, box.rowPitch, imaginary, group, apart, length, turns); \
    }
            BUTTERFLIES(2) BUTTERFLIES(4) BUTTERFLIES(8) BUTTERFLIES(16)
        }
#if !CPU_SCHEDULE
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    }
}

#if CPU_SCHEDULE

kernel void correlateRows(global ACC* restrict out, Layout to, int imaginary, global const ACC* restrict in,
                          global const ACC* restrict weights, Layout weightBox, int weightsImaginary) {
    FOR_ROWS(row, to) FOR_VECTORS(x, to) {
        global const ACC* source = in + AT(to, x, row);
        global const ACC* weight = weights + AT(weightBox, 0, row);
        Lanes sums[4] = {0, 0, 0, 0};
        for (int tap = 0; tap < weightBox.hi[0]; ++tap) {
            EACH(i, 4) {
                sums[i] = fold(sums[i], GET(source + tap + i % 2 * imaginary), weight[tap + i / 2 * weightsImaginary]);
            }
        }
        PUT(out + AT(to, x, row), sums[0] - sums[3]);
        PUT(out + AT(to, x, row) + imaginary, sums[1] + sums[2]);
    }
}

#else

// A work-item owns four results, and takes four taps at a time, so that it loads a quarter as much.
#define Four JOIN(ACC, 4)
#define FOUR_AT(pointer) (*(global const Four*)(pointer))

typedef union {
    Four fours[2];
    ACC values[8];
} Window;

kernel void correlateRows(global ACC* restrict out, Layout to, int imaginary, global const ACC* restrict in,
                          global const ACC* restrict weights, Layout weightBox, int weightsImaginary) {
    FOR_ROWS(row, to) for (int x = FIRST_COLUMN * 4; x < to.hi[0]; x += COLUMN_STEP * 4) {
        global const ACC* source = in + AT(to, x, row);
        global const ACC* weight = weights + AT(weightBox, 0, row);
        Window byRe, byIm, re, im, factors;  // The same four sums as above, which therefore round alike.
        byRe.fours[0] = byRe.fours[1] = byIm.fours[0] = byIm.fours[1] = 0;
        re.fours[1] = FOUR_AT(source), im.fours[1] = FOUR_AT(source + imaginary);
#define FOUR_TAPS(count)                                                                                       \
    re.fours[0] = re.fours[1], re.fours[1] = FOUR_AT(source + first + 4);                                      \
    im.fours[0] = im.fours[1], im.fours[1] = FOUR_AT(source + first + 4 + imaginary);                          \
    factors.fours[0] = FOUR_AT(weight + first), factors.fours[1] = FOUR_AT(weight + first + weightsImaginary); \
    EACH(tap, 4) EACH(i, 8) if (tap < (count)) {                                                               \
        const ACC value = i < 4 ? re.values[tap + i % 4] : im.values[tap + i % 4];                             \
        byRe.values[i] = fold(byRe.values[i], value, factors.values[tap]);                                     \
        byIm.values[i] = fold(byIm.values[i], value, factors.values[4 + tap]);                                 \
    }
        int first = 0;
        _Pragma("unroll 2") for (; first + 4 < weightBox.hi[0]; first += 4) {
            FOUR_TAPS(4);
        }
        FOUR_TAPS(weightBox.hi[0] - first);
        *(global Four*)(out + AT(to, x, row)) = byRe.fours[0] - byIm.fours[1];
        *(global Four*)(out + AT(to, x, row) + imaginary) = byRe.fours[1] + byIm.fours[0];
    }
}

#endif

kernel void storeBlocks(global OUT* restrict out, Layout to, global const ACC* restrict spectrum, Layout box,
                        int imaginary, int4 start, Coding coding, global int* spoilt, int number) {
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
        atomic_or(spoilt + number, 1);
    }
}

// A voxel that is not finite spoils all of its block's rows, so those results are replaced by direct ones.
kernel void mendSpoilt(global OUT* restrict out, Layout to, global const OUT* restrict direct, Layout from) {
    FOR_VOXELS(x, row, to) {
        const OUT value = out[AT(to, x, row)];
        out[AT(to, x, row)] = value - value != 0 ? direct[AT(from, x, row)] : value;
    }
}
