#include "compute/image/content.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace voxlens {
namespace {

/// What is seen of the non-zero voxels. Every axis is judged alike, so the order of storage does not matter.
class Patchiness {
public:
    bool severalValues() const { return low_ < high_; }
    bool enough() const { return std::ranges::max(edges_) >= 20'000; }

    template <class T>
    void addValues(std::span<const T> values) {
        T low = std::numeric_limits<T>::max();
        T high = std::numeric_limits<T>::lowest();
        for (const T value : values) {
            low = value != 0 && value < low ? value : low;
            high = value != 0 && value > high ? value : high;
        }
        if (low <= high) {
            low_ = std::min<double>(low_, low);
            high_ = std::max<double>(high_, high);
        }
    }

    /// Looks at the voxels of `part`, whose neighbours `volume` holds too.
    template <class T>
    void addNeighbours(const Volume& volume, const Region& part) {
        const Index3& size = volume.size();
        const Index3 strides{1, size[0], size[0] * size[1]};
        for (const Region& row : tilesOf(part, {part.size[0], 1, 1})) {
            const T* voxel = volume.values<T>().data() + volume.indexOf(row.start);
            for (Index3 at = row.start; at[0] < row.end(0); ++at[0], ++voxel) {
                for (int axis = 0; *voxel != 0 && axis < 3; ++axis) {
                    addVoxel(axis, *voxel, at[axis] > 0 ? voxel - strides[axis] : nullptr,
                             at[axis] + 1 < size[axis] ? voxel + strides[axis] : nullptr);
                }
            }
        }
    }

    /// A patch goes on behind its edge, and a grey value seldom does. One axis may be slices that are numbered apart.
    bool liesInPatches() const {
        // A smooth image has flat stretches too, but many levels that follow one another.
        const bool graded = high_ - low_ >= 16 && 2 * unitSteps_ > steps_;
        int votes = 0;
        for (int axis = 0; axis < 3; ++axis) {
            votes += edges_[axis] == 0 ? 0 : lone_[axis] * (graded ? 8 : 2) < edges_[axis] ? 1 : -1;
        }
        return votes > 0;
    }

private:
    template <class T>
    void addVoxel(int axis, T value, const T* before, const T* after) {
        int equal = 0;
        int other = 0;
        for (const T* neighbour : {before, after}) {
            if (neighbour != nullptr && *neighbour == value) {
                ++equal;
            } else if (neighbour != nullptr) {
                ++other;
                steps_ += *neighbour != 0;
                unitSteps_ += *neighbour != 0 && std::abs(static_cast<double>(*neighbour) - value) == 1;
            }
        }
        edges_[axis] += other > 0;
        lone_[axis] += other > 0 && equal == 0;
    }

    double low_ = INFINITY;
    double high_ = -INFINITY;
    Index3 edges_{};  ///< Voxels with a neighbour of another value, along each axis.
    Index3 lone_{};   ///< Those that have no neighbour of their own value there.
    std::int64_t steps_ = 0;
    std::int64_t unitSteps_ = 0;
};

/// Whether all that are not zero equal `value`, which the first of them sets if it is zero.
template <class T>
bool holdsOnly(std::span<const T> values, T& value) {
    constexpr std::size_t block = 1024;  // Of a fixed length, so that the loop is vectorised.
    for (std::size_t first = 0; first < values.size(); first += block) {
        const std::span<const T> rest = values.subspan(first);
        std::uint8_t others = rest.size() < block;
        for (std::size_t index = 0; rest.size() >= block && index < block; ++index) {
            others |= static_cast<int>(rest[index] != 0) & static_cast<int>(rest[index] != value);
        }
        for (const T each : rest.first(others != 0 ? std::min(block, rest.size()) : 0)) {
            value = value == 0 ? each : value;
            if (each != 0 && each != value) {
                return false;
            }
        }
    }
    return true;
}

/// In memory, looking at every voxel of a mask is quicker than judging pieces of it.
bool isResidentMask(const ImageSource& image, int channel) {
    return withVoxelType(image.info().type, [&]<class T>(T value) {
        for (int time = 0; time < image.info().times; ++time) {
            const Volume voxels = image.resident({channel, time});
            if (voxels.empty() || !holdsOnly(voxels.values<T>(), value)) {
                return false;
            }
        }
        return true;
    });
}

/// The pieces of one channel, from the middle on, in an order that soon has visited every part.
class ScatteredPieces {
public:
    ScatteredPieces(const ImageInfo& info, int channel) : info_(info), channel_(channel) {
        piece_[0] = std::min<std::int64_t>(info.size[0], 126);  // With its neighbours, the side of a usual chunk.
        piece_[1] = std::min<std::int64_t>(info.size[1], 16'000 / piece_[0]);
        piece_[2] = std::min<std::int64_t>(info.size[2], 16'000 / piece_[0] / piece_[1]);
        for (int axis = 0; axis < 3; ++axis) {
            counts_[axis] = (info.size[axis] + piece_[axis] - 1) / piece_[axis];
        }
        stride_ = std::llround(0.618 * static_cast<double>(count()));
        while (std::gcd(stride_, count()) != 1) {
            ++stride_;
        }
        next_ = count() / 2;
    }

    std::int64_t count() const { return productOf(counts_) * info_.times; }

    /// About what a file must decode for one.
    std::int64_t cost() const {
        const auto side = [&](int axis) { return std::min(piece_[axis] + 1 + info_.chunk[axis], info_.size[axis]); };
        return side(0) * side(1) * side(2);
    }

    Block next() {
        std::int64_t rest = next_ = (next_ + stride_) % count();
        Region region{{}, piece_};
        for (int axis = 0; axis < 3; rest /= counts_[axis++]) {
            region.start[axis] = rest % counts_[axis] * piece_[axis];
        }
        return {{channel_, static_cast<int>(rest)}, region.intersected(info_.region())};
    }

private:
    const ImageInfo& info_;
    int channel_;
    Index3 piece_{};
    Index3 counts_{};
    std::int64_t stride_ = 1;
    std::int64_t next_ = 0;
};

}  // namespace

void declareContent(ImageInfo& info, Content content) {
    info.content = content;
    info.meaning = {.declared = true, .labelNames = content == Content::Labels ? info.meaning.labelNames : nullptr};
}

const LabelNames& labelNamesOf(const ImageInfo& info) {
    static const LabelNames none;
    return info.meaning.labelNames ? *info.meaning.labelNames : none;
}

void nameLabels(ImageInfo& info, LabelNames names) {
    info.meaning.labelNames = names.empty() ? nullptr : std::make_shared<const LabelNames>(std::move(names));
}

void replaceContent(ImageInfo& info, Content content) {
    const bool fromLabels = info.meaning.madeFromLabels || likelyContent(info) == Content::Labels;
    info.meaning = {.declared = info.meaning.declared && info.content == content,
                    .madeFromLabels = fromLabels && content == Content::Intensity};
    info.content = content;
}

std::optional<Content> guessContent(const ImageSource& image, int channel, std::int64_t voxelLimit,
                                    const Progress& progress) {
    constexpr std::int64_t fewestPieces = 16;
    if (isResidentMask(image, channel)) {
        return Content::Mask;
    }
    const ImageInfo& info = image.info();
    Patchiness seen;
    ScatteredPieces pieces(info, channel);
    const std::int64_t most =
        voxelLimit == 0 ? pieces.count() : std::clamp<std::int64_t>(voxelLimit / pieces.cost(), 1, pieces.count());
    for (std::int64_t done = 0; done < most && !(done >= fewestPieces && seen.severalValues() && seen.enough());
         ++done) {
        const Progress share = progress.share(done, most);
        share.report(0);
        const Block block = pieces.next();
        const bool tallies = done < fewestPieces || !seen.enough();
        const Region around = block.region.grown({tallies, tallies, tallies}).intersected(info.region());
        const Volume voxels = image.read(block.frame, around, share);
        withVoxelType(info.type, [&]<class T>(T) {
            const std::span<const T> values = voxels.values<T>();
            const bool flat = std::memcmp(values.data(), values.data() + 1, values.size_bytes() - sizeof(T)) == 0;
            seen.addValues(flat ? values.first(1) : values);
            if (tallies && !flat) {
                seen.addNeighbours<T>(voxels, block.region.relativeTo(around.start));
            }
        });
    }
    if (seen.severalValues()) {
        return seen.liesInPatches() ? Content::Labels : Content::Intensity;
    }
    return most == pieces.count() ? std::optional(Content::Mask) : std::nullopt;
}

ImagePtr withContentGuessed(const ImagePtr& image, std::int64_t voxelLimit, const Progress& progress) {
    constexpr int mostChannels = 16;  // More are a spectrum.
    ImageInfo info = image->info();
    if (isDeclared(info) || isFloat(info.type) || info.colours != ColourModel::Channels ||
        info.channels > mostChannels) {
        return image;
    }
    info.meaning = {};
    for (int channel = 0; channel < info.channels; ++channel) {
        const std::optional<Content> looks = guessContent(
            *image, channel, (voxelLimit + info.channels - 1) / info.channels, progress.share(channel, info.channels));
        info.meaning.looks.push_back(looks.value_or(Content::Mask));
        info.meaning.looksAreUnsure |= !looks;
    }
    return describedAs(image, info);
}

Content likelyContent(const ImageInfo& info) {
    const std::vector<Content>& looks = info.meaning.looks;
    if (looks.empty() || std::ranges::count(looks, Content::Intensity) > 0) {
        return info.content;
    }
    return std::ranges::max(looks);
}

Content likelyContent(const ImageInfo& info, int channel) {
    return channel < std::ssize(info.meaning.looks) ? info.meaning.looks[channel] : info.content;
}

bool numbersItsObjects(const ImageInfo& info, int channel) {
    return likelyContent(info, channel) == Content::Labels || (!isDeclared(info) && info.type == VoxelType::UInt32);
}

}  // namespace voxlens
