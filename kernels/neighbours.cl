// The voxels that one touches, as a table that the host fills. Follows layout.cl, and expects NEIGHBOURS, their number.

// Twin of the struct in neighbour_table.h.
typedef struct {
    long apart;  // In the volumes' layout.
    int leaves;  // The faces of the image that it would cross.
    float nearness;
} Neighbour;

// The faces of `image` that a voxel lies on.
INLINE int facesAt(Layout image, int x, int y, int z) {
    const bool acrossPlanes = NEIGHBOURS == 6 || NEIGHBOURS == 26;
    return (x == image.lo[0]) | (x + 1 == image.hi[0]) << 1 | (y == image.lo[1]) << 2 | (y + 1 == image.hi[1]) << 3 |
           (acrossPlanes ? (z == image.lo[2]) << 4 | (z + 1 == image.hi[2]) << 5 : 0);
}

// A CPU's compiler would turn the neighbours' loads into gathers, which some processors do ten times as slowly.
#if CPU_SCHEDULE
#define APART(i) (((volatile constant Neighbour*)neighbours)[i].apart)
#else
#define APART(i) (neighbours[i].apart)
#endif

// Runs `statement` for each neighbour `i`, which is `apart` from the voxel. One beyond the image is the voxel itself.
#define FOR_NEIGHBOURS(faces, statement)                                    \
    if ((faces) == 0) {                                                     \
        UNROLLED for (int i = 0; i < NEIGHBOURS; ++i) {                     \
            const long apart = APART(i);                                    \
            statement;                                                      \
        }                                                                   \
    } else {                                                                \
        _Pragma("unroll 1") for (int i = 0; i < NEIGHBOURS; ++i) {          \
            const long apart = (faces)&neighbours[i].leaves ? 0 : APART(i); \
            statement;                                                      \
        }                                                                   \
    }
