// Shared by every kernel: where a volume's voxels are, what lies beyond them, and how rows are shared out.
// Expects CPU_SCHEDULE (work-groups of one item that sweep whole rows) and HAS_FP64, each 0 or 1.

#if HAS_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#else
typedef float Real;
#endif

// These kernels hold their own vectors. Without the hint, Intel's compiler spends minutes on widening them further.
#if CPU_SCHEDULE
#define kernel __kernel __attribute__((vec_type_hint(float4)))
#endif

#define INLINE static inline __attribute__((always_inline))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define UNROLLED _Pragma("unroll")
#define EACH(i, count) UNROLLED for (int i = 0; i < (count); ++i)

// A buffer holds the voxels from `lo` up to `hi`, in image coordinates. Twin of Layout in device_volume.h.
typedef struct {
    long origin;  // The index that voxel (0, 0, 0) would have.
    long rowPitch;
    long planePitch;
    int lo[3];
    int hi[3];
} Layout;

#define ROW(layout, y, z) ((layout).origin + (layout).rowPitch * (y) + (layout).planePitch * (z))
#define EXTENT(layout, axis) ((layout).hi[axis] - (layout).lo[axis])

// Twin of BorderMode in border.h. To a kernel, ignoring the border is a constant that never wins.
enum { BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT101, BORDER_WRAP };
#define OUTSIDE INT_MIN

INLINE int modulo(int value, int period) {
    const int rest = value % period;
    return rest < 0 ? rest + period : rest;
}

// The coordinate in [lo, hi) that stands for `at`, however far outside that is, or OUTSIDE for the constant.
INLINE int throughBorder(int at, int lo, int hi, int border) {
    if (at >= lo && at < hi) {
        return at;
    }
    const int length = hi - lo;
    if (border == BORDER_CONSTANT) {
        return OUTSIDE;
    }
    if (border == BORDER_REPLICATE || length == 1) {
        return at < lo ? lo : hi - 1;
    }
    const int repeatsEdge = border == BORDER_REFLECT;
    const int period = border == BORDER_WRAP ? length : 2 * (length - 1 + repeatsEdge);
    int phase = at < lo ? at - lo + period : at - lo;
    if (phase < 0 || phase >= period) {
        phase = modulo(phase, period);
    }
    return lo + (phase < length ? phase : period - repeatsEdge - phase);
}

// For kernels launched by Device::overRows. Dimension 1 shares out runs of rows, and dimension 0 a row's voxels.
#if CPU_SCHEDULE
#define FIRST_COLUMN 0
#define COLUMN_STEP 1
#else
#define FIRST_COLUMN ((int)get_global_id(0))
#define COLUMN_STEP ((int)get_global_size(0))
#endif

typedef struct {
    int y;
    int z;
    int left;
} RowCursor;

INLINE RowCursor firstRow(Layout box) {
    const uint rows = EXTENT(box, 1) * EXTENT(box, 2);
    const uint share = (rows + (uint)get_global_size(1) - 1) / (uint)get_global_size(1);
    const uint first = min(rows, share * (uint)get_global_id(1));
    const RowCursor cursor = {box.lo[1] + first % EXTENT(box, 1), box.lo[2] + first / EXTENT(box, 1),
                              min(share, rows - first)};
    return cursor;
}

INLINE RowCursor nextRow(RowCursor row, Layout box) {
    const bool last = row.y + 1 == box.hi[1];
    const RowCursor next = {last ? box.lo[1] : row.y + 1, row.z + last, row.left - 1};
    return next;
}

#define FOR_ROWS(row, box) for (RowCursor row = firstRow(box); row.left > 0; row = nextRow(row, box))
#define FOR_COLUMNS(x, box) for (int x = (box).lo[0] + FIRST_COLUMN; x < (box).hi[0]; x += COLUMN_STEP)
#define FOR_VOXELS(x, row, box) FOR_ROWS(row, box) FOR_COLUMNS(x, box)
#define AT(layout, x, row) (ROW(layout, (row).y, (row).z) + (x))

// FOR_COLUMNS in vectors of LANES, for a box that starts at 0.
#define FOR_VECTORS(x, box) for (int x = FIRST_COLUMN * LANES; x < (box).hi[0]; x += COLUMN_STEP * LANES)

// For kernels launched by Device::overItems.
#if CPU_SCHEDULE
#define FOR_ITEMS(item, count)                                                           \
    for (int share = ((count) + (int)get_global_size(0) - 1) / (int)get_global_size(0),  \
             item = share * (int)get_global_id(0), endItem = min(item + share, (count)); \
         item < endItem; ++item)
#else
#define FOR_ITEMS(item, count) for (int item = get_global_id(0); item < (count); item += get_global_size(0))
#endif
