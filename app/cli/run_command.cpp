#include <iostream>

#include "app/cli/pipeline_input.h"
#include "app/cli/terminal.h"
#include "compute/pipeline/recipe.h"
#include "io/batch.h"
#include "io/image_hash.h"

namespace voxlens {
namespace {

/// Applies one list of steps to any number of inputs, on one engine.
class Exporter {
public:
    explicit Exporter(const Request& request) : request_(request), steps_(stepsOf(request)) {}

    void write(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output) {
        WriteOptions options = request_.writing;
        options.keepUnfinished = true;
        checkWritable({}, output, options);
        const OpenedImage opened = openRequested(request_, inputs);
        const InputHash input(opened.image);
        const Pipeline pipeline(input.image(), steps_);
        checkWritable(pipeline.info(), output, options);
        // A conversion needs no OpenCL device.
        if (!steps_.empty() && !engine_) {
            engine_.emplace(request_.engine);
        }
        const bool leads = options.team.leads();
        options.provenance = {VOXLENS_VERSION, formatRecipe(steps_, false), {}};
        options.inputHash = &input;
        options.otherInputs = hashesOfOperands();
        const ImagePtr result = engine_ ? engine_->imageOf(pipeline) : input.image();
        const auto warnings = writeImage(*result, output, options,
                                         ProgressLine("writing " + output.filename().string(), leads).progress());
        if (leads) {
            warn(output.string(), warnings);
        }
    }

private:
    std::string hashesOfOperands() const {
        std::string hashes;
        for (const Step& step : steps_) {
            for (const Parameter& parameter : step.operation().parameters) {
                if (const auto* operand = std::get_if<Operand>(&step.value(parameter.name));
                    operand != nullptr && operand->image) {
                    hashes += hashOf(operand->image, ProgressLine("hashing", false).progress(), request_.writing);
                }
            }
        }
        return hashes;
    }

    const Request& request_;
    std::vector<Step> steps_;
    std::optional<Engine> engine_;
};

void runEach(const Request& request, Exporter& exporter) {
    if (request.writing.team.size > 1) {
        throw UsageError("--each cannot be shared among MPI processes; start it without mpirun");
    }
    const auto work = [&](const BatchItem& item, const Progress&) {
        try {
            exporter.write({item.input}, item.output);
        } catch (const Error& error) {
            throw Error(messageOf(error));
        }
        std::cout << printable(item.output.string()) << std::endl;
        return std::vector<std::string>();
    };
    const std::vector<BatchItem> items =
        runBatch(request.inputs, request.output, request.format, work, ProgressLine("", false).progress());
    std::string failures;
    int failed = 0;
    for (const BatchItem& item : items) {
        if (!item.failure.empty()) {
            failures += "\n  " + item.failure;
            ++failed;
        }
    }
    if (failed > 0) {
        throw Error(std::to_string(failed) + " of " + std::to_string(items.size()) + " inputs failed:" + failures);
    }
}

}  // namespace

void runCommand(const Request& request) {
    Exporter exporter(request);
    if (request.each) {
        runEach(request, exporter);
    } else {
        exporter.write(request.inputs, request.output);
    }
}

}  // namespace voxlens
