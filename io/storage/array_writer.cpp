#include "io/storage/array_writer.h"

#include "io/storage/array_shape.h"
#include "io/storage/block_pump.h"
#include "io/storage/blocks.h"
#include "io/storage/encoding.h"

namespace voxlens {

void writeArray(const WriteJob& job, ByteSink& sink, std::int64_t offset, std::string_view axes,
                const std::function<void(const Volume&)>& inspect) {
    const ImageInfo& info = job.image.info();
    const Strides strides = ArrayShape::of(info, axes).strides(bytesOf(info.type));
    const bool byPixel = axes.ends_with('c');
    std::vector<Frame> frames = info.frames();
    std::erase_if(frames, [&](Frame frame) { return byPixel && frame.channel > 0; });
    std::ranges::sort(frames, {}, [&](Frame frame) { return strides.offsetOf(frame, {}); });

    const std::int64_t voxels = job.options.blockBytes / strides.space[0];
    const auto regions = sink.compressed() ? slabsOf(info.region(), voxels) : blocksOf(info.region(), voxels);
    const auto read = [&](const Block& block, const Progress& progress) {
        return byPixel ? readInterleaved(job.image, block.frame.time, block.region, progress)
                       : job.image.read(block.frame, block.region, progress);
    };
    const auto store = [&](const Block& block, const Volume& piece, const Progress& progress) {
        if (inspect) {
            inspect(piece);
        }
        const Region& box = block.region;
        const std::int64_t rows = box.size[0] == info.size[0] ? box.size[1] : 1;
        const std::int64_t runBytes = rows * box.size[0] * strides.space[0];
        const std::byte* run = piece.data();
        for (std::int64_t z = 0; z < box.size[2]; ++z) {
            progress.share(z, box.size[2]).report(0);
            for (std::int64_t y = box.start[1]; y < box.end(1); y += rows, run += runBytes) {
                sink.write(offset + strides.offsetOf(block.frame, {box.start[0], y, box.start[2] + z}), run, runBytes);
            }
        }
    };
    pumpBlocks(job.image, blocksIn(frames, regions), store, job.progress, read);
}

void writeArrayFile(const WriteJob& job, const std::filesystem::path& path, std::string_view header,
                    std::string_view axes) {
    const auto sink = createFile(path);
    sink->writeText(0, header);
    writeArray(job, *sink, std::ssize(header), axes);
    sink->finish();
}

Volume readInterleaved(const ImageSource& image, int time, const Region& region, const Progress& progress) {
    std::vector<Volume> channels(image.info().channels);
    for (int channel = 0; channel < image.info().channels; ++channel) {
        channels[channel] = image.read({channel, time}, region, progress.share(channel, channels.size()));
    }
    return interleaved(channels);
}

}  // namespace voxlens
