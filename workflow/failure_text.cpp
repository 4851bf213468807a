#include "workflow/failure_text.h"

#include "compute/image/text.h"
#include "io/image_writer.h"
#include "workflow/script_text.h"

namespace voxlens {

std::string messageOf(const std::exception& error) {
    std::string message = error.what();
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        message = "the image and its steps need more memory than this process may have; set a smaller --memory";
    } else if (dynamic_cast<const OutOfMemory*>(&error) != nullptr) {
        message += ", or set a smaller --memory";
    } else if (dynamic_cast<const OutputUnfinished*>(&error) != nullptr) {
        message += "; add --resume to continue it, or --overwrite to start again";
    } else if (dynamic_cast<const OutputExists*>(&error) != nullptr) {
        message += "; add --overwrite to replace it";
    } else if (dynamic_cast<const ValuesDoNotFit*>(&error) != nullptr) {
        message += "; add --scale-to-fit to scale them, or write .tif";
    } else if (const auto* raw = dynamic_cast<const RawLayoutNeeded*>(&error)) {
        message += "; a guess from its name and length is " + joined(argumentsOf(raw->guess()), " ");
    } else if (const auto* choice = dynamic_cast<const PartNeeded*>(&error)) {
        const bool series = choice->kind() == PartNeeded::Kind::Series;
        message += "; choose one:";
        for (const PartNeeded::Part& part : choice->parts()) {
            message.append(series ? "\n  --series " : "\n  --dataset ")
                .append(part.id)
                .append("   ")
                .append(part.description);
        }
    }
    return message;
}

}  // namespace voxlens
