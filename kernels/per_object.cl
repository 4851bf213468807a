// Morphology that keeps labels apart. Ordinary sweeps give the least and the greatest label within reach of each voxel;
// only where those differ is the element searched. Launched over rows. Expects VOXEL and CLOSES (0 or 1).

#include "layout.cl"

// Makes the background a value that never wins a sweep.
kernel void replaceZeros(global VOXEL* restrict out, Layout to, global const VOXEL* restrict in, Layout from,
                         VOXEL neutral) {
    FOR_VOXELS(x, row, to) {
        const VOXEL value = in[AT(from, x, row)];
        out[AT(to, x, row)] = value == 0 ? neutral : value;
    }
}

// The first volume where the second has the same value, or with `orBackground` none. Elsewhere 0.
kernel void keepAgreed(global VOXEL* restrict out, Layout to, global const VOXEL* restrict first, Layout firstBox,
                       global const VOXEL* restrict second, Layout secondBox, int orBackground) {
    FOR_VOXELS(x, row, to) {
        const VOXEL value = first[AT(firstBox, x, row)];
        const VOXEL other = second[AT(secondBox, x, row)];
        out[AT(to, x, row)] = value == other || (orBackground && other == 0) ? value : 0;
    }
}

// Where `objects` is not 0, the mask's own value, or `fill` if it had none.
kernel void restoreMask(global VOXEL* restrict out, Layout to, global const uint* restrict objects, Layout objectBox,
                        global const VOXEL* restrict mask, Layout maskBox, VOXEL fill) {
    FOR_VOXELS(x, row, to) {
        const VOXEL value = mask[AT(maskBox, x, row)];
        out[AT(to, x, row)] = objects[AT(objectBox, x, row)] == 0 ? 0 : value != 0 ? value : fill;
    }
}

typedef struct {
    global const VOXEL* labels;
    global const VOXEL* least;
    global const VOXEL* greatest;
    Layout labelBox;
    Layout leastBox;
    Layout greatestBox;
    global const int4* offsets;  // What a dilation reads, nearest first. w counts the different distances.
    global const float* lengths;
    int count;
    global const uchar* cells;  // The same as a box of flags, from -reach to reach.
    int4 reach;
    int erosionSign;  // An erosion reads the same offsets times this.
    int border;
    int ignoresBorder;
    VOXEL outside;
} Surroundings;

// What the sweeps of an erosion say of a voxel's closings: only the labels from `first` to `last` are within reach of
// every voxel that it reads. If `certain`, the first is.
typedef struct {
    VOXEL first;
    VOXEL last;
    bool certain;
} Candidates;

// Where a label was found lately. One of those places is mostly within reach of the next voxel too.
#define WITNESSES 8
typedef struct {
    int3 places[WITNESSES];
    int count;
} Witnesses;

// Moves `at` to the voxel of the box that stands for it. False if the border's constant does.
INLINE bool enters(int3* at, const Layout* box, int border) {
    *at = (int3)(throughBorder((*at).x, box->lo[0], box->hi[0], border),
                 throughBorder((*at).y, box->lo[1], box->hi[1], border),
                 throughBorder((*at).z, box->lo[2], box->hi[2], border));
    return (*at).x != OUTSIDE && (*at).y != OUTSIDE && (*at).z != OUTSIDE;
}

INLINE VOXEL labelAt(const Surroundings* s, int3 at) {
    return enters(&at, &s->labelBox, s->border) ? s->labels[ROW(s->labelBox, at.y, at.z) + at.x] : s->outside;
}

INLINE bool isRead(const Surroundings* s, int3 offset) {
    const int3 sides = 2 * s->reach.xyz + 1;
    const int3 cell = offset + s->reach.xyz;
    return all((cell >= 0) & (cell < sides)) && s->cells[(cell.z * sides.y + cell.y) * sides.x + cell.x];
}

// Whether the dilation of `label` alone holds the voxel.
INLINE bool reaches(const Surroundings* s, VOXEL label, int3 at, Witnesses* witnesses) {
    if (!enters(&at, &s->leastBox, s->border)) {
        return s->ignoresBorder || s->outside == label;
    }
    const VOXEL least = s->least[ROW(s->leastBox, at.y, at.z) + at.x];
    const VOXEL greatest = s->greatest[ROW(s->greatestBox, at.y, at.z) + at.x];
    if (!(least < label && label < greatest)) {
        return (label == least || label == greatest) && least <= greatest;
    }
    for (int i = 0; i < min(witnesses->count, WITNESSES); ++i) {
        if (isRead(s, witnesses->places[i] - at)) {
            return true;
        }
    }
    for (int i = 0; i < s->count; ++i) {
        if (labelAt(s, at + s->offsets[i].xyz) == label) {
            witnesses->places[witnesses->count++ % WITNESSES] = at + s->offsets[i].xyz;
            return true;
        }
    }
    return false;
}

// Whether `label`, which is within reach of the voxel, may take it. Far offsets fail soonest.
INLINE bool claims(const Surroundings* s, VOXEL label, int3 at, Candidates candidates) {
    if (!CLOSES || (candidates.certain && label == candidates.first)) {
        return true;
    }
    bool held = candidates.first <= label && label <= candidates.last;
    Witnesses witnesses;
    witnesses.count = 0;
    for (int i = 0; held && i < min(s->count, 27) && witnesses.count < WITNESSES; ++i) {
        witnesses.places[witnesses.count] = at + s->offsets[i].xyz;
        witnesses.count += labelAt(s, at + s->offsets[i].xyz) == label;
    }
    for (int i = 1; held && i <= s->count; ++i) {
        held = reaches(s, label, at + s->erosionSign * s->offsets[s->count - i].xyz, &witnesses);
    }
    return held;
}

#define REFUSALS (CLOSES ? 64 : 1)

// The nearest label that claims the voxel, and of equally near ones the least. None is nearer than `clear`.
INLINE VOXEL nearestClaim(const Surroundings* s, int3 at, Candidates candidates, float clear) {
    int start = 0;
    for (int step = 1 << (31 - clz(s->count)); step > 0; step /= 2) {
        start += start + step <= s->count && s->lengths[start + step - 1] < clear ? step : 0;
    }
    VOXEL best = 0;
    int distance = INT_MAX;
    VOXEL refused[REFUSALS] = {0};  // Only spares asking again.
    for (int i = start; i < s->count && s->offsets[i].w <= distance; ++i) {
        const VOXEL label = labelAt(s, at + s->offsets[i].xyz);
        if (label == 0 || !(best == 0 ? label == label : label < best) ||
            (CLOSES && (label < candidates.first || label > candidates.last))) {
            continue;
        }
        const uint slot = CLOSES ? (as_uint((float)label) * 0x9e3779b1u >> 16) % REFUSALS : 0;
        if (label != refused[slot] && claims(s, label, at, candidates)) {
            best = label;
            distance = s->offsets[i].w;
        } else if (CLOSES) {
            refused[slot] = label;
        }
    }
    return best;
}

// Gives background to the labels whose dilation holds it, or with CLOSES their closing. That also takes, over what an
// erosion reads, the least and the greatest of `least`, and the least of `greatest`. No label is nearer than
// `distances` say, which count from the corner of `labels`.
kernel void growObjects(global VOXEL* restrict out, Layout to, global const VOXEL* labels, Layout labelBox,
                        global const VOXEL* least, Layout leastBox, global const VOXEL* greatest, Layout greatestBox,
                        global const VOXEL* lowest, Layout lowestBox, global const VOXEL* firsts, Layout firstBox,
                        global const VOXEL* lasts, Layout lastBox, global const float* distances, Layout distanceBox,
                        global const int4* offsets, global const float* lengths, int count, global const uchar* cells,
                        int4 reach, int erosionSign, int border, int ignoresBorder, VOXEL outside) {
    const Surroundings s = {labels, least, greatest, labelBox,    leastBox, greatestBox,   offsets, lengths,
                            count,  cells, reach,    erosionSign, border,   ignoresBorder, outside};
    FOR_VOXELS(x, row, to) {
        VOXEL label = labels[AT(labelBox, x, row)];
        const VOXEL low = least[AT(leastBox, x, row)];
        const VOXEL high = greatest[AT(greatestBox, x, row)];
        const VOXEL first = firsts[AT(firstBox, x, row)];
        const VOXEL last = lasts[AT(lastBox, x, row)];
        if (label == 0 && low <= high && first <= last) {
            const int3 at = (int3)(x, row.y, row.z);
            const Candidates candidates = {first, last, first == lowest[AT(lowestBox, x, row)]};
            const int3 inBox = at - (int3)(labelBox.lo[0], labelBox.lo[1], labelBox.lo[2]);
            const VOXEL only = low == high ? low : first;
            label = low < high && first < last
                        ? nearestClaim(&s, at, candidates,
                                       0.9999f * distances[ROW(distanceBox, inBox.y, inBox.z) + inBox.x])
                    : claims(&s, only, at, candidates) ? only
                                                       : 0;
        }
        out[AT(to, x, row)] = label;
    }
}
