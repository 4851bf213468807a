// Fills the holes of each object on its own. The objects' bounding boxes are stacked along z, each in a cell of `depth`
// planes, and what they leave of their boxes is labelled. Launched over rows.

#include "layout.cl"

// `bounds` has six numbers for each label: the greatest of -x, -y and -z, then of x, y and z.
// Also readies the volumes of claimHoles, which have one layout.
kernel void boundObjects(global const uint* restrict labels, Layout slab, Layout image, volatile global int* bounds,
                         global uint* restrict owners, Layout claimBox, global uint* restrict claims) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(slab, x, row);
        const uint label = labels[at];
        owners[AT(claimBox, x, row)] = label;
        claims[AT(claimBox, x, row)] = label == 0 ? UINT_MAX : 0;
        if (label != 0 && (x == 0 || x + 1 == image.hi[0] || labels[at - 1] != label || labels[at + 1] != label)) {
            const int place[6] = {-x, -row.y, -row.z, x, row.y, row.z};
            for (int side = 0; side < 6; ++side) {
                if (bounds[6 * (ulong)label + side] < place[side]) {
                    atomic_max(bounds + 6 * (ulong)label + side, place[side]);
                }
            }
        }
    }
}

// Twin of BoxedObject in holes.cpp.
typedef struct {
    uint label;
    int first[3];
    int size[3];
} Object;

#define OBJECT objects[row.z / depth]
#define IN_IMAGE(layout) (ROW(layout, OBJECT.first[1] + row.y, OBJECT.first[2] + row.z % depth) + OBJECT.first[0])

// 0 where an object leaves a gap in its box.
kernel void stackObjects(global uint* restrict stack, Layout slab, global const Object* restrict objects, int depth,
                         global const uint* restrict labels, Layout image) {
    FOR_ROWS(row, slab) {
        const int width = row.y < OBJECT.size[1] && row.z % depth < OBJECT.size[2] ? OBJECT.size[0] : 0;
        global const uint* line = labels + IN_IMAGE(image);
        const uint label = OBJECT.label;
        FOR_COLUMNS(x, slab) {
            stack[AT(slab, x, row)] = x >= width || line[x] == label;
        }
    }
}

// `tallies` has two numbers for each gap: its size, and whether it reaches a face of its box across one of the `axes`.
kernel void measureGaps(global const uint* restrict gaps, Layout slab, global const Object* restrict objects, int depth,
                        int4 axes, volatile global uint* tallies) {
    FOR_ROWS(row, slab) {
        const Object object = OBJECT;
        const bool onFace = (axes.y && (row.y == 0 || row.y == object.size[1] - 1)) ||
                            (axes.z && (row.z % depth == 0 || row.z % depth == object.size[2] - 1));
        FOR_COLUMNS(x, slab) {
            const ulong gap = gaps[AT(slab, x, row)];
            if (gap != 0 && tallies[2 * gap + 1] == 0) {
                atomic_inc(tallies + 2 * gap + (onFace || (axes.x && (x == 0 || x == object.size[0] - 1))));
            }
        }
    }
}

// Of holes within holes the smallest wins, which is that of the nearest object, and of equal ones the least label.
// A first launch finds the least size for each voxel, and a second one, which `settles`, its owner.
kernel void claimHoles(global const uint* restrict gaps, Layout slab, global const Object* restrict objects, int depth,
                       global const uint2* restrict tallies, volatile global uint* owners, Layout image,
                       volatile global uint* claims, int settles) {
    FOR_ROWS(row, slab) {
        const long line = IN_IMAGE(image);
        FOR_COLUMNS(x, slab) {
            const uint gap = gaps[AT(slab, x, row)];
            const uint size = tallies[gap].x;
            if (gap == 0 || tallies[gap].y != 0) {
                continue;
            }
            if (!settles && atomic_min(claims + line + x, size) > size) {
                owners[line + x] = UINT_MAX;
            } else if (settles && claims[line + x] == size) {
                atomic_min(owners + line + x, OBJECT.label);
            }
        }
    }
}
