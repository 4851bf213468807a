// A watershed by steepest ascent. Each voxel of the mask gets a course: the neighbour that climbs fastest or, on a
// plateau, one that is a step nearer to where it can climb. Voxels without a course are summits; each voxel takes the
// label of the summit that its course leads to. Ties go to the first neighbour, so the result does not depend on
// timing. Launched over rows. The three volumes of floats and steps have one layout, as have the two of bytes.
// Expects FULL (0 or 1): whether a course may lead across an edge or a corner.

#include "layout.cl"

#define SUMMIT 13  // The course that goes nowhere.
#define UNREACHED UINT_MAX

#define DX(course) ((course) % 3 - 1)
#define DY(course) ((course) / 3 % 3 - 1)
#define DZ(course) ((course) / 9 - 1)
#define OFFSET(box, course) (DX(course) + DY(course) * (box).rowPitch + DZ(course) * (box).planePitch)

INLINE bool isOpen(int course, int x, RowCursor row, Layout image, int acrossPlanes) {
    return (FULL || abs(DX(course)) + abs(DY(course)) + abs(DZ(course)) <= 1) && (uint)(x + DX(course)) < image.hi[0] &&
           (uint)(row.y + DY(course)) < image.hi[1] &&
           (acrossPlanes ? (uint)(row.z + DZ(course)) < image.hi[2] : DZ(course) == 0);
}

// `nearness` is the reciprocal of the length of each course. Voxels that can climb are 0 steps from doing so.
kernel void findCourses(global uchar* restrict courses, Layout slab, global const float* restrict heights, Layout image,
                        global const float* restrict distances, global uint* restrict steps, constant float* nearness,
                        int acrossPlanes) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(image, x, row);
        int best = SUMMIT;
        float steepest = 0;
        for (int course = 0; course < 27 && distances[at] > 0; ++course) {
            if (isOpen(course, x, row, image, acrossPlanes) && distances[at + OFFSET(image, course)] > 0) {
                const float slope = (heights[at + OFFSET(image, course)] - heights[at]) * nearness[course];
                best = slope > steepest ? course : best;
                steepest = max(steepest, slope);
            }
        }
        courses[AT(slab, x, row)] = best;
        steps[at] = best == SUMMIT ? UNREACHED : 0;
    }
}

// Gives a course to the plateau voxels that are `round` steps from a way up. Neighbours that get theirs in the same
// round read as UNREACHED or `round`, and neither counts.
kernel void crossPlateaus(global uchar* restrict courses, Layout slab, global const float* restrict heights,
                          Layout image, global const float* restrict distances, volatile global uint* steps, uint round,
                          int acrossPlanes, global int* changed) {
    bool moved = false;
    FOR_VOXELS(x, row, slab) {
        const long at = AT(image, x, row);
        for (int course = 0; distances[at] > 0 && course < 27 && courses[AT(slab, x, row)] == SUMMIT; ++course) {
            const long other = at + OFFSET(image, course);
            if (isOpen(course, x, row, image, acrossPlanes) && heights[other] == heights[at] &&
                steps[other] == round - 1) {
                courses[AT(slab, x, row)] = course;
                steps[at] = round;
                moved = true;
            }
        }
    }
    if (moved) {
        atomic_or(changed, 1);
    }
}

kernel void markSummits(global uchar* restrict summits, Layout slab, global const uchar* restrict courses,
                        global const float* restrict distances, Layout image) {
    FOR_VOXELS(x, row, slab) {
        summits[AT(slab, x, row)] = courses[AT(slab, x, row)] == SUMMIT && distances[AT(image, x, row)] > 0;
    }
}

// Only summits have labels at the start, and only other voxels are written.
kernel void followCourses(global uint* labels, Layout slab, global const uchar* restrict courses, Layout courseBox) {
    FOR_VOXELS(x, row, slab) {
        long at = AT(courseBox, x, row);
        long summit = AT(slab, x, row);
        if (courses[at] != SUMMIT) {
            for (int course = courses[at]; course != SUMMIT; course = courses[at]) {
                at += OFFSET(courseBox, course);
                summit += OFFSET(slab, course);
            }
            labels[AT(slab, x, row)] = labels[summit];
        }
    }
}
