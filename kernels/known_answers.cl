// What the other kernels rely on: structs as arguments, 64-bit integers, rounding, vectors, local memory and atomics.
// A work-item owns one answer, and `box.hi[2]` counts them. Twin of knownAnswer in quick_check.cpp.

#include "layout.cl"

#if CPU_SCHEDULE
typedef uchar Bytes __attribute__((ext_vector_type(64)));
#else
typedef uchar4 Bytes;
#endif

kernel void answer(global uint* answers, Layout box) {
    local uint items[64];
    local uint arrived;
    const uint item = get_global_id(0);
    const uint place = get_local_id(0);
    if (place == 0) {
        arrived = 0;
    }
    items[place] = item;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&arrived);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint seed = (item + 1) * 2654435761u;
    const Bytes rounded = (Bytes)convert_uchar_sat_rte(item * 2.5f);
    const Bytes nothing = (Bytes)(uchar)box.hi[0];
    const Bytes greater = rounded < nothing ? nothing : rounded;
    answers[item] = (uint)((ulong)seed * seed / 1000003 >> 8) + popcount(seed) +
                    64 * ((const uchar*)&greater)[item % sizeof(Bytes)] + items[(place + 1) % get_local_size(0)] +
                    arrived;
    atomic_inc(answers + box.hi[2]);
}
