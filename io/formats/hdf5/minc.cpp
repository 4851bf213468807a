// MINC2: an HDF5 dataset with named axes, placed in RAS. Integers stand for a range of real values, often by slice.

#include <cmath>

#include "compute/image/duration.h"
#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/hdf5/hdf5_access.h"
#include "io/formats/hdf5/hdf5_filters.h"
#include "io/formats/header_text.h"
#include "io/storage/file_error.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

constexpr const char* mincImage = "minc-2.0/image/0/image";

bool isMincSpace(std::string_view name) {
    return name == "xspace" || name == "yspace" || name == "zspace";
}

/// The spatial axes are x, y and z in their stored order, whichever way they point.
std::string mincAxes(const std::vector<std::string_view>& names) {
    std::string axes;
    auto spatial = std::ranges::count_if(names, isMincSpace);
    for (const std::string_view name : names) {
        if (!isMincSpace(name) && name != "time" && name != "vector_dimension") {
            throw Error("the MINC dimension " + excerpt(name) + " cannot be read; drop it with mincreshape");
        }
        axes += isMincSpace(name) ? static_cast<char>('x' + --spatial) : name == "time" ? 't' : 'c';
    }
    return axes;
}

void takeMincGeometry(hid_t file, const std::vector<std::string_view>& names, const std::string& axes,
                      StoredImage& stored) {
    Geometry ras{.unit = Unit::Millimetre, .oriented = true};
    std::string unit;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const std::string path = "minc-2.0/dimensions/" + std::string(names[index]);
        const auto number = [&](const char* name, double otherwise) {
            const std::vector<double> values = hdf5Numbers(file, path, name);
            return values.empty() ? otherwise : values.front();
        };
        const std::string units = hdf5Text(file, path, "units");
        const bool irregular = hdf5Text(file, path, "spacing").starts_with("irregular");
        if (axes[index] == 't' && !irregular) {
            stored.info.acquisition.timeStep = secondsOf(number("step", 0), units.empty() ? "s" : units);
        } else if (axes[index] >= 'x') {
            Vector3 way{};
            way.at(names[index].front() - 'x') = 1;
            const std::vector<double> cosines = hdf5Numbers(file, path, "direction_cosines");
            std::copy_n(cosines.begin(), cosines.size() == 3 ? 3 : 0, way.begin());
            const double step = number("step", 1);
            ras.setStep(axes[index] - 'x', {step * way[0], step * way[1], step * way[2]});
            for (int world = 0; world < 3; ++world) {
                ras.origin[world] += number("start", 0) * way[world];
            }
            unit = units.empty() ? unit : units;
            if (irregular) {
                stored.warnings.push_back("its " + std::string(names[index]) + " is unevenly spaced; one step is used");
            }
        }
    }
    if (axes.find('z') == std::string::npos) {
        ras.setStep(2, crossOf(ras.directionOf(0), ras.directionOf(1)));
    }
    setUnit(ras, unit.empty() ? "mm" : unit, stored.warnings);
    stored.info.geometry = mirrored(ras);
}

/// The real values of the ends of the valid range, for each index of the leading axes.
class MincScaling {
public:
    MincScaling(hid_t file, const ArrayShape& shape, VoxelType type)
        : valid_(hdf5Numbers(file, mincImage, "valid_range")) {
        valid_ = valid_.size() == 2 ? valid_ : std::vector{lowestOf(type), highestOf(type)};
        requireSound(std::isnormal(valid_[1] - valid_[0]));
        std::ranges::sort(valid_);
        for (std::size_t end = 0; end < 2; ++end) {
            const std::string path = std::string(mincImage) + (end == 0 ? "-min" : "-max");
            ends_.at(end) = {valid_[end]};
            if (hasHdf5Object(file, path)) {
                takeEnds(Hdf5Id(H5Dopen2(file, path.c_str(), H5P_DEFAULT)), shape, ends_.at(end));
            }
        }
        requireSound(ends_[0].size() == ends_[1].size());
    }

    bool changesValues() const {
        const auto keeps = [&](int end) {
            return std::ranges::count(ends_.at(end), valid_[end]) == std::ssize(ends_[0]);
        };
        return !keeps(0) || !keeps(1);
    }

    Volume scaled(const Volume& stored, Frame frame, const Index3& start, VoxelType type) const {
        Volume real(type, stored.size());
        withVoxelType(type, [&]<class T>(T) {
            std::int64_t index = 0;
            for (const Region& row : tilesOf({start, stored.size()}, {stored.size()[0], 1, 1})) {
                for (Index3 at = row.start; at[0] < row.end(0); ++at[0], ++index) {
                    const std::int64_t slice = strides_.offsetOf(frame, at);
                    const double share =
                        (std::clamp(stored.at(index), valid_[0], valid_[1]) - valid_[0]) / (valid_[1] - valid_[0]);
                    real.values<T>()[index] =
                        static_cast<T>(ends_[0][slice] + share * (ends_[1][slice] - ends_[0][slice]));
                }
            }
        });
        return real;
    }

private:
    void takeEnds(hid_t dataset, const ArrayShape& shape, std::vector<double>& ends) {
        std::vector<std::int64_t> lengths = hdf5Lengths(dataset);
        if (lengths == std::vector<std::int64_t>{1}) {
            lengths.clear();
        }
        requireSound(lengths.size() < shape.lengths.size() &&
                     std::equal(lengths.begin(), lengths.end(), shape.lengths.begin()));
        const ArrayShape leading{shape.axes.substr(0, lengths.size()), lengths};
        requireSound(byteCountOf(leading.info(VoxelType::Float64)) <= metadataByteLimit);
        ends.resize(byteCountOf(leading.info(VoxelType::UInt8)));
        strides_ = leading.strides(1);
        expectHdf5Chunks(0);
        checkHdf5(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, ends.data()));
    }

    std::vector<double> valid_;
    std::array<std::vector<double>, 2> ends_;
    Strides strides_;
};

StoredImage readMinc(const ReadJob& job) {
    if (job.bytes->text(0, 3) == "CDF") {
        throw Error("MINC1 files cannot be read; convert it with mincconvert -2 INPUT.mnc OUTPUT.mnc");
    }
    const auto lock = lockHdf5();
    const Hdf5Id file(H5Fopen(job.path.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    const auto dataset = std::make_shared<Hdf5Id>(H5Dopen2(file, mincImage, H5P_DEFAULT));
    const std::string order = hdf5Text(file, mincImage, "dimorder");
    const std::vector<std::string_view> names = wordsOf(order, ", ");
    const ArrayShape shape{mincAxes(names), hdf5Lengths(*dataset)};
    StoredImage stored = storedHdf5Dataset(dataset, shape, job.bytes);
    takeMincGeometry(file, names, shape.axes, stored);
    if (isFloat(stored.info.type)) {
        return stored;
    }
    if (const MincScaling scaling(file, shape, stored.info.type); scaling.changesValues()) {
        stored.info.type = bytesOf(stored.info.type) <= 2 ? VoxelType::Float32 : VoxelType::Float64;
        stored.read = [read = stored.read, scaling, type = stored.info.type](Frame frame, const Region& region,
                                                                             const Progress& progress) {
            return scaling.scaled(read(frame, region, progress), frame, region.start, type);
        };
    }
    return stored;
}

}  // namespace

Format mincFormat() {
    return {.name = "MINC2", .extensions = {".mnc"}, .read = readMinc};
}

}  // namespace voxlens
