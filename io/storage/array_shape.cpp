#include "io/storage/array_shape.h"

#include "io/image_reader.h"

namespace voxlens {

ArrayShape ArrayShape::of(const ImageInfo& info, std::string_view axes) {
    const ArrayShape full{"xyzct", {info.size[0], info.size[1], info.size[2], info.channels, info.times}};
    ArrayShape shape{std::string(axes), {}};
    for (const char axis : axes) {
        shape.lengths.push_back(full.length(axis));
    }
    return shape;
}

ArrayShape ArrayShape::unnamed(std::vector<std::int64_t> lengths, std::string_view wanted) {
    constexpr std::string_view usual = "tczyx";
    if (lengths.size() > usual.size()) {
        throw Error("the array has " + std::to_string(lengths.size()) + " axes; at most 5 can be read (t, c, z, y, x)");
    }
    if (wanted.find('x') == std::string_view::npos) {
        wanted = usual.substr(usual.size() - lengths.size());
    } else if (wanted.size() != lengths.size()) {
        throw Error("the array has " + std::to_string(lengths.size()) + " axes, which does not suit the axes '" +
                    std::string(wanted) + "'");
    }
    return {std::string(wanted), std::move(lengths)};
}

std::int64_t ArrayShape::length(char axis) const {
    const std::size_t index = axes.find(axis);
    return index == std::string::npos ? 1 : lengths.at(index);
}

ImageInfo ArrayShape::info(VoxelType type) const {
    double voxels = 1;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (std::string_view("tczyx").find(axes[i]) == std::string_view::npos || axes.find(axes[i]) != i) {
            throw Error("the axes '" + axes + "' must be different letters from t, c, z, y and x");
        }
        if (lengths.at(i) < 1 || lengths[i] > imageSideLimit) {
            throw Error(std::string("the length of axis ") + axes[i] + " is " + std::to_string(lengths[i]) +
                        "; it must be 1 to " + std::to_string(imageSideLimit));
        }
        voxels *= static_cast<double>(lengths[i]);
    }
    if (voxels > static_cast<double>(imageVoxelLimit)) {
        throw Error("the header claims more than the limit of 2^46 voxels; the file is probably corrupt");
    }
    if (length('c') * length('t') > imageFrameLimit) {
        throw Error("channels times time points is " + std::to_string(length('c') * length('t')) + "; the limit is " +
                    std::to_string(imageFrameLimit));
    }
    return {size(), static_cast<int>(length('c')), static_cast<int>(length('t')), type};
}

Strides ArrayShape::strides(std::int64_t itemBytes) const {
    Strides result;
    std::int64_t stride = itemBytes;
    for (std::size_t i = axes.size(); i-- > 0;) {
        (axes[i] == 't' ? result.time : axes[i] == 'c' ? result.channel : result.space.at(axes[i] - 'x')) = stride;
        stride *= lengths[i];
    }
    return result;
}

std::string plainAxesOf(const ImageInfo& info) {
    if (info.channels > 1 || info.times > 1) {
        return "tczyx";
    }
    return info.size[2] > 1 ? "zyx" : "yx";
}

std::int64_t byteCountOf(const ImageInfo& info) {
    return productOf(info.size) * info.channels * info.times * bytesOf(info.type);
}

std::string describeShape(const ImageInfo& info) {
    std::string text = std::to_string(info.size[0]) + "x" + std::to_string(info.size[1]);
    text += info.size[2] > 1 ? "x" + std::to_string(info.size[2]) : "";
    text.append(" ").append(nameOf(info.type));
    text += info.channels > 1 ? ", " + std::to_string(info.channels) + " channels" : "";
    text += info.times > 1 ? ", " + std::to_string(info.times) + " time points" : "";
    return text;
}

ColourModel pictureColours(std::int64_t samples) {
    constexpr std::array models{ColourModel::Channels, ColourModel::GreyAlpha, ColourModel::Rgb, ColourModel::Rgba};
    return models.at(samples - 1);
}

}  // namespace voxlens
