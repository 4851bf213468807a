#pragma once

#include <string>

#include "compute/image/progress.h"

namespace voxlens {

/// Makes the first Ctrl-C or SIGTERM cancel the work at its next progress report, so that it can tidy up.
void catchInterrupts();

/// A line on standard error, if that is a terminal, with the share done and the time left. Erased on destruction.
class ProgressLine {
public:
    explicit ProgressLine(const std::string& label, bool wanted = true);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    const Progress& progress() const { return progress_; }

private:
    Progress progress_;
};

/// Makes room for other output until the next report.
void eraseProgress();

/// `text` without the control characters that a file's content or name could steer a terminal with.
std::string printable(std::string text);

/// Writes a line to standard error, after the program's name.
void tell(const std::string& message);

/// Writes a line of "name   value" to standard output.
void printField(const std::string& name, const std::string& value);

/// Seven significant digits, and every digit of a whole number.
std::string readableNumber(double value);

}  // namespace voxlens
