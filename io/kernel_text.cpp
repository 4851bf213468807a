#include "io/kernel_text.h"

#include <cmath>
#include <utility>

#include "compute/image/text.h"
#include "io/formats/header_text.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

using Cells = std::vector<std::string_view>;
constexpr std::string_view kernelDigits = "0123456789";

bool hasAny(std::string_view text, std::string_view marks) {
    return text.find_first_of(marks) != std::string_view::npos;
}

/// `text` without those of `marks` that it starts with.
std::string_view past(std::string_view marks, std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(marks), text.size()));
}

/// Any byte beyond ASCII counts as one.
bool hasLetter(std::string_view text) {
    return std::ranges::any_of(lowerCase(text), [](unsigned char c) { return (c >= 'a' && c <= 'z') || c > 127; });
}

/// Undoes what editors, spreadsheets and word processors do to plain numbers.
std::string plainKernelText(std::string_view text) {
    static const std::vector<std::pair<std::string_view, std::string_view>> spellings{
        {"\xEF\xBB\xBF", ""}, {"\r\r\n", "\n"}, {"\r\n", "\n"},  {"\r", "\n"},   {"\x1a", ""},  {"\"", ""},
        {"\u2212", "-"},      {"\u2013", "-"},  {"\u00a0", " "}, {"{", "["},     {"}", "]"},    {"True", "1"},
        {"TRUE", "1"},        {"true", "1"},    {"False", "0"},  {"FALSE", "0"}, {"false", "0"}};
    std::string plain(text);
    for (const auto& [from, to] : spellings) {
        const std::string old = std::exchange(plain, {});
        for (std::size_t done = 0, at = 0; at != std::string::npos; done = at + from.size()) {
            at = old.find(from, done);
            plain.append(old, done, at - done).append(at == std::string::npos ? "" : to);
        }
    }
    return plain;
}

/// A number with a decimal point or comma, or a fraction such as 1/9.
std::optional<double> parseKernelCell(std::string_view cell) {
    std::string text(cell);
    std::ranges::replace(text, ',', '.');
    const std::size_t bar = text.find('/');
    const auto top = parseNumber(text.substr(0, bar));
    const auto bottom = bar == std::string::npos ? 1.0 : parseNumber(text.substr(bar + 1));
    return top && bottom ? std::optional(*top / *bottom) : std::nullopt;
}

/// Whether the comma or point in a number such as 5,000 could as well be separating thousands.
bool looksGrouped(std::string_view digits) {
    const std::string_view end = past(kernelDigits, digits);
    return digits.size() > 4 && digits.size() < 8 && digits[0] != '0' && end.size() == 4 && hasAny(end, ",.") &&
           past(kernelDigits, end.substr(1)).empty();
}

/// Collects rows and planes, and insists that they are all alike.
struct KernelTable {
    std::vector<double> values;
    std::int64_t width = 0;
    std::int64_t height = 0;
    std::int64_t rows = 0;  ///< Of the open plane.
    std::int64_t line = 0;
    double factor = 1;  ///< MATLAB's common scale factor.
    bool decimalComma = false;
    std::array<std::pair<std::int64_t, std::string>, 2> grouped;  ///< The last line and cell like 5.000, and 5,000.

    void require(bool sound, const std::string& cause) const {
        if (!sound) {
            throw Error("line " + std::to_string(line) + ": " + cause);
        }
    }

    void addRow(const Cells& cells) {
        for (const std::string_view cell : cells) {
            values.push_back(parseKernelCell(cell).value_or(NAN) * factor);
            require(std::isfinite(values.back()),
                    cell.empty() ? "a cell is empty; write 0 there" : excerpt(cell) + " is not a finite number");
            if (looksGrouped(past("+-", cell))) {
                grouped.at(hasAny(cell, ",") ? 1 : 0) = {line, std::string(cell)};
            } else {
                decimalComma = decimalComma || hasAny(cell, ",");
            }
        }
        width = width == 0 ? std::ssize(cells) : width;
        require(std::ssize(cells) == width,
                "this row has " + std::to_string(cells.size()) + " numbers and the first has " + std::to_string(width));
        ++rows;
    }

    void endPlane() {
        height = height == 0 ? rows : height;
        require(rows == 0 || rows == height, "this plane has " + std::to_string(rows) + " rows and the first has " +
                                                 std::to_string(height) + "; an empty line starts a new plane");
        rows = 0;
    }

    Volume finish() {
        endPlane();
        if (values.empty()) {
            throw Error("there are no numbers; write a row of the kernel on each line");
        }
        const auto& [doubtful, cell] = grouped.at(decimalComma ? 0 : 1);
        line = doubtful;
        require(cell.empty(),
                excerpt(cell) + " could be thousands or a decimal; use decimal points and no thousands separators");
        return Volume::of(VoxelType::Float64, {width, height, std::ssize(values) / (width * height)}, values);
    }
};

/// Reads `[[1, 2], [3, 4]]` and `[1 2; 3 4]`, on one line or many. A row ends at `]`, and outside nested brackets at
/// `;` or a line's end too; a plane ends at `]]` or `|`.
Volume parseBracketedKernel(std::string_view text, std::size_t at) {
    KernelTable kernel;
    kernel.line = 1 + std::ranges::count(text.substr(0, at), '\n');
    const std::string_view rowEnds = trimmed(text.substr(at + 1)).starts_with('[') ? "];|" : "];|\n";
    const std::size_t lastOpening = text.rfind('[');
    Cells row;
    int depth = 0;
    for (char previous = 0; at < text.size();) {
        const std::size_t length = std::min(text.find_first_of("[];|, \t\n", at), text.size()) - at;
        const std::string_view token = text.substr(at, std::max<std::size_t>(length, 1));
        if (length > 0 && depth == 0 && previous == ']' && at > lastOpening) {
            break;
        }
        if (length > 0) {
            row.push_back(token);
        } else if (hasAny(token, rowEnds) && !row.empty()) {
            kernel.addRow(std::exchange(row, {}));
        }
        if (token == "|" || (token == "]" && previous == ']')) {
            kernel.endPlane();
        }
        depth += token == "[" ? 1 : token == "]" ? -1 : 0;
        kernel.line += token == "\n" ? 1 : 0;
        previous = hasAny(token, " \t\n,;") ? previous : token[0];
        at += token.size();
    }
    kernel.require(depth == 0 && row.empty(), "the brackets do not match");
    // What follows must leave the numbers as they are, as NumPy's "dtype=uint8)" and comments do.
    for (const std::string_view tail : split(text.substr(at), '\n')) {
        for (const auto word : wordsOf(tail.substr(0, std::min(tail.find_first_of("#%"), tail.find("//"))), " \t),;")) {
            const bool typeName = word.starts_with(".astype") || (word.size() > 2 && word.ends_with('\''));
            kernel.require(
                typeName || word.find_first_of("*/+-^'.0123456789") != 0,
                excerpt(word) + " after the brackets is not applied; write out its result, or use the step's divisor");
        }
        kernel.line += tail.end() == text.end() ? 0 : 1;
    }
    return kernel.finish();
}

void addKernelLine(KernelTable& kernel, std::string_view row) {
    row = row.substr(0, row.find_last_not_of(" \t,;") + 1);
    const Cells words = wordsOf(row);
    // Between blanks, a comma with digits on both sides is a decimal comma, as in "0,5 0,25".
    const auto isNumber = [](auto word) { return parseKernelCell(word) && word.back() != ',' && word[0] != ','; };
    if (!hasAny(row, ",;") || (words.size() > 1 && std::ranges::all_of(words, isNumber))) {
        return kernel.addRow(words);
    }
    const bool semicolons = hasAny(row, ";");
    Cells cells = split(past(semicolons ? " \t;" : " \t,", row), semicolons ? ';' : ',');
    std::ranges::transform(cells, cells.begin(), trimmed);
    if (semicolons && std::ranges::all_of(cells, [](auto cell) { return hasAny(cell, " \t"); })) {  // "1 2; 3 4"
        std::ranges::for_each(cells, [&](auto inner) { addKernelLine(kernel, inner); });
    } else {
        kernel.addRow(cells);
    }
}

/// A title starts with a word and holds no more numbers than words; anything else is a row, perhaps mistyped.
bool isKernelTitle(std::string_view row) {
    const Cells words = wordsOf(row, " \t,;");
    const auto numbers = std::ranges::count_if(words, [](auto word) { return parseKernelCell(word).has_value(); });
    return (hasLetter(row) || !hasAny(row, kernelDigits)) && !parseKernelCell(words[0]) &&
           2 * numbers <= std::ssize(words);
}

bool looksDoubleSpaced(const Index3& size) {
    return size[0] > 1 && size[1] == 1 && size[2] > 1;
}

Volume parseLinedKernel(std::string_view text) {
    KernelTable kernel;
    std::int64_t firstColumn = 0;
    for (const std::string_view whole : split(text, '\n')) {
        const std::string_view row = trimmed(whole);
        const bool matlabPlane = row.ends_with('=') && row.find("(:,:,") != std::string_view::npos;
        if (matlabPlane || past(" \t,;", row).empty()) {
            kernel.endPlane();
            kernel.factor = matlabPlane ? 1 : kernel.factor;
            ++kernel.line;
            continue;
        }
        ++kernel.line;
        kernel.require(
            !row.starts_with("Column") || !hasAny(row, kernelDigits) || row.find("through") == std::string_view::npos,
            "MATLAB has wrapped the columns; save the kernel with writematrix");
        // A spreadsheet's error, such as #DIV/0! or #N/A, is no comment.
        const std::string_view comment = row.substr(std::min(row.find('#'), row.size()));
        const bool error = comment.size() > 2 && past("ABCDEFGHIJKLMNOPQRSTUVWXYZ/", comment.substr(1, 2)).empty();
        const std::string_view numbers = error ? row : row.substr(0, row.find('#'));
        if (const auto factor = parseNumber(trimmed(row.substr(0, row.size() - 1))); factor && row.ends_with('*')) {
            kernel.factor = *factor;
        } else if (!numbers.empty() && !row.starts_with("```") && !(kernel.values.empty() && isKernelTitle(row))) {
            // Tabs before numbers that other marks separate only indent them.
            const auto column =
                std::ranges::count_if(whole.substr(0, whole.find_first_not_of(" \t,;")),
                                      [tabs = !hasAny(row, " ,;")](char c) { return c == '\t' ? tabs : c != ' '; });
            kernel.require(std::exchange(firstColumn, column) == column || kernel.values.empty(),
                           "this row starts in another column than the last; write 0 in empty cells");
            addKernelLine(kernel, numbers);
        }
    }
    Volume cells = kernel.finish();
    if (looksDoubleSpaced(cells.size())) {
        throw Error(
            "every row is followed by an empty line, which starts a new plane; remove the empty lines, "
            "or write planes of one row as [1 2 | 3 4]");
    }
    return cells;
}

/// The bracket that opens the numbers, as opposed to one in a comment or in a title such as "Binomial [1 2 1]".
std::size_t openingBracketOf(std::string_view text) {
    const auto from = [&](std::size_t at) { return past("[ \t\n+-.", text.substr(at)); };
    for (std::size_t at = text.find('['); at != std::string_view::npos; at = text.find('[', at)) {
        if (!hasAny(from(at).substr(0, 1), kernelDigits)) {
            at = text.size() - from(at).size();
            continue;
        }
        const std::size_t start = text.rfind('\n', at) + 1;
        const std::string_view line = text.substr(start, text.find('\n', at) - start);
        const std::string_view name = line.substr(0, line.find('['));
        const std::string_view before = line.substr(0, at - start);
        const bool title = hasLetter(name) && !hasAny(name, "=") &&
                           std::ranges::count(line, '[') == std::ranges::count(line, ']') &&
                           hasAny(from(start + line.size()).substr(0, 1), kernelDigits);
        if (title || hasAny(before, "#")) {
            at = start + line.size();
        } else if (hasAny(before, "*/") || trimmed(before.substr(before.find('=') + 1)).starts_with('-')) {
            throw Error(
                "arithmetic before the brackets is not applied; write out its result, or use the step's divisor");
        } else {
            return at;
        }
    }
    return std::string_view::npos;
}

}  // namespace

Volume parseKernelText(std::string_view text) {
    if (std::ssize(text) > kernelTextLimit) {
        throw Error("the text is longer than the limit of " + std::to_string(kernelTextLimit >> 20) + " MiB");
    }
    if (text.find('\0') != std::string_view::npos) {
        throw Error("this is neither a known image format nor UTF-8 text; if it is UTF-16, save it again as UTF-8");
    }
    const std::string plain = plainKernelText(text);
    const std::size_t bracket = openingBracketOf(plain);
    return bracket == std::string_view::npos ? parseLinedKernel(plain) : parseBracketedKernel(plain, bracket);
}

std::string formatKernelText(const Volume& kernel) {
    const std::int64_t width = kernel.size()[0];
    const std::int64_t height = kernel.size()[1];
    const bool ambiguous = looksDoubleSpaced(kernel.size());
    std::string text = ambiguous ? "[" : "";
    for (std::int64_t i = 0; i < kernel.voxelCount(); ++i) {
        if (i > 0) {
            text += i % width != 0 ? " " : i % (width * height) != 0 ? "\n" : ambiguous ? " | " : "\n\n";
        }
        text += formatNumber(kernel.at(i));
    }
    return text + (ambiguous ? "]\n" : "\n");
}

}  // namespace voxlens
