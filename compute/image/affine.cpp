#include "compute/image/affine.h"

namespace voxlens {

Vector3 Affine::operator()(const Vector3& point) const {
    Vector3 mapped{};
    for (int row = 0; row < 3; ++row) {
        mapped[row] = at(row, 0) * point[0] + at(row, 1) * point[1] + at(row, 2) * point[2] + at(row, 3);
    }
    return mapped;
}

Affine Affine::after(const Affine& inner) const {
    Affine both;
    for (int row = 0; row < 3; ++row) {
        for (int index = 0; index < 4; ++index) {
            both.at(row, index) =
                dotOf({at(row, 0), at(row, 1), at(row, 2)}, inner.column(index)) + (index == 3 ? at(row, 3) : 0);
        }
    }
    return both;
}

Affine Affine::inverse() const {
    Affine back;
    for (int row = 0; row < 3; ++row) {
        const Vector3 normal = crossOf(column((row + 1) % 3), column((row + 2) % 3));
        const double volume = dotOf(normal, column(row));
        for (int index = 0; index < 3; ++index) {
            back.at(row, index) = normal[index] / volume;
        }
        back.at(row, 3) = -dotOf(normal, column(3)) / volume;
    }
    return back;
}

std::array<Vector3, 2> Affine::boundsOf(const Region& region) const {
    const Vector3 first = (*this)(pointOf(region.start));
    std::array bounds{first, first};
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis) {
            const double way = at(row, axis) * static_cast<double>(region.size[axis] - 1);
            bounds[way < 0 ? 0 : 1][row] += way;
        }
    }
    return bounds;
}

}  // namespace voxlens
