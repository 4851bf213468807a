// A watershed by steepest ascent. Each voxel of the mask gets a course: the neighbour that climbs fastest or, on a
// plateau, one that is a step nearer to where it can climb. Voxels without a course are summits; each voxel takes the
// label of the summit that its course leads to. Ties go to the first neighbour, so the result does not depend on
// timing. All volumes have one layout. Expects INDEX, which can count their voxels, and QUEUE_MASK.
// Cost per voxel: a look at its neighbours, and two more on a plateau.

#include "bits.cl"
#include "neighbours.cl"

// A voxel's byte is its course, plus ROUND of its steps from a way up, once that is known. Those of neighbours differ
// by one at most, so the remainder by three tells them apart.
#define SUMMIT 31
#define BACKGROUND 255
#define COURSE(byte) ((byte)&31)
#define ROUND(steps) (((steps) % 3 + 1) << 5)

// Twin of the struct in watershed.cpp. The queue holds the plateaus' voxels by their steps from a way up.
typedef struct {
    uint head;
    uint end;  // Of those at `steps`.
    uint tail;
    uint steps;
} Frontier;

// The mask is where `distances` are above `floor`. Launched over rows.
kernel void findCourses(global uchar* restrict courses, Layout slab, Layout image, global const float* heights,
                        global const float* distances, float floor, constant Neighbour* neighbours) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(image, x, row);
        if (!(distances[at] > floor)) {
            courses[at] = BACKGROUND;
            continue;
        }
        const int faces = facesAt(image, x, row.y, row.z);
        const float own = heights[at];
        int best = SUMMIT;
        float steepest = 0;
        FOR_NEIGHBOURS(faces, {
            const float slope = (heights[at + apart] - own) * neighbours[i].nearness;
            best = slope > steepest ? ROUND(0) + i : best;
            steepest = slope > steepest ? slope : steepest;
        });
        courses[at] = best;
    }
}

// For a flood from seeds, with heights that fall from the seeds on. Both are launched over rows.
kernel void plantSeeds(global float* restrict marker, Layout slab, global float* restrict limit,
                       global const float* restrict values, Layout from, global const uint* restrict seeds,
                       global const uchar* restrict within, Layout mask) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(slab, x, row);
        const float value = values[AT(from, x, row)];
        limit[at] = within[AT(mask, x, row)] && value == value ? clamp(-value, -FLT_MAX / 2, FLT_MAX / 2) : -INFINITY;
        marker[at] = seeds[at] != 0 ? limit[at] : -INFINITY;
    }
}

// A seed ends every course, and is a way up for the plateau around it.
kernel void settleSeeds(global uchar* restrict courses, Layout slab, global const float* restrict heights,
                        global uint* restrict seeds) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(slab, x, row);
        if (heights[at] == -INFINITY) {
            courses[at] = BACKGROUND;
            seeds[at] = 0;
        } else if (seeds[at] != 0) {
            courses[at] = ROUND(0) + SUMMIT;
        }
    }
}

// Queues the voxels that are one step from a way up. Launched over rows.
kernel void findRims(global uchar* courses, Layout slab, Layout image, global const float* restrict heights,
                     constant Neighbour* neighbours, global INDEX* restrict queue, volatile global Frontier* frontier) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(image, x, row);
        if (courses[at] != SUMMIT) {
            continue;
        }
        const int faces = facesAt(image, x, row.y, row.z);
        const float own = heights[at];
        int found = 0;
        FOR_NEIGHBOURS(faces, found |= (courses[at + apart] >> 5 == ROUND(0) >> 5) & (heights[at + apart] == own));
        if (found) {
            courses[at] = ROUND(1) + SUMMIT;
            queue[atomic_inc(&frontier->tail) & QUEUE_MASK] = at;
        }
    }
}

// Flips or sets bits of a byte, and gives what it was. On a CPU there is one work-item.
#if CPU_SCHEDULE
#define FLIP(at, bits) (courses[at] ^= (bits))
#define SET(at, bits) (courses[at] |= (bits), SUMMIT)
#define NEXT_PLACE() frontier->tail++
#define MEET()
#else
#define FLIP(at, bits) atomic_xor((volatile global uint*)courses + (at) / 4, (bits) << (at) % 4 * 8)
#define SET(at, bits) \
    (atomic_or((volatile global uint*)courses + (at) / 4, (bits) << (at) % 4 * 8) >> (at) % 4 * 8 & 255)
#define NEXT_PLACE() atomic_inc(&frontier->tail)
#define MEET() barrier(CLK_GLOBAL_MEM_FENCE)
#endif

// Gives the frontier's voxels their courses, and queues their neighbours. Many work-groups can only do that for one
// frontier. A single one goes on to the next, as long as `work` lasts and the frontier is no wider than `widest`.
kernel void crossPlateaus(global uchar* courses, Layout image, global const float* restrict heights,
                          constant Neighbour* neighbours, volatile global INDEX* queue,
                          volatile global Frontier* frontier, Frontier now, int work, uint widest) {
    const bool alone = !CPU_SCHEDULE && get_num_groups(0) == 1;  // It then reads what its own atomics wrote.
    do {
        const uint taken = min(now.end - now.head, (uint)work);
        const int nearer = ROUND(now.steps - 1);
        const int further = ROUND(now.steps + 1);
        for (uint place = get_global_id(0); place < taken; place += get_global_size(0)) {
            const INDEX at = queue[(now.head + place) & QUEUE_MASK];
            const INDEX inPlane = at % (INDEX)image.planePitch;
            const int faces = facesAt(image, inPlane % (INDEX)image.rowPitch, inPlane / (INDEX)image.rowPitch,
                                      at / (INDEX)image.planePitch);
            const float own = heights[at];
            uint ways = 0;
            uint unreached = 0;
            FOR_NEIGHBOURS(faces, {
                const int other = alone ? ((volatile global uchar*)courses)[at + apart] : courses[at + apart];
                ways |= ((other & ~31) == nearer) << i;
                unreached |= (other == SUMMIT) << i;
            });
            while (heights[at + neighbours[lowestBit(ways)].apart] != own) {
                ways &= ways - 1;
            }
            FLIP(at, SUMMIT ^ lowestBit(ways));
            // Neighbours that both cannot climb are equally high.
            for (; unreached != 0; unreached &= unreached - 1) {
                const INDEX other = at + neighbours[lowestBit(unreached)].apart;
                if (SET(other, further) == SUMMIT) {
                    queue[NEXT_PLACE() & QUEUE_MASK] = other;
                }
            }
        }
        now.head += taken;
        work -= get_num_groups(0) > 1 ? work : max(taken, (uint)get_local_size(0));
        MEET();
        if (now.head == now.end && get_num_groups(0) == 1) {
            now.end = frontier->tail;
            ++now.steps;
        }
        MEET();
    } while (work > 0 && now.head != now.end && now.end - now.head <= widest);
    if (get_global_id(0) == 0) {
        frontier->head = now.head;
        frontier->end = now.end;
        frontier->steps = now.steps;
    }
}

// Launched over rows.
kernel void markSummits(global uchar* restrict summits, Layout slab, global const uchar* restrict courses) {
    FOR_VOXELS(x, row, slab) {
        summits[AT(slab, x, row)] = courses[AT(slab, x, row)] == SUMMIT;
    }
}

// A course ends at the first voxel that has its label, and then labels the voxels on its way, so that none is followed
// twice. Work-items that race write the same label. Launched over rows.
kernel void followCourses(volatile global uint* labels, Layout slab, global const uchar* restrict courses,
                          constant Neighbour* neighbours) {
    FOR_VOXELS(x, row, slab) {
        const long start = AT(slab, x, row);
        if (courses[start] == BACKGROUND) {
            continue;
        }
        long end = start;
        uint label = labels[end];
        for (; label == 0; label = labels[end]) {
            end += neighbours[COURSE(courses[end])].apart;
        }
        for (long at = start; at != end && labels[at] == 0; at += neighbours[COURSE(courses[at])].apart) {
            labels[at] = label;
        }
    }
}

// Where courses are too long to follow, each voxel keeps a jump along its course instead, which every round doubles.
// Whichever value a racing work-item reads is such a jump. Both are launched over rows.
kernel void startJumps(global const uint* restrict labels, Layout slab, global const uchar* restrict courses,
                       constant Neighbour* neighbours, global INDEX* restrict jumps) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(slab, x, row);
        jumps[at] = courses[at] == BACKGROUND || labels[at] != 0 ? at : at + neighbours[COURSE(courses[at])].apart;
    }
}

kernel void doubleJumps(global uint* labels, Layout slab, volatile global INDEX* jumps, global int* unfinished) {
    FOR_VOXELS(x, row, slab) {
        const long at = AT(slab, x, row);
        const INDEX nearer = jumps[at];
        const INDEX further = jumps[nearer];
        if (further != nearer) {
            jumps[at] = further;
            *unfinished = 1;
        } else if (nearer != at) {
            labels[at] = labels[nearer];
        }
    }
}
