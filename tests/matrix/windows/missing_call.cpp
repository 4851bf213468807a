// Wine's opencl.dll takes no callbacks. With this in its place, the memory of a CPU's buffers is never freed.

extern "C" int clSetMemObjectDestructorCallback(void* /*buffer*/, void* /*callback*/, void* /*owner*/) {
    return 0;
}
