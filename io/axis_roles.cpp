#include "io/axis_roles.h"

#include <charconv>
#include <utility>

#include "io/storage/array_shape.h"

namespace voxlens {
namespace {

/// The letters of `axes`, each with its length, or 0 where none is given.
ArrayShape parseAxisRoles(const std::string& axes) {
    ArrayShape roles;
    const char* const end = axes.data() + axes.size();
    for (const char* at = axes.data(); at != end;) {
        const char letter = *at++;
        std::uint32_t length = 0;
        at = std::from_chars(at, end, length).ptr;
        if (std::string_view("tcz").find(letter) == std::string_view::npos ||
            roles.axes.find(letter) != std::string::npos) {
            throw UsageError("the axes '" + axes + "' must be different letters from t, c and z, such as t or zc2");
        }
        roles.axes += letter;
        roles.lengths.push_back(length);
    }
    return roles;
}

void completeAxisLengths(ArrayShape& roles, const ImageInfo& info, const std::string& axes) {
    std::vector<std::int64_t> present = ArrayShape::of(info, "tcz").lengths;
    std::erase(present, 1);
    const auto open = std::ranges::count(roles.lengths, 0);
    if (open == std::ssize(roles.lengths) && open == std::ssize(present)) {
        roles.lengths = present;
        return;
    }
    const std::int64_t planes = info.size[2] * info.channels * info.times;
    std::int64_t left = planes;
    for (const std::int64_t length : roles.lengths) {
        left = length == 0 ? left : left % length == 0 ? left / length : 0;
    }
    if (open > 1 || left == 0 || (open == 0 && left != 1)) {
        throw Error("the axes '" + axes + "' do not divide its " + std::to_string(planes) +
                    " planes; give the length of every axis but one, as in zc2");
    }
    std::ranges::replace(roles.lengths, 0, left);
}

}  // namespace

StoredImage withAxisRoles(StoredImage image, const std::string& axes) {
    if (axes.empty() || axes.find('x') != std::string::npos) {
        return image;
    }
    ImageInfo before = image.info;
    ArrayShape roles = parseAxisRoles(axes);
    const bool keepsColours = before.colours != ColourModel::Channels && axes.find('c') == std::string::npos &&
                              before.size[2] * before.times > 1;
    if (keepsColours) {
        before.channels = 1;
    }
    completeAxisLengths(roles, before, axes);
    const ImageInfo planes = roles.info(before.type);
    image.info.size[2] = planes.size[2];
    if (std::exchange(image.info.times, planes.times) != planes.times) {
        image.info.acquisition.timeStep.reset();
    }
    if (!keepsColours) {
        image.info.acquisition.channels.resize(planes.channels == before.channels ? planes.channels : 0);
        image.info.channels = planes.channels;
        image.info.colours = ColourModel::Channels;
    }
    image.reducedLevels.clear();
    image.read = readByPlanes(before.type, [read = std::move(image.read), before, keepsColours,
                                            strides = roles.strides(1)](Frame frame, const Region& region) {
        const std::int64_t plane = strides.offsetOf(frame, {0, 0, region.start[2]});
        const auto stack = static_cast<int>(plane / before.size[2]);
        const int channel = keepsColours ? frame.channel : stack % before.channels;
        return read({channel, stack / before.channels}, region.slab(2, plane % before.size[2]), {});
    });
    return image;
}

}  // namespace voxlens
