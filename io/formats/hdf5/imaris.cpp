// Imaris 5.5 and later: an HDF5 dataset for each resolution, time point and channel, padded to whole chunks.

#include <chrono>
#include <cmath>

#include "compute/image/text.h"
#include "io/formats/format_table.h"
#include "io/formats/hdf5/hdf5_access.h"
#include "io/formats/header_text.h"
#include "io/formats/scene_choice.h"
#include "io/storage/calibration.h"
#include "io/storage/record.h"

namespace voxlens {
namespace {

std::string imarisGroup(int level, Frame frame) {
    return "DataSet/ResolutionLevel " + std::to_string(level) + "/TimePoint " + std::to_string(frame.time) +
           "/Channel " + std::to_string(frame.channel);
}

StoredImage storedImarisFrame(hid_t file, const BytesPtr& bytes, int level, Frame frame) {
    const auto lock = lockHdf5();
    const std::string path = imarisGroup(level, frame) + "/Data";
    const auto dataset = std::make_shared<Hdf5Id>(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
    return storedHdf5Dataset(dataset, {"zyx", hdf5Lengths(*dataset)}, bytes);
}

StoredImage storedImarisLevel(const std::shared_ptr<Hdf5Id>& file, const BytesPtr& bytes, int level) {
    ImageInfo info = storedImarisFrame(*file, bytes, level, {}).info;
    for (int axis = 0; axis < 3; ++axis) {
        const std::string letter(1, "XYZ"[axis]);
        std::string stated = hdf5Text(*file, imarisGroup(level, {}), "ImageSize" + letter);
        stated = stated.empty() && level == 0 ? hdf5Text(*file, "DataSetInfo/Image", letter) : stated;
        const std::int64_t length = stated.empty() ? info.size[axis] : integerOf("size", stated);
        requireSound(length > 0 && length <= info.size[axis]);
        info.size[axis] = length;
    }
    for (; hasHdf5Object(*file, imarisGroup(level, {info.channels, 0})); ++info.channels) {
        info.type = std::max(info.type, storedImarisFrame(*file, bytes, level, {info.channels, 0}).info.type);
    }
    while (hasHdf5Object(*file, imarisGroup(level, {0, info.times}))) {
        ++info.times;
    }
    ArrayShape::of(info, "tczyx").info(info.type);
    return {info, [file, bytes, level, type = info.type](Frame frame, const Region& region, const Progress& progress) {
                const StoredImage own = storedImarisFrame(*file, bytes, level, frame);
                requireSound(own.info.region().contains(region) && own.info.type <= type);
                return widened(own.read({}, region, progress), type);
            }};
}

/// The extents are those of the outer faces of the voxels.
void takeImarisGeometry(hid_t file, StoredImage& stored) {
    Geometry geometry;
    for (int axis = 0; axis < 3; ++axis) {
        const auto extent = [&](const std::string& end) {
            return parseNumber(trimmed(hdf5Text(file, "DataSetInfo/Image", end + std::to_string(axis)))).value_or(0);
        };
        geometry.spacing[axis] =
            std::abs(extent("ExtMax") - extent("ExtMin")) / static_cast<double>(stored.info.size[axis]);
        geometry.origin[axis] = extent("ExtMin") + geometry.spacing[axis] / 2;
    }
    const std::string unit = hdf5Text(file, "DataSetInfo/Image", "Unit");
    setUnit(geometry, unit.empty() || unit == "\xb5m" ? "um" : unit, stored.warnings);
    setSpacing(stored, geometry.spacing, geometry.unit);
    stored.info.geometry.origin = geometry.origin;
}

/// From "YYYY-MM-DD HH:MM:SS.mmm".
std::optional<double> imarisSeconds(const std::string& stamp) {
    std::vector<double> fields;
    for (const std::string_view word : wordsOf(stamp, " -:")) {
        fields.push_back(parseNumber(word).value_or(-1));
    }
    if (fields.size() != 6 || !std::ranges::all_of(fields, [](double field) { return field >= 0 && field < 1e4; })) {
        return std::nullopt;
    }
    const auto whole = [&](int index) { return static_cast<int>(fields[index]); };
    const std::chrono::sys_days day(std::chrono::year(whole(0)) / std::clamp(whole(1), 1, 12) / whole(2));
    return ((24 * static_cast<double>(day.time_since_epoch().count()) + fields[3]) * 60 + fields[4]) * 60 + fields[5];
}

void takeImarisAcquisition(hid_t file, StoredImage& stored) {
    for (int index = 0; index < stored.info.channels; ++index) {
        const std::string group = "DataSetInfo/Channel " + std::to_string(index);
        const std::string name = hdf5Text(file, group, "Name");
        Channel& channel =
            stored.info.acquisition.channels.emplace_back(Channel{name == "(name not specified)" ? "" : name});
        const std::string colour = hdf5Text(file, group, "Color");
        for (const std::string_view word : wordsOf(colour)) {
            const double share = std::fmin(std::fmax(parseNumber(word).value_or(0), 0), 1);
            channel.colour = (channel.colour.value_or(0) << 8 | std::lround(255 * share)) & 0xffffff;
        }
    }
    std::vector<double> stamps;
    while (const auto stamp =
               imarisSeconds(hdf5Text(file, "DataSetInfo/TimeInfo", "TimePoint" + std::to_string(stamps.size() + 1)))) {
        stamps.push_back(*stamp);
    }
    setTimeStep(stored, stamps);
}

StoredImage readImaris(const ReadJob& job) {
    if (!startsAsHdf5(job.bytes->text(0, 4))) {
        throw Error("this is no Imaris file of version 5.5 or later; if it is an older one, " +
                    conversionAdvice(".ims"));
    }
    const auto lock = lockHdf5();
    const auto file = std::make_shared<Hdf5Id>(H5Fopen(job.path.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    StoredImage stored = storedImarisLevel(file, job.bytes, 0);
    takeImarisGeometry(*file, stored);
    takeImarisAcquisition(*file, stored);
    if (hasHdf5Object(*file, "DataSet1")) {
        stored.warnings.emplace_back(
            "the file holds further images, which are left out; save each from Imaris on its own");
    }
    for (int index = 1; hasHdf5Object(*file, imarisGroup(index, {})); ++index) {
        StoredImage level = storedImarisLevel(file, job.bytes, index);
        requireSound(level.info.frames() == stored.info.frames() && level.info.type == stored.info.type);
        level.info.geometry = stored.info.geometry;
        for (int axis = 0; axis < 3; ++axis) {
            level.info.geometry.spacing[axis] *=
                static_cast<double>(stored.info.size[axis]) / static_cast<double>(level.info.size[axis]);
        }
        stored.reducedLevels.push_back(std::move(level));
    }
    return stored;
}

}  // namespace

Format imarisFormat() {
    return {.name = "Imaris", .extensions = {".ims"}, .read = readImaris};
}

}  // namespace voxlens
