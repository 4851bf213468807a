// Sets that many work-items join at once. A parent is always an earlier node, so a root is the first of its set.
// Work-items race to shorten paths, which is harmless: any ancestor is a valid parent.

typedef volatile global uint* Parents;

INLINE uint rootOf(Parents parents, uint node) {
    // Node 0 is always a root, and often that of most nodes, which would queue up to read it.
    for (uint parent = node == 0 ? 0 : parents[node]; parent != node;) {
        const uint grandparent = parent == 0 ? 0 : parents[parent];
        if (grandparent != parent) {
            parents[node] = grandparent;
        }
        node = parent;
        parent = grandparent;
    }
    return node;
}

INLINE void unite(Parents parents, uint a, uint b) {
    for (;;) {
        a = rootOf(parents, a);
        b = rootOf(parents, b);
        if (a == b || atomic_cmpxchg(parents + max(a, b), max(a, b), min(a, b)) == max(a, b)) {
            return;
        }
    }
}
