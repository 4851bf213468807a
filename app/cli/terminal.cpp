#include "app/cli/terminal.h"

#include <atomic>
#include <charconv>
#include <chrono>
#include <cmath>
#include <iostream>

#include "compute/image/error.h"
#include "compute/image/text.h"
#include "platform/system.h"

namespace voxlens {
namespace {

std::atomic<bool> interrupted = false;
bool progressShown = false;

std::string durationText(double seconds) {
    return seconds < 100 ? formatNumber(std::ceil(seconds)) + " s" : formatNumber(std::round(seconds / 60)) + " min";
}

}  // namespace

void eraseProgress() {
    if (progressShown) {
        std::cerr << "\r\033[K";
        progressShown = false;
    }
}

void catchInterrupts() {
    platform::noteInterruptsIn(interrupted);
}

ProgressLine::ProgressLine(const std::string& label, bool wanted) {
    using Clock = std::chrono::steady_clock;
    progress_ = Progress([label = printable(label.substr(0, 48)), visible = wanted && platform::errorsGoToTerminal(),
                          start = Clock::now(), next = std::make_shared<double>(0.5)](double fraction) {
        if (interrupted) {
            throw Cancelled();
        }
        const double elapsed = visible ? std::chrono::duration<double>(Clock::now() - start).count() : 0;
        if (elapsed > *next) {
            *next = elapsed + 0.2;
            const std::string left = fraction > 0.01 && elapsed > 2
                                         ? ", " + durationText(elapsed * (1 - fraction) / fraction) + " left"
                                         : "";
            std::cerr << "\r\033[K" + label + ": " + formatNumber(std::floor(100 * fraction)) + "%" + left;
            progressShown = true;
        }
    });
}

ProgressLine::~ProgressLine() {
    eraseProgress();
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 127; }, '?');
    return text;
}

void tell(const std::string& message) {
    eraseProgress();
    std::cerr << "voxlens-cli: " + printable(message) + "\n";
}

void printField(const std::string& name, const std::string& value) {
    std::cout << name << std::string(name.size() < 15 ? 16 - name.size() : 2, ' ') << printable(value) << '\n';
}

std::string readableNumber(double value) {
    if (value == std::trunc(value) && std::abs(value) < 1e15) {
        return formatNumber(value + 0.0);
    }
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::general, 7).ptr};
}

}  // namespace voxlens
