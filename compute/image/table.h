#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compute/image/geometry.h"
#include "compute/image/image.h"

namespace voxlens {

struct Column {
    std::string name;
    int lengthPower = 0;           ///< Its unit is the table's to this power: 1 for a length, 3 for a volume.
    std::vector<double> values{};  ///< NaN where there is none.

    bool operator==(const Column&) const = default;
};

/// Named columns of one length.
struct Table {
    Unit unit = Unit::None;
    std::vector<Column> columns{};
    std::shared_ptr<const LabelNames> names{};  ///< For the column `label`.

    /// So many of the last columns were asked for, and follow the unit and the name in a file.
    std::size_t appended = 0;

    std::size_t rowCount() const { return columns.empty() ? 0 : columns.front().values.size(); }

    /// Null when there is no such column.
    const Column* find(std::string_view name) const;

    /// Throws Error when there is no such column.
    const std::vector<double>& operator[](std::string_view name) const;

    /// Such as "mm^3", with "px" for an image without a unit. Empty for a count, an index or an intensity.
    std::string unitOf(const Column& column) const;

    /// A cell of one of the two columns of text that a file has: `unit` and `name`. Empty for any other heading.
    std::string_view textAt(std::string_view heading, std::size_t row) const;

    void addRow(const std::vector<double>& values);

    /// Adds the rows of a table with the same columns. A table without columns becomes that one.
    void append(const Table& other);

    /// Puts a column of one value before the others.
    void prepend(const std::string& name, double value);
};

/// Takes the pieces of a long table in turn.
using TableSink = std::function<void(Table piece)>;

/// `text` as a cell that no spreadsheet takes for a formula.
std::string csvText(std::string_view text);

/// The columns of a table's file. If any is measured in the table's unit, a further one names that. Then come the
/// labels' names.
std::vector<std::string> csvHeadings(const Table& table);

/// A line for each row, with a cell for each of `headings`, which is empty where the table has no such column. `lead`
/// starts each line.
std::string csvRows(const Table& table, const std::vector<std::string>& headings, std::string_view lead = {});

std::string formatCsv(const Table& table, bool heading = true);

}  // namespace voxlens
