#include "compute/image/table.h"

#include <cmath>

#include "compute/image/error.h"
#include "compute/image/text.h"

namespace voxlens {

const Column* Table::find(std::string_view name) const {
    const auto found = std::ranges::find(columns, name, &Column::name);
    return found != columns.end() ? &*found : nullptr;
}

const std::vector<double>& Table::operator[](std::string_view name) const {
    const Column* found = find(name);
    return found != nullptr ? found->values : throw Error("there is no column '" + std::string(name) + "'");
}

std::string Table::unitOf(const Column& column) const {
    if (column.lengthPower == 0) {
        return {};
    }
    return std::string(unit == Unit::None ? "px" : nameOf(unit)) +
           (column.lengthPower == 1 ? "" : '^' + std::to_string(column.lengthPower));
}

std::string_view Table::textAt(std::string_view heading, std::size_t row) const {
    if (heading == "name" && names) {
        const auto name = names->find(std::llround((*this)["label"][row]));
        return name == names->end() ? std::string_view() : name->second;
    }
    return heading == "unit" ? nameOf(unit) : std::string_view();
}

void Table::addRow(const std::vector<double>& values) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
        columns[index].values.push_back(values.at(index));
    }
}

void Table::append(const Table& other) {
    if (columns.empty()) {
        *this = other;
        return;
    }
    for (Column& column : columns) {
        const std::vector<double>& more = other[column.name];
        column.values.insert(column.values.end(), more.begin(), more.end());
    }
}

void Table::prepend(const std::string& name, double value) {
    columns.insert(columns.begin(), {name, 0, std::vector(rowCount(), value)});
}

std::string csvText(std::string_view text) {
    std::string cell =
        !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos ? "'" : "";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::vector<std::string> csvHeadings(const Table& table) {
    std::vector<std::string> headings;
    std::ranges::transform(table.columns, std::back_inserter(headings), &Column::name);
    const auto appended = static_cast<std::ptrdiff_t>(table.appended);
    headings.insert(headings.end() - appended, std::ranges::any_of(table.columns, &Column::lengthPower) ? 1 : 0,
                    "unit");
    headings.insert(headings.end() - appended, table.names ? 1 : 0, "name");
    return headings;
}

std::string csvRows(const Table& table, const std::vector<std::string>& headings, std::string_view lead) {
    std::vector<const Column*> columns(headings.size());
    std::ranges::transform(headings, columns.begin(), [&](const std::string& heading) { return table.find(heading); });
    std::string text;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        text += lead;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            if (columns[index] != nullptr) {
                text += std::isnan(columns[index]->values[row]) ? "" : formatNumber(columns[index]->values[row]);
            } else {
                text += csvText(table.textAt(headings[index], row));
            }
            text += index + 1 < columns.size() ? ',' : '\n';
        }
    }
    return text;
}

std::string formatCsv(const Table& table, bool heading) {
    const std::vector<std::string> headings = csvHeadings(table);
    return (heading ? joined(headings, ",") + '\n' : "") + csvRows(table, headings);
}

}  // namespace voxlens
