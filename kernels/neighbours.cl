// The voxels that one touches, as a table that the host fills. Follows layout.cl.

// Twin of the struct in neighbour_table.h.
typedef struct {
    long apart;  // In the volumes' layout.
    int leaves;  // The faces of the image that it would cross.
    float nearness;
} Neighbour;

// The faces of `image` that a voxel lies on.
INLINE int facesAt(Layout image, int x, int y, int z) {
    return (x == image.lo[0]) | (x + 1 == image.hi[0]) << 1 | (y == image.lo[1]) << 2 | (y + 1 == image.hi[1]) << 3 |
           (z == image.lo[2]) << 4 | (z + 1 == image.hi[2]) << 5;
}
