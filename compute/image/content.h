#pragma once

// What an image's values mean: what is declared, and all that is guessed where nothing is.

#include "compute/image/image.h"

namespace voxlens {

inline std::string_view nameOf(Content content) {
    return contentNames.at(static_cast<std::size_t>(content));
}

inline bool isDeclared(const ImageInfo& info) {
    return info.content != Content::Intensity || info.meaning.declared;
}

/// States the content, in place of whatever was known.
void declareContent(ImageInfo& info, Content content);

/// Empty unless the file has named its labels.
const LabelNames& labelNamesOf(const ImageInfo& info);
void nameLabels(ImageInfo& info, LabelNames names);

/// Forgets what was known of the values, as there are new ones. Intensities that were declared remain so.
void replaceContent(ImageInfo& info, Content content);

/// What a channel's values look like: Mask for at most one value beside 0, Labels for more that lie in flat patches,
/// else Intensity. It reads scattered pieces until it can tell, which for grey values is at once.
/// It gives nothing if `voxelLimit` decoded voxels, where that is not 0, were too few to tell a mask from labels.
std::optional<Content> guessContent(const ImageSource& image, int channel, std::int64_t voxelLimit = 0,
                                    const Progress& progress = {});

/// The image with Meaning::looks filled in, if it is undeclared and of integers.
ImagePtr withContentGuessed(const ImagePtr& image, std::int64_t voxelLimit = 0, const Progress& progress = {});

/// The declared content, else what every channel looks like.
Content likelyContent(const ImageInfo& info);

/// The same for one channel.
Content likelyContent(const ImageInfo& info, int channel);

/// Whether each non-zero value of a channel is an object to a step that removes objects. If not, each connected part
/// is.
bool numbersItsObjects(const ImageInfo& info, int channel);

}  // namespace voxlens
