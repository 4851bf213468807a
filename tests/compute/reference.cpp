#include "tests/compute/reference.h"

#include <cmath>

namespace voxlens::reference {
namespace {

Volume extreme(const Volume& volume, const Grid& element, const Edge& edge, bool maximum, int sign) {
    return tabulate(volume.type(), volume.size(), [&](const Index3& at) {
        double best = NAN;
        forEachNeighbour(volume, at, element, sign, edge, [&](double cell, double voxel) {
            best = cell == 0 ? best : maximum ? std::fmax(best, voxel) : std::fmin(best, voxel);
        });
        const double neutral = maximum ? lowestOf(volume.type()) : highestOf(volume.type());
        return std::isnan(best) && !isFloat(volume.type()) ? neutral : best;
    });
}

Volume minus(const Volume& a, const Volume& b) {
    return tabulate(a.type(), a.size(), [&](const Index3& at) { return a.at(at) - b.at(at); });
}

}  // namespace

void forEachVoxel(const Index3& size, const std::function<void(const Index3&)>& visit) {
    for (std::int64_t z = 0; z < size[2]; ++z) {
        for (std::int64_t y = 0; y < size[1]; ++y) {
            for (std::int64_t x = 0; x < size[0]; ++x) {
                visit({x, y, z});
            }
        }
    }
}

Volume tabulate(VoxelType type, const Index3& size, const std::function<double(const Index3&)>& valueAt) {
    std::vector<double> values;
    forEachVoxel(size, [&](const Index3& at) { values.push_back(valueAt(at)); });
    return Volume::of(type, size, values);
}

std::optional<double> voxelThrough(const Volume& volume, Index3 at, const Edge& edge) {
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t last = volume.size()[axis] - 1;
        std::int64_t& i = at[axis];
        while (i < 0 || i > last) {
            if (edge.mode == "ignore") {
                return std::nullopt;
            }
            if (last == 0 || edge.mode == "replicate") {
                i = i < 0 ? 0 : last;
            } else if (edge.mode == "constant") {
                return edge.value;
            } else if (edge.mode == "wrap") {
                i += i < 0 ? last + 1 : -last - 1;
            } else {
                const int repeated = edge.mode == "reflect" ? 1 : 0;
                i = i < 0 ? -i - repeated : 2 * last - i + repeated;
            }
        }
    }
    return volume.at(at);
}

void forEachNeighbour(const Volume& volume, const Index3& at, const Grid& grid, int sign, const Edge& edge,
                      const std::function<void(double, double)>& visit) {
    forEachVoxel(grid.size, [&](const Index3& cell) {
        const double weight = grid.at(cell[0], cell[1], cell[2]);
        Index3 neighbour = at;
        for (int axis = 0; axis < 3; ++axis) {
            neighbour[axis] += sign * (cell[axis] - grid.size[axis] / 2);
        }
        if (const std::optional<double> voxel = weight != 0 ? voxelThrough(volume, neighbour, edge) : std::nullopt) {
            visit(weight, *voxel);
        }
    });
}

Grid shape(const std::string& name, const Vector3& radii) {
    Index3 size{};
    std::ranges::transform(radii, size.begin(), [](double r) { return 2 * static_cast<std::int64_t>(r) + 1; });
    Grid grid = Grid::zeros(size);
    forEachVoxel(size, [&](const Index3& cell) {
        double squares = 0;
        double sum = 0;
        int arms = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t distance = std::abs(cell[axis] - size[axis] / 2);
            const double share = distance == 0 ? 0 : static_cast<double>(distance) / radii[axis];
            squares += share * share;
            sum += share;
            arms += distance != 0 ? 1 : 0;
        }
        const double measure = name == "ball" ? squares : name == "diamond" ? sum : name == "cross" ? arms : 0;
        grid.at(cell[0], cell[1], cell[2]) = measure <= 1 + 1e-13 ? 1 : 0;
    });
    return grid;
}

Volume morphology(const std::string& name, const Volume& volume, const Grid& element, const Edge& edge, bool mirror) {
    const auto erode = [&](const Volume& f) { return extreme(f, element, edge, false, 1); };
    const auto dilate = [&](const Volume& f) { return extreme(f, element, edge, true, mirror ? -1 : 1); };
    if (name == "erode" || name == "dilate") {
        return name == "erode" ? erode(volume) : dilate(volume);
    }
    if (name == "open" || name == "tophat") {
        const Volume opened = dilate(erode(volume));
        return name == "open" ? opened : minus(volume, opened);
    }
    if (name == "close" || name == "blackhat") {
        const Volume closed = erode(dilate(volume));
        return name == "close" ? closed : minus(closed, volume);
    }
    return minus(dilate(volume), erode(volume));
}

Volume weightedSum(const Volume& volume, const Grid& weights, int sign, const Edge& edge) {
    return tabulate(VoxelType::Float64, volume.size(), [&](const Index3& at) {
        double sum = 0;
        forEachNeighbour(volume, at, weights, sign, edge, [&](double weight, double voxel) { sum += weight * voxel; });
        return sum;
    });
}

Grid outerProduct(const std::array<std::vector<double>, 3>& lines) {
    Grid grid = Grid::zeros({std::ssize(lines[0]), std::ssize(lines[1]), std::ssize(lines[2])});
    forEachVoxel(grid.size, [&](const Index3& at) {
        grid.at(at[0], at[1], at[2]) = lines[0][at[0]] * lines[1][at[1]] * lines[2][at[2]];
    });
    return grid;
}

}  // namespace voxlens::reference
