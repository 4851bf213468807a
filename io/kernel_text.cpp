#include "io/kernel_text.h"

#include <cmath>
#include <utility>

#include "compute/image/text.h"
#include "io/formats/header_text.h"
#include "io/storage/file_error.h"

namespace voxlens {
namespace {

constexpr std::string_view kernelBlanks = " \t";
constexpr std::string_view kernelDigits = "0123456789";

void replaceEvery(std::string& text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        result.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    text = result.append(text, done);
}

/// Any byte beyond ASCII counts as one.
bool hasLetter(std::string_view text) {
    return std::ranges::any_of(lowerCase(text), [](unsigned char c) { return (c >= 'a' && c <= 'z') || c > 127; });
}

/// Undoes what editors, spreadsheets and word processors do to plain numbers.
std::string plainKernelText(std::string_view source) {
    std::string text(source);
    static const std::vector<std::pair<std::string_view, std::string_view>> spellings{
        {"\xEF\xBB\xBF", ""}, {"\r\r\n", "\n"}, {"\r\n", "\n"},  {"\r", "\n"},   {"\x1a", ""},  {"\"", ""},
        {"\u2212", "-"},      {"\u2013", "-"},  {"\u00a0", " "}, {"{", "["},     {"}", "]"},    {"True", "1"},
        {"TRUE", "1"},        {"true", "1"},    {"False", "0"},  {"FALSE", "0"}, {"false", "0"}};
    for (const auto& [from, to] : spellings) {
        replaceEvery(text, from, to);
    }
    return text;
}

/// A number, or a fraction such as 1/9.
std::optional<double> parseKernelCell(std::string_view cell, bool decimalComma) {
    std::string text(cell);
    if (decimalComma) {
        std::ranges::replace(text, ',', '.');
    }
    const std::size_t bar = text.find('/');
    const auto top = parseNumber(std::string_view(text).substr(0, bar));
    const auto bottom = bar == std::string::npos ? 1.0 : parseNumber(std::string_view(text).substr(bar + 1));
    return top && bottom ? std::optional(*top / *bottom) : std::nullopt;
}

/// Whether the comma or point in a number such as 5,000 could as well be separating thousands.
bool looksGrouped(std::string_view cell) {
    cell.remove_prefix(std::min(cell.find_first_not_of("+-"), cell.size()));
    const std::size_t mark = cell.find_first_not_of(kernelDigits);
    return mark >= 1 && mark <= 3 && cell[0] != '0' && cell.size() == mark + 4 &&
           (cell[mark] == ',' || cell[mark] == '.') &&
           cell.find_first_not_of(kernelDigits, mark + 1) == std::string_view::npos;
}

/// Collects rows and planes, and insists that they are all alike.
class KernelBuilder {
public:
    /// Applies to the rows that follow, as MATLAB's common scale factor does.
    void setFactor(double factor) { factor_ = factor; }
    bool empty() const { return cells_.empty(); }

    void addRow(const std::vector<std::string_view>& cells, bool decimalComma, int line) {
        for (const std::string_view cell : cells) {
            const auto value = parseKernelCell(cell, decimalComma);
            if (!value || !std::isfinite(*value * factor_)) {
                fail(line, cell.empty() ? "a cell is empty; write 0 there" : excerpt(cell) + " is not a finite number");
            }
            cells_.push_back(*value * factor_);
            const bool comma = cell.find(',') != std::string_view::npos;
            if (looksGrouped(cell)) {
                Doubt& doubt = comma ? groupedByComma_ : groupedByPoint_;
                doubt = {line, std::string(cell)};
            } else {
                sawDecimalComma_ = sawDecimalComma_ || comma;
            }
        }
        if (width_ != 0 && std::ssize(cells) != width_) {
            fail(line, "this row has " + std::to_string(cells.size()) + " numbers and the first has " +
                           std::to_string(width_));
        }
        width_ = std::ssize(cells);
        ++rows_;
    }

    void endPlane(int line) {
        if (rows_ != 0 && height_ != 0 && rows_ != height_) {
            fail(line, "this plane has " + std::to_string(rows_) + " rows and the first has " +
                           std::to_string(height_) + "; an empty line starts a new plane");
        }
        height_ = std::max(height_, rows_);
        rows_ = 0;
    }

    Volume finish(int line) {
        endPlane(line);
        if (empty()) {
            throw Error("there are no numbers; write a row of the kernel on each line");
        }
        if (const Doubt& doubt = sawDecimalComma_ ? groupedByPoint_ : groupedByComma_; doubt.line > 0) {
            fail(doubt.line, excerpt(doubt.cell) +
                                 " could be thousands or a decimal; use decimal points and no thousands separators");
        }
        return Volume::of(VoxelType::Float64, {width_, height_, std::ssize(cells_) / (width_ * height_)}, cells_);
    }

    [[noreturn]] static void fail(int line, const std::string& cause) {
        throw Error("line " + std::to_string(line) + ": " + cause);
    }

private:
    struct Doubt {
        int line = 0;
        std::string cell;
    };

    std::vector<double> cells_;
    std::int64_t width_ = 0;
    std::int64_t height_ = 0;
    std::int64_t rows_ = 0;
    double factor_ = 1;
    bool sawDecimalComma_ = false;
    Doubt groupedByComma_;
    Doubt groupedByPoint_;
};

/// Lets through what leaves the numbers as they are, such as NumPy's "dtype=uint8)" and comments.
void requireHarmlessTail(std::string_view tail, int line) {
    for (const std::string_view row : split(tail, '\n')) {
        const std::string_view code = row.substr(0, std::min(row.find_first_of("#%"), row.find("//")));
        for (const std::string_view word : wordsOf(code, " \t),;")) {
            const bool typeName = word.starts_with(".astype") || (word.size() > 2 && word.ends_with('\''));
            if (!typeName && word.find_first_of("*/+-^'.0123456789") == 0) {
                KernelBuilder::fail(
                    line, excerpt(word) +
                              " after the brackets is not applied; write out its result, or use the step's divisor");
            }
        }
        ++line;
    }
}

/// Reads `[[1, 2], [3, 4]]` and `[1 2; 3 4]`, on one line or many. A row ends at `]`, and outside nested brackets at
/// `;` or a line's end too; a plane ends at `]]` or `|`.
Volume parseBracketedKernel(std::string_view text, std::size_t start) {
    KernelBuilder kernel;
    int line = 1 + static_cast<int>(std::ranges::count(text.substr(0, start), '\n'));
    const bool nested = trimmed(text.substr(start + 1)).starts_with('[');
    std::vector<std::string_view> row;
    int depth = 0;
    char previous = 0;
    for (std::size_t at = start; at < text.size(); ++at) {
        const char c = text[at];
        const std::size_t wordEnd = std::min(text.find_first_of("[];|, \t\n", at), text.size());
        if (wordEnd > at && depth == 0 && previous == ']' && text.find('[', at) == std::string_view::npos) {
            requireHarmlessTail(text.substr(at), line);
            break;
        }
        if (wordEnd > at) {
            row.push_back(text.substr(at, wordEnd - at));
            at = wordEnd - 1;
        } else if (c == ']' || c == ';' || c == '|' || (c == '\n' && !nested)) {
            if (!row.empty()) {
                kernel.addRow(std::exchange(row, {}), false, line);
            }
            if (c == '|' || (c == ']' && previous == ']')) {
                kernel.endPlane(line);
            }
        }
        depth += static_cast<int>(c == '[') - static_cast<int>(c == ']');
        line += static_cast<int>(c == '\n');
        previous = std::string_view(" \t\n,;").find(c) == std::string_view::npos ? c : previous;
    }
    if (depth != 0 || !row.empty()) {
        KernelBuilder::fail(line, "the brackets do not match");
    }
    return kernel.finish(line);
}

/// The cells of a spreadsheet's row, without the empty ones at its ends.
std::vector<std::string_view> delimitedCells(std::string_view row, char separator) {
    std::vector<std::string_view> cells = split(row, separator);
    std::ranges::transform(cells, cells.begin(), trimmed);
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    cells.erase(cells.begin(), std::ranges::find_if(cells, [](std::string_view cell) { return !cell.empty(); }));
    return cells;
}

void addKernelLine(KernelBuilder& kernel, std::string_view row, int line) {
    while (row.ends_with(';') || row.ends_with(',')) {
        row = trimmed(row.substr(0, row.size() - 1));
    }
    const std::vector<std::string_view> words = wordsOf(row, kernelBlanks);
    // Between blanks, a comma with digits on both sides is a decimal comma, as in "0,5 0,25".
    const bool blanksSeparate =
        words.size() > 1 && std::ranges::all_of(words, [](std::string_view word) {
            return parseKernelCell(word, true) && !word.ends_with(',') && !word.starts_with(',');
        });
    if (row.find(';') != std::string_view::npos) {
        const std::vector<std::string_view> cells = delimitedCells(row, ';');
        if (std::ranges::any_of(cells, [](std::string_view cell) { return wordsOf(cell).size() < 2; })) {
            kernel.addRow(cells, true, line);
            return;
        }
        for (const std::string_view inner : cells) {  // "1 2; 3 4" is two rows.
            addKernelLine(kernel, inner, line);
        }
    } else if (blanksSeparate || row.find(',') == std::string_view::npos) {
        kernel.addRow(words, true, line);
    } else {
        kernel.addRow(delimitedCells(row, ','), false, line);
    }
}

/// The column in which a spreadsheet's row starts. Tabs before numbers that other marks separate only indent them.
std::int64_t firstColumnOf(std::string_view row) {
    const bool tabsSeparate = trimmed(row).find_first_of(" ,;") == std::string_view::npos;
    return std::ranges::count_if(row.substr(0, row.find_first_not_of(" \t,;")),
                                 [&](char c) { return c == ',' || c == ';' || (c == '\t' && tabsSeparate); });
}

/// A title starts with a word and holds no more numbers than words; anything else is a row, perhaps mistyped.
bool isKernelTitle(std::string_view row) {
    if (row.find_first_of(kernelDigits) != std::string_view::npos && !hasLetter(row)) {
        return false;
    }
    const std::vector<std::string_view> words = wordsOf(row, " \t,;");
    const auto isNumber = [](std::string_view word) { return parseKernelCell(word, false).has_value(); };
    const auto numbers = std::ranges::count_if(words, isNumber);
    return numbers == 0 || (!isNumber(words.front()) && 2 * numbers <= std::ssize(words));
}

/// A spreadsheet's error, such as #DIV/0! or #N/A, is no comment.
std::string_view withoutKernelComment(std::string_view row) {
    const std::size_t hash = std::min(row.find('#'), row.size());
    const std::string_view next = row.substr(hash, 3);
    const bool error =
        next.size() == 3 && next.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/", 1) == std::string_view::npos;
    return row.starts_with("```") ? "" : error ? row : trimmed(row.substr(0, hash));
}

bool looksDoubleSpaced(const Index3& size) {
    return size[0] > 1 && size[1] == 1 && size[2] > 1;
}

Volume parseLinedKernel(std::string_view text) {
    KernelBuilder kernel;
    int line = 0;
    std::int64_t firstColumn = 0;
    for (const std::string_view whole : split(text, '\n')) {
        ++line;
        const std::string_view row = trimmed(whole);
        const bool matlabPlane = row.ends_with('=') && row.find("(:,:,") != std::string_view::npos;
        if (matlabPlane) {
            kernel.setFactor(1);
        }
        if (matlabPlane || row.find_first_not_of(" \t,;") == std::string_view::npos) {
            kernel.endPlane(line - 1);
        } else if (const auto factor = parseNumber(trimmed(row.substr(0, row.size() - 1)));
                   factor && row.ends_with('*')) {
            kernel.setFactor(*factor);
        } else if (row.starts_with("Column") && row.find_first_of(kernelDigits) != std::string_view::npos &&
                   row.find("through") != std::string_view::npos) {
            KernelBuilder::fail(line, "MATLAB has wrapped the columns; save the kernel with writematrix");
        } else if (const std::string_view numbers = withoutKernelComment(row);
                   !numbers.empty() && !(kernel.empty() && isKernelTitle(row))) {
            if (const std::int64_t column = firstColumnOf(whole);
                std::exchange(firstColumn, column) != column && !kernel.empty()) {
                KernelBuilder::fail(line, "this row starts in another column than the last; write 0 in empty cells");
            }
            addKernelLine(kernel, numbers, line);
        }
    }
    Volume cells = kernel.finish(line);
    if (looksDoubleSpaced(cells.size())) {
        throw Error(
            "every row is followed by an empty line, which starts a new plane; remove the empty lines, "
            "or write planes of one row as [1 2 | 3 4]");
    }
    return cells;
}

/// Whether `text` starts with a line such as "Binomial [1 2 1]", which the kernel itself follows.
bool startsWithBracketedTitle(std::string_view text) {
    const std::string_view title = text.substr(0, text.find('\n'));
    const std::string_view before = title.substr(0, title.find('['));
    const std::size_t next = text.find_first_not_of("[ \t\n+-.", title.size());
    return hasLetter(before) && before.find('=') == std::string_view::npos &&
           std::ranges::count(title, '[') == std::ranges::count(title, ']') && next != std::string_view::npos &&
           kernelDigits.find(text[next]) != std::string_view::npos;
}

/// The bracket that opens the numbers, as opposed to one in a title or a comment.
std::size_t openingBracketOf(std::string_view text) {
    for (std::size_t at = text.find('['); at != std::string_view::npos; at = text.find('[', at + 1)) {
        const std::size_t next = text.find_first_not_of("[ \t\n+-.", at);
        if (next == std::string_view::npos) {
            break;
        }
        const std::size_t lineStart = text.rfind('\n', at) + 1;
        const std::string_view before = text.substr(lineStart, at - lineStart);
        if (kernelDigits.find(text[next]) == std::string_view::npos) {
            at = next;
        } else if (before.find('#') != std::string_view::npos || startsWithBracketedTitle(text.substr(lineStart))) {
            at = std::min(text.find('\n', at), text.size() - 1);
        } else if (before.find_first_of("*/") != std::string_view::npos ||
                   trimmed(before.substr(before.find('=') + 1)).starts_with('-')) {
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
