#include "io/formats/axis_names.h"

#include "compute/image/text.h"
#include "io/formats/header_text.h"

namespace voxlens {

char axisOfName(std::string_view name) {
    constexpr std::array<std::string_view, 5> synonyms{
        "x col cols column columns width", "y row rows height", "z depth slice slices plane planes",
        "c s ch channel channels band bands", "t time times frame frames"};
    const std::string lower = lowerCase(trimmed(name));
    const auto* found = std::ranges::find_if(
        synonyms, [&](std::string_view list) { return std::ranges::count(wordsOf(list), lower) > 0; });
    return found == synonyms.end() ? '?' : found->front();
}

std::string axesOfNames(std::vector<std::string> names, std::size_t rank) {
    if (names.size() == 1) {
        const std::string text = names.front();
        names.clear();
        for (const std::string_view word : wordsOf(text, " ,:")) {
            for (std::size_t at = 0, width = text.size() == rank ? 1 : word.size(); at < word.size(); at += width) {
                names.emplace_back(word.substr(at, width));
            }
        }
    }
    std::string axes;
    for (const std::string& name : names) {
        const char letter = axisOfName(name);
        axes += axes.find(letter) == std::string::npos ? letter : '?';
    }
    if (axes.size() != rank || axes.find('x') == std::string::npos || axes.find('y') == std::string::npos) {
        return {};
    }
    for (std::size_t at = rank; at-- > 0;) {
        const std::string_view wanted = at > axes.find_last_of("xy") ? "czt" : "zct";
        const std::size_t unused = wanted.find_first_not_of(axes);
        axes[at] = axes[at] == '?' && unused != std::string_view::npos ? wanted[unused] : axes[at];
    }
    return axes.find('?') == std::string::npos ? axes : "";
}

}  // namespace voxlens
