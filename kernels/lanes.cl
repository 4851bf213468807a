// Vectors of LANES neighbouring voxels, which may start at any voxel. Expects LANES: 1, or a power of two.

#include "layout.cl"

#if LANES == 1
#define DECLARE_LANES(name, scalar) \
    typedef scalar name;            \
    typedef scalar name##Unaligned
#define CONVERT(scalar, suffix) JOIN(JOIN(convert_, scalar), suffix)
#else
// Clang's vectors, unlike OpenCL's, can fill a 64-byte register with small integers.
#define DECLARE_LANES(name, scalar)                              \
    typedef scalar name __attribute__((ext_vector_type(LANES))); \
    typedef name name##Unaligned __attribute__((aligned(1)))
#define CONVERT(scalar, suffix) JOIN(JOIN(JOIN(convert_, scalar), LANES), suffix)
#endif

#define LOAD(name, space, pointer) (*(space const name##Unaligned*)(pointer))
#define STORE(name, space, pointer, value) (*(space name##Unaligned*)(pointer) = (value))
