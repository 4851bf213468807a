// voxlens._native, which _native.pyi declares. The package's Python has checked the types of what comes here.

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "compute/image/text.h"
#include "compute/ops/object_columns.h"
#include "compute/pipeline/recipe_json.h"
#include "io/storage/array_shape.h"
#include "python/native/borrowed_array.h"
#include "python/native/call.h"
#include "python/native/descriptions.h"
#include "python/native/lazy_result.h"
#include "python/native/process.h"
#include "workflow/failure_text.h"
#include "workflow/script_text.h"
#include "workflow/tabulation.h"

namespace py = pybind11;
using namespace py::literals;

namespace voxlens::python {
namespace {

using Result = std::shared_ptr<LazyResult>;
using Word = std::optional<std::string>;

/// A second image: another result, or a stage of this one.
using Companion = std::optional<std::variant<StepId, Result>>;

template <class Enum, class Names>
std::optional<Enum> choiceOf(const std::string& what, const Names& names, const Word& word) {
    const std::optional<Enum> choice = word ? enumNamed<Enum>(names, *word) : std::nullopt;
    if (word && !choice) {
        throw UsageError(what + " is '" + *word + "', but must be one of " +
                         joined({names.begin(), names.end()}, ", "));
    }
    return choice;
}

VoxelType typeNamed(const std::string& name) {
    const std::optional<VoxelType> type = voxelTypeNamed(name);
    return type ? *type : throw UsageError(name + " is no type of voxel");
}

ReadOptions correctionsOf(const std::optional<Vector3>& spacing, const Word& unit, std::optional<double> timeStep,
                          const Word& content) {
    const std::optional<Unit> known = unit ? unitNamed(*unit) : std::nullopt;
    if (unit && !known) {
        throw UsageError("unit is '" + *unit + "', but must be one of m, mm, um, nm, angstrom, pixel");
    }
    return {.spacing = spacing,
            .unit = known,
            .timeStep = timeStep,
            .content = choiceOf<Content>("content", contentNames, content)};
}

Engine& engineOfThisCall() {
    return Call::onThisThread().engine();
}

Result openFile(Call& call, const std::vector<std::filesystem::path>& inputs, ReadOptions options,
                const std::string& series, const std::string& axes, std::optional<int> channel, std::optional<int> time,
                const std::optional<std::tuple<Index3, std::string, bool, std::int64_t>>& raw) {
    options.part = series;
    options.axes = axes;
    if (raw) {
        const auto& [size, type, bigEndian, offset] = *raw;
        options.raw = {size, typeNamed(type), bigEndian, offset};
    }
    return ownedByThisProcess(call.get([&] {
        return LazyResult::ofFile({inputs, options, channel, time}, options.content, call.warn(), call.progress());
    }));
}

/// `lengths` are those of t, c, z, y and x.
Result borrowArray(Call& call, const py::buffer& array, const std::vector<std::int64_t>& lengths,
                   const std::string& type, bool colour, const ReadOptions& corrections,
                   const std::optional<Geometry>& geometry, const std::vector<std::string>& channelNames) {
    ImageInfo info = ArrayShape::unnamed(lengths, {}).info(typeNamed(type));
    info.colours = colour ? pictureColours(info.channels) : ColourModel::Channels;
    info.geometry = geometry.value_or(Geometry());
    for (const std::string& name : channelNames) {
        info.acquisition.channels.push_back({name});
    }
    applyCorrections(info, corrections);
    const ImagePtr image = borrowedImage(array, info);
    return ownedByThisProcess(
        call.get([&] { return LazyResult::ofImage(image, corrections.content, call.progress()); }));
}

Result withSteps(const LazyResult& result, Call& call, const std::vector<Sequel::Spelling>& steps,
                 const std::optional<std::filesystem::path>& recipeFile, const Word& recipeText,
                 const std::map<std::string, Result>& images, const Word& align) {
    Sequel sequel{steps, recipeFile, recipeText, {}, choiceOf<Align>("align", alignNames, align)};
    return ownedByThisProcess(call.get([&] {
        for (const auto& [name, image] : images) {
            sequel.images[name] = image->asSecondImage(engineOfThisCall);
        }
        return result.then(sequel, call.warn(), call.progress().part(0, 0));
    }));
}

std::optional<Operand> operandOf(const std::string& name, const Companion& companion) {
    if (!companion) {
        return std::nullopt;
    }
    const Result* other = std::get_if<Result>(&*companion);
    return other == nullptr ? Operand{std::get<StepId>(*companion)}
                            : Operand{.path = name, .image = (*other)->asSecondImage(engineOfThisCall)};
}

Selection selectionOf(Call& call, const Pipeline& pipeline, const Companion& companion, std::optional<Align> align) {
    const std::optional<Operand> mask = operandOf("the mask", companion);
    const SecondImage linedUp = mask ? maskFor(pipeline, *mask, align) : SecondImage();
    std::ranges::for_each(linedUp.warnings, call.warn());
    return {.mask = linedUp.node};
}

/// The steps on a file are likely to be wanted again, but an array may be gone after the call.
std::unique_ptr<Engine::Fleeting> fleetingForArrays(Call& call, const LazyResult& result) {
    return result.source().inputs.empty() ? std::make_unique<Engine::Fleeting>(call.engine()) : nullptr;
}

py::dict statistics(const LazyResult& result, Call& call, const Companion& mask, const Word& align) {
    return describe(call.get([&] {
        warnBeforeMeasuring(result.input(), call.warn());
        const Selection selection =
            selectionOf(call, result.pipeline(), mask, choiceOf<Align>("align", alignNames, align));
        const auto fleeting = fleetingForArrays(call, result);
        return statisticsTable(call.engine(), result.pipeline().result(), selection, result.source(), call.progress());
    }));
}

py::dict objects(const LazyResult& given, Call& call, const Companion& intensity, const Companion& mask,
                 const Companion& children, const std::string& columns, const Word& alignWord) {
    const std::optional<Align> align = choiceOf<Align>("align", alignNames, alignWord);
    return describe(call.get([&] {
        warnBeforeMeasuring(given.input(), call.warn());
        const LazyResult result = given.sureOfContent(call.warn(), call.progress().part(0, 0));
        const Pipeline& pipeline = result.pipeline();
        const std::optional<Operand> counted = operandOf("the children", children);
        const ObjectMeasurement subject =
            ObjectMeasurement(pipeline, result.recipe(), operandOf("the intensity image", intensity), align)
                .within(selectionOf(call, pipeline, mask, align))
                .withColumns(parseColumnList(columns),
                             counted ? pipeline.secondImage(*counted, Role::Mask, align) : SecondImage());
        const auto fleeting = fleetingForArrays(call, result);
        Table all;
        Tabulation(subject, {})
            .ofEveryFrame(call.engine(), result.source(), std::bind_front(&Table::append, &all), call.warn(),
                          call.progress());
        return all;
    }));
}

void bindResult(py::module_& module) {
    py::class_<Volume, std::shared_ptr<Volume>>(module, "Voxels", py::buffer_protocol()).def_buffer([](Volume& voxels) {
        return py::buffer_info(reinterpret_cast<std::uint8_t*>(voxels.data()), voxels.byteCount());
    });
    py::class_<Geometry>(module, "Geometry")
        .def(py::pickle(
            [](const Geometry& g) {
                return std::tuple(g.spacing, static_cast<int>(g.unit), g.origin, g.direction, g.oriented,
                                  static_cast<int>(g.space));
            },
            [](const std::tuple<Vector3, int, Vector3, std::array<double, 9>, bool, int>& state) {
                const auto& [spacing, unit, origin, direction, oriented, space] = state;
                return Geometry{spacing,  static_cast<Unit>(unit),  origin, direction,
                                oriented, static_cast<Space>(space)};
            }));
    py::class_<ReadOptions>(module, "Corrections").def(py::init(&correctionsOf));
    py::class_<LazyResult, Result>(module, "Result")
        .def_static("open_file", &openFile)
        .def_static("borrow_array", &borrowArray)
        .def("with_steps", &withSteps)
        .def("statistics", &statistics)
        .def("objects", &objects)
        .def("describe", [](const LazyResult& result) { return describe(result.pipeline().info()); })
        .def("geometry", [](const LazyResult& result) { return result.pipeline().info().geometry; })
        .def("recipe", [](const LazyResult& result) { return formatRecipe(result.recipe()); })
        .def("step_names",
             [](const LazyResult& result) {
                 std::vector<std::string> names;
                 for (const Step& step : result.recipe().steps()) {
                     names.push_back(step.operation().name);
                 }
                 return names;
             })
        .def("source_arguments",
             [](const LazyResult& result) {
                 const std::vector<std::string> words = argumentsOf(result.source());
                 return std::vector<py::bytes>(words.begin(), words.end());
             })
        .def("read",
             [](const LazyResult& result, Call& call, int time, int channel, const Index3& start, const Index3& size,
                double from, double to) {
                 return ownedByThisProcess(call.get([&] {
                     return result.read(engineOfThisCall, {{channel, time}, {start, size}},
                                        call.progress().part(from, to));
                 }));
             })
        .def("take",
             [](const LazyResult& result, Call& call, int time, int channel, double from, double to) {
                 return ownedByThisProcess(call.get([&] {
                     return result.take(engineOfThisCall, {channel, time}, call.progress().part(from, to));
                 }));
             })
        .def("write", [](const LazyResult& result, Call& call, const std::filesystem::path& path, bool overwrite,
                         bool scaleToFit) {
            WriteOptions options = call.writing();
            options.overwrite = overwrite;
            options.scaleToFit = scaleToFit;
            call.run([&] { result.write(engineOfThisCall, path, options, call.warn(), call.progress()); });
        });
}

void bindCalls(py::module_& module) {
    static const py::handle failure = py::exception<Error>(module, "Failure").release();
    py::register_local_exception_translator(
        [](std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
            try {
                std::rethrow_exception(thrown);
            } catch (const py::builtin_exception&) {
                throw;
            } catch (const std::exception& error) {
                const bool usage = dynamic_cast<const UsageError*>(&error) != nullptr;
                PyErr_SetObject(failure.ptr(), py::make_tuple(textOf(messageOf(error)), usage).ptr());
            }
        });
    py::class_<Call>(module, "Call")
        .def(py::init<std::string, std::int64_t, py::object>())
        .def("warnings",
             [](const Call& call) {
                 py::list texts;
                 for (const std::string& warning : call.warnings()) {
                     texts.append(textOf(warning));
                 }
                 return texts;
             })
        .def("choose_device",
             [](Call& call, const std::string& choice) {
                 return describe(call.get([&] {
                     call.requireOpenCl();
                     return chooseDevice(choice, call.warn());
                 }));
             })
        .def("devices", [](Call& call) {
            py::list list;
            for (const DeviceInfo& device : call.get([&] {
                     call.requireOpenCl();
                     return listDevices();
                 })) {
                list.append(describe(device));
            }
            return list;
        });
    module.def("note_fork", &noteFork);
    module.def("prepare_for_exit", &Call::prepareForExit);
}

}  // namespace
}  // namespace voxlens::python

PYBIND11_MODULE(_native, module) {
    using namespace voxlens;
    python::bindCalls(module);
    python::bindResult(module);
    module.attr("version") = VOXLENS_VERSION;
    module.def("operations", [] {
        py::list list;
        for (const Operation& operation : operations()) {
            list.append(python::describe(operation));
        }
        return list;
    });
}
