#include "app/cli/batch_report.h"

#include "app/cli/pipeline_input.h"
#include "app/cli/terminal.h"
#include "compute/image/text.h"
#include "workflow/failure_text.h"

namespace voxlens {

bool BatchReport::add(const BatchItem& item) {
    std::ranges::for_each(item.warnings, warningsAbout(request_, item.input.string()));
    try {
        if (item.failure) {
            std::rethrow_exception(item.failure);
        }
    } catch (const std::exception& error) {
        failures_.push_back(item.about(messageOf(error)));
    }
    return !item.failure;
}

void BatchReport::conclude() const {
    if (!failures_.empty()) {
        throw Error(std::to_string(failures_.size()) + " of " + std::to_string(request_.source.inputs.size()) +
                    " inputs failed:\n  " + joined(failures_, "\n  "));
    }
}

}  // namespace voxlens
