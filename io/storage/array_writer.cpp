#include "io/storage/array_writer.h"

#include "io/storage/array_shape.h"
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
    const auto blocks = sink.compressed() ? slabsOf(info.region(), voxels) : blocksOf(info.region(), voxels);
    std::size_t done = 0;
    for (const Frame frame : frames) {
        for (const Region& block : blocks) {
            const Progress progress = job.progress.share(done++, frames.size() * blocks.size());
            const Volume piece = byPixel ? readInterleaved(job.image, frame.time, block, progress.part(0, 0.8))
                                         : job.image.read(frame, block, progress.part(0, 0.8));
            if (inspect) {
                inspect(piece);
            }
            const std::int64_t rows = block.size[0] == info.size[0] ? block.size[1] : 1;
            const std::int64_t runBytes = rows * block.size[0] * strides.space[0];
            const std::byte* run = piece.data();
            for (std::int64_t z = 0; z < block.size[2]; ++z) {
                progress.report(0.8 + 0.2 * static_cast<double>(z) / static_cast<double>(block.size[2]));
                for (std::int64_t y = block.start[1]; y < block.end(1); y += rows, run += runBytes) {
                    sink.write(offset + strides.offsetOf(frame, {block.start[0], y, block.start[2] + z}), run,
                               runBytes);
                }
            }
        }
    }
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
