#include <iostream>

#include "app/cli/pipeline_input.h"
#include "app/cli/terminal.h"
#include "io/text_writer.h"

namespace voxlens {
namespace {

/// The image named by --intensity; else the input, where the steps have found objects in it.
ImagePtr intensityImageOf(const Request& request, const ImagePtr& input, const Pipeline& pipeline) {
    if (!request.intensity.empty()) {
        ImagePtr image = openCompanion(request, request.intensity);
        if (image->info().size != pipeline.info().size) {
            throw Error(request.intensity + ": the intensity image is " + formatSize(image->info().size) +
                        " and the labels " + formatSize(pipeline.info().size));
        }
        return image;
    }
    const bool segmented = input->info().content == Content::Intensity && pipeline.info().content != Content::Intensity;
    return segmented && input->info().size == pipeline.info().size ? input : nullptr;
}

/// Each value of a grey image is scattered all over it, so their bounding boxes cover it many times.
bool looksGrey(const ObjectTable& table, const ImageInfo& info) {
    double covered = 0;
    for (const MeasuredObject& object : table.objects) {
        covered += static_cast<double>(object.bounds.voxelCount());
    }
    return info.content == Content::Intensity && covered > 16.0 * info.region().voxelCount();
}

}  // namespace

void measureCommand(const Request& request) {
    if (!request.output.empty()) {
        checkTextWritable(request.output, request.writing.overwrite);
    }
    const std::vector<Step> steps = stepsOf(request);
    const ImagePtr input = openRequested(request, request.inputs).image;
    const Pipeline pipeline(input, steps);
    const ImagePtr image = intensityImageOf(request, input, pipeline);
    const std::optional<Pipeline> intensity = image ? std::optional(Pipeline(image, {})) : std::nullopt;
    Engine engine(request.engine);
    std::vector<ObjectTable> tables;
    for (const Frame frame : pipeline.info().frames()) {
        if (!pipeline.info().isAlpha(frame.channel)) {
            tables.push_back(engine.objects(pipeline, frame, intensity, ProgressLine("measuring").progress()));
            tables.back().frame = {request.channel.value_or(frame.channel), request.time.value_or(frame.time)};
        }
    }
    if (looksGrey(tables.front(), pipeline.info())) {
        warn(request.inputs.front(),
             {"each value was measured as an object, but this looks like a grey image; add --step threshold"});
    }
    if (request.output.empty()) {
        std::cout << formatCsv(tables);
    } else {
        writeText(formatCsv(tables), request.output, request.writing.overwrite);
    }
}

}  // namespace voxlens
