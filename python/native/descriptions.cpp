#include "python/native/descriptions.h"

#include <pybind11/stl.h>

#include "compute/image/content.h"

namespace py = pybind11;
using namespace py::literals;

namespace voxlens::python {
namespace {

const char* wordFor(Parameter::Kind kind) {
    constexpr std::array words{"flag",    "integer", "number",  "choice", "length", "grid",
                               "operand", "stage",   "strokes", "model",  "names"};
    static_assert(words.size() == static_cast<std::size_t>(Parameter::Kind::Names) + 1);
    return words.at(static_cast<std::size_t>(kind));
}

}  // namespace

py::str textOf(std::string_view bytes) {
    return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

py::dict describe(const ImageInfo& info) {
    py::list channelNames;
    for (int channel = 0; channel < info.channels; ++channel) {
        channelNames.append(textOf(info.acquisition.channel(channel).name));
    }
    py::dict labelNames;
    for (const auto& [label, name] : labelNamesOf(info)) {
        labelNames[py::int_(label)] = textOf(name);
    }
    const Geometry& geometry = info.geometry;
    return py::dict("size"_a = info.size, "channels"_a = info.channels, "times"_a = info.times,
                    "dtype"_a = nameOf(info.type), "spacing"_a = geometry.spacing, "unit"_a = nameOf(geometry.unit),
                    "origin"_a = geometry.origin, "direction"_a = geometry.direction,
                    "colour"_a = info.colours == ColourModel::Rgb || info.colours == ColourModel::Rgba,
                    "content"_a = isDeclared(info) ? std::optional(nameOf(info.content)) : std::nullopt,
                    "time_step"_a = info.acquisition.timeStep, "channel_names"_a = channelNames,
                    "label_names"_a = labelNames);
}

py::dict describe(const DeviceInfo& device) {
    return py::dict("index"_a = device.index, "name"_a = textOf(device.name), "kind"_a = device.gpu ? "gpu" : "cpu",
                    "platform"_a = textOf(device.platform), "driver"_a = textOf(device.driver),
                    "memory_bytes"_a = device.memoryBytes, "float64"_a = device.fp64);
}

py::dict describe(const Operation& operation) {
    py::list parameters;
    for (const Parameter& parameter : operation.parameters) {
        parameters.append(py::dict("name"_a = parameter.name, "help"_a = parameter.help,
                                   "kind"_a = wordFor(parameter.kind), "accepts"_a = describeAccepted(parameter),
                                   "default"_a = formatValue(parameter.initial), "choices"_a = parameter.choices,
                                   "open_choice"_a = parameter.namesColumn));
    }
    return py::dict("name"_a = operation.name, "help"_a = operation.help, "parameters"_a = parameters);
}

py::dict describe(const Table& table) {
    py::dict columns;
    for (const std::string& heading : csvHeadings(table)) {
        if (const Column* column = table.find(heading)) {
            columns[heading.c_str()] =
                py::bytes(reinterpret_cast<const char*>(column->values.data()), column->values.size() * sizeof(double));
            continue;
        }
        py::list cells;
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            cells.append(textOf(table.textAt(heading, row)));
        }
        columns[heading.c_str()] = cells;
    }
    return columns;
}

}  // namespace voxlens::python
