// Linked into every program by the sanitizer presets. Mesa and Open MPI unload their plugins before the process ends.
// LeakSanitizer would then report what those still held, from addresses that no rule in leaks.supp can name.

extern "C" int dlclose(void* /*handle*/) {
    return 0;
}
