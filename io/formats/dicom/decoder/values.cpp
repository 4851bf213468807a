#include "io/formats/dicom/decoder/values.h"

#include <gdcmSequenceOfItems.h>

#include <cmath>

#include "compute/image/text.h"

namespace voxlens {

using gdcm::DataSet;
using gdcm::Tag;

std::string_view valueOf(const DataSet& set, const Tag& tag) {
    const gdcm::ByteValue* value = set.FindDataElement(tag) ? set.GetDataElement(tag).GetByteValue() : nullptr;
    return value == nullptr ? std::string_view() : std::string_view(value->GetPointer(), value->GetLength());
}

std::string_view textOf(const DataSet& set, const Tag& tag) {
    const std::string_view value = valueOf(set, tag);
    return trimmed(value.substr(0, value.find('\0')));
}

std::vector<double> decimalsOf(const DataSet& set, const Tag& tag) {
    std::vector<double> numbers;
    for (const std::string_view word : split(textOf(set, tag), '\\')) {
        std::string text(trimmed(word));
        std::ranges::replace(text, ',', '.');  // Some exporters write in their locale.
        if (const auto number = parseNumber(text); number && std::isfinite(*number)) {
            numbers.push_back(*number);
        }
    }
    return numbers;
}

bool takeDecimals(const DataSet& set, const Tag& tag, std::span<double> into) {
    const std::vector<double> numbers = decimalsOf(set, tag);
    std::copy_n(numbers.begin(), numbers.size() >= into.size() ? into.size() : 0, into.begin());
    return numbers.size() >= into.size();
}

int integerIn(const DataSet& set, const Tag& tag, double otherwise) {
    takeDecimals(set, tag, {&otherwise, 1});
    return static_cast<int>(std::clamp(otherwise, -1e9, 1e9));
}

std::vector<DataSet> itemsOf(const DataSet& set, const Tag& tag) {
    std::vector<DataSet> items;
    if (set.FindDataElement(tag)) {
        const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = set.GetDataElement(tag).GetValueAsSQ();
        for (std::size_t i = 1; sequence != nullptr && i <= sequence->GetNumberOfItems(); ++i) {
            items.push_back(sequence->GetItem(i).GetNestedDataSet());
        }
    }
    return items;
}

int shortOf(const DataSet& set, const Tag& tag, int otherwise, std::size_t index) {
    std::uint16_t value = 0;
    const std::string_view bytes = valueOf(set, tag);
    return 2 * index < bytes.size() && bytes.copy(reinterpret_cast<char*>(&value), sizeof value, 2 * index) > 0
               ? value
               : otherwise;
}

double doubleOf(const DataSet& set, const Tag& tag, double otherwise) {
    double value = 0;
    return valueOf(set, tag).copy(reinterpret_cast<char*>(&value), sizeof value) == sizeof value && std::isfinite(value)
               ? value
               : otherwise;
}

}  // namespace voxlens
