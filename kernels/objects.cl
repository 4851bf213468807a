// Looks at labelled objects, and keeps or clears each as a whole. Launched over rows. Expects VOXEL.

#include "layout.cl"

// Adds up each label's voxels, and notes in `touches` whether one lies on a face of `image` across one of the `axes`.
kernel void tallyObjects(global const uint* restrict labels, Layout slab, Layout image, int4 axes,
                         volatile global uint* sizes, volatile global uint* touches) {
    uint current = 0;
    uint count = 0;
    uint largest = 0;  // The label that has lasted longest is held back, as every work-item may be adding to it.
    uint held = 0;
    FOR_ROWS(row, slab) {
        const bool onFace = (axes.y && (row.y == 0 || row.y == image.hi[1] - 1)) ||
                            (axes.z && (row.z == 0 || row.z == image.hi[2] - 1));
        FOR_COLUMNS(x, slab) {
            const uint label = labels[AT(slab, x, row)];
            if (label == 0) {
                continue;
            }
            if ((onFace || (axes.x && (x == 0 || x == image.hi[0] - 1))) && touches[label] == 0) {
                atomic_or(touches + label, 1);
            }
            if (label == largest) {
                ++held;
                continue;
            }
            if (label != current && count > 0) {
                const bool outlasts = count > held;
                if (held > 0) {
                    atomic_add(sizes + (outlasts ? largest : current), outlasts ? held : count);
                }
                largest = outlasts ? current : largest;
                held = max(held, count);
                count = 0;
            }
            current = label;
            ++count;
        }
    }
    if (count > 0) {
        atomic_add(sizes + current, count);
    }
    if (held > 0) {
        atomic_add(sizes + largest, held);
    }
}

// Copies `in` where the label is to be kept.
kernel void keepObjects(global VOXEL* restrict out, Layout to, global const VOXEL* restrict in, Layout from,
                        global const uint* restrict labels, Layout labelBox, global const uchar* restrict keeps) {
    FOR_VOXELS(x, row, to) {
        out[AT(to, x, row)] = !keeps[labels[AT(labelBox, x, row)]] ? 0 : in[AT(from, x, row)];
    }
}

kernel void renumberObjects(global uint* restrict out, Layout to, global const uint* restrict labels, Layout from,
                            global const uint* restrict numbers) {
    FOR_VOXELS(x, row, to) {
        out[AT(to, x, row)] = numbers[labels[AT(from, x, row)]];
    }
}
