// Sets that many work-items join at once. A parent is always an earlier node, so a root is the first of its set.
// Work-items race to shorten paths, which is harmless: any ancestor is a valid parent.
// OpenCL does not promise that a plain read sees what another work-group has written. A stale one only gives a nearer
// ancestor, or takes a node for a root; the exchange then fails, and tells its true parent.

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
    for (bool joined = false; !joined;) {
        const uint first = rootOf(parents, a);
        const uint second = rootOf(parents, b);
        const uint later = max(first, second);
        a = min(first, second);
        b = a == later ? later : atomic_cmpxchg(parents + later, later, a);
        joined = b == later;
    }
}
