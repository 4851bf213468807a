// The exact distance to the nearest set bit where the axes are not at right angles, so that it cannot be found one axis
// at a time. Distances within each slice bound what that slice can offer; the few slices that may hold the nearest bit
// are searched row by row. Launched over rows of a whole image. Cost per voxel: about d^1.5 for a distance of d voxels.

#include "bits.cl"

// A move of (dx, dy, dz) voxels is (xx dx + xy dy + xz dz, yy dy + yz dz, zz dz) in space. Within a slice, a true
// distance is from `least` to `most` times that of `planar`. Filled in distance_map.cpp.
typedef struct {
    Real xx, xy, xz, yy, yz, zz;
    Real least;
    Real most;
} Shear;

// The steps from `x`, which need not be whole or within the row, to the nearest bit, unless they exceed `limit`.
INLINE Real stepsInRow(global const uint* words, int width, Real x, Real limit) {
    Real steps = INFINITY;
    const int split = clamp(floor(x), (Real)-1, (Real)(width - 1));
    for (int w = split >> 5; w >= 0 && x - (32 * w + 31) <= limit && steps == INFINITY; --w) {
        const uint word = words[w] & (w == split >> 5 ? upTo(split & 31) : ~0u);
        steps = word != 0 ? x - (32 * w + highestBit(word)) : steps;
    }
    for (int w = (split + 1) >> 5; 32 * w < width && 32 * w - x <= min(limit, steps); ++w) {
        const uint word = words[w] & (w == (split + 1) >> 5 ? ~0u << ((split + 1) & 31) : ~0u);
        steps = word != 0 ? min(steps, 32 * w + lowestBit(word) - x) : steps;
    }
    return steps;
}

// The least and the greatest squared distance that the nearest bit of the slice `dz` further on can have.
INLINE void boundSlice(global const float* planar, Layout image, Shear s, int x, RowCursor row, int dz, Real* bounds) {
    const Real footY = -s.yz * dz / s.yy;
    const Real footX = -(s.xy * footY + s.xz * dz) / s.xx;
    const int nearX = clamp(x + footX + 0.5f, (Real)0, (Real)(image.hi[0] - 1));
    const int nearY = clamp(row.y + footY + 0.5f, (Real)0, (Real)(image.hi[1] - 1));
    const Real across = s.xx * (nearX - x - footX) + s.xy * (nearY - row.y - footY);
    const Real down = s.yy * (nearY - row.y - footY);
    const Real miss = sqrt(across * across + down * down);
    const Real within = planar[ROW(image, nearY, row.z + dz) + nearX];
    const Real nearest = max(within * s.least - miss, (Real)0);
    const Real farthest = within * s.most + miss;
    bounds[0] = nearest * nearest + s.zz * s.zz * dz * dz;
    bounds[1] = farthest * farthest + s.zz * s.zz * dz * dz;
}

kernel void shearedDistance(global float* restrict out, Layout to, global const float* restrict planar, Layout image,
                            global const uint* restrict words, Layout bits, Shear s, int acrossPlanes) {
    const Real slack = 1.0001f;  // For the rounding of the bounds.
    FOR_VOXELS(x, row, to) {
        Real bound = INFINITY;
        Real best = INFINITY;
        for (int searches = 0; searches < 2 && (!searches || bound < INFINITY); ++searches) {
            for (int turn = 0; turn < (acrossPlanes ? 2 * image.hi[2] : 1); ++turn) {
                const int dz = turn % 2 ? -(turn + 1) / 2 : turn / 2;
                const Real height = s.zz * s.zz * dz * dz;
                if (height > bound) {
                    break;
                }
                if (row.z + dz < 0 || row.z + dz >= image.hi[2]) {
                    continue;
                }
                Real bounds[2];
                boundSlice(planar, image, s, x, row, dz, bounds);
                bound = min(bound, bounds[1] * slack);
                if (!searches || bounds[0] > bound * slack) {
                    continue;
                }
                const Real middle = row.y - s.yz * dz / s.yy;
                const Real reach = sqrt(max(bound - height, (Real)0)) / s.yy + 0.01f;
                const int last = min(floor(middle + reach), (Real)(image.hi[1] - 1));
                for (int y = max(ceil(middle - reach), (Real)0); y <= last; ++y) {
                    const Real rest = height + s.yy * s.yy * (y - middle) * (y - middle);
                    const Real steps = stepsInRow(words + ROW(bits, y, row.z + dz), image.hi[0],
                                                  x - (s.xy * (y - row.y) + s.xz * dz) / s.xx, reach * s.yy / s.xx);
                    best = min(best, rest + s.xx * s.xx * steps * steps);
                }
                bound = min(bound, best * slack);
            }
        }
        out[AT(to, x, row)] = sqrt(best);
    }
}
