#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "io/storage/record.h"

namespace voxlens {

/// Nested metadata, as ND2 and DigitalMicrograph files keep it.
struct TagTree {
    std::string name{};
    double number = 0;
    std::string text{};
    std::vector<TagTree> children{};

    /// The first child of that name, else an empty tree.
    const TagTree& operator[](std::string_view wanted) const {
        static const TagTree none;
        const auto found = std::ranges::find(children, wanted, &TagTree::name);
        return found == children.end() ? none : *found;
    }

    const TagTree& child(std::size_t index) const {
        static const TagTree none;
        return index < children.size() ? children[index] : none;
    }

    /// The number as Record::countAt would give it.
    std::int64_t count() const {
        requireSound(number >= 0 && number < 0x1p53);
        return std::llround(number);
    }
};

/// Bounds the memory and the stack that a damaged tree can take.
class TagAllowance {
public:
    void takeOne(int depth) { requireSound(--left_ > 0 && depth < 100); }

private:
    int left_ = 2'000'000;
};

}  // namespace voxlens
