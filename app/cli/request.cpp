#include "app/cli/request.h"

#include "app/flags/flag_values.h"
#include "app/flags/shared_flags.h"
#include "compute/ops/object_columns.h"
#include "workflow/exporting.h"

namespace voxlens {
namespace {

void addInput(CLI::App& command, CommandLine& request, bool several = true) {
    command
        .add_option_function<std::vector<std::string>>(
            "INPUT", [&](const auto& names) { request.source.inputs.assign(names.begin(), names.end()); },
            "A file, a folder, the slices of a stack, or a sample such as sample:cells")
        ->type_name("")
        ->required()
        ->expected(1, several ? -1 : 1)
        ->allow_extra_args(several);
    addReadingFlags(command, request.source, request.content);
}

void addPipeline(CLI::App& command, CommandLine& request) {
    command.option_defaults()->group("Computing");
    addValue(command, "--step", "STEP", "Add a step, such as open:radius=2mm; 'voxlens-cli ops' lists them",
             [&](const std::string& text) { request.steps.push_back(text); })
        ->trigger_on_parse();
    addText(command, "--recipe", "FILE", "Start with the steps of a recipe, or of an earlier result", request.recipe);
    addAlignFlag(command, request.align);
    addText(command, "--device", "cpu|gpu|INDEX", "Where to compute; the best GPU by default", request.engine.device);
    addValue(command, "--memory", "SIZE", "The budget for voxel data, such as 512M or 8G",
             [&](const std::string& text) {
                 const MemoryShares shares(parseMemoryFlag(text));
                 request.source.options.residentBytes = shares.resident;
                 request.writing.blockBytes = shares.block;
                 request.engine.memoryBytes = shares.engine;
             });
    command.option_defaults()->group("Options");
}

CLI::Option* addOutput(CLI::App& command, CommandLine& request, const std::string& help) {
    CLI::Option* output = addValue(command, "-o,--output", "OUTPUT", help, [&](const std::string& text) {
        request.output = text.empty() ? throw UsageError("is empty") : text;
    });
    command.add_flag("--overwrite", request.writing.overwrite, "Replace an output that exists");
    return output;
}

void addRegion(CLI::App& command, CommandLine& request) {
    addText(command, "--mask", "FILE|stepN", "Count only where this image is not zero", request.mask);
    addValue(command, "--roi", "X,Y,Z,WIDTH,HEIGHT,DEPTH", "Count only within this box",
             [&](const std::string& text) { request.roi = parseRegionFlag(text); });
}

void addTableCommands(CLI::App& app, CommandLine& request) {
    const auto add = [&](const std::string& name, const std::string& help, TableKind kind,
                         const std::function<void(CLI::App&)>& addOwn) {
        CLI::App& command = *app.add_subcommand(name, help)->callback([&request, kind] {
            request.command = tableCommand;
            request.table.kind = kind;
        });
        CLI::Option* output = addOutput(command, request, "The CSV file; standard output by default");
        CLI::Option* each = command.add_flag(
            "--each", request.each, "Take every input on its own, into one table with a column of their names");
        if (kind == TableKind::Summary || kind == TableKind::Colocalisation) {
            command.add_flag("--json", request.json, "Print JSON")->excludes(output)->excludes(each);
        }
        addOwn(command);
        addRegion(command, request);
        addPipeline(command, request);
        addInput(command, request);
    };
    const auto addIntensity = [&](CLI::App& command) {
        addText(command, "--intensity", "FILE|stepN", "Take the intensities from this image", request.intensity);
    };
    add("measure", "Write a table of the labelled objects", TableKind::Objects, [&](CLI::App& command) {
        addIntensity(command);
        command
            .add_option_function<std::string>(
                "--columns", [&](const std::string& text) { request.columns = parseColumnList(text); },
                "Add columns, such as median,surface,feret")
            ->type_name("all|NAME,NAME");
        addText(command, "--children", "FILE|stepN", "Count these objects within each", request.children);
        addText(command, "--names", "FILE", "Add a column of the labels' names, from a colour table or a list",
                request.names);
    });
    add("summary", "Print a mask's volume fraction, surface, thickness, separation and connectivity",
        TableKind::Summary, [&](CLI::App& command) {
            command.add_flag_callback(
                "--pores", [&request] { request.table.material = Material::Pores; },
                "The mask is pore space: use the names for rock, not bone");
        });
    add("slices", "Write a table of each slice's area and mean", TableKind::Slices, [&](CLI::App& command) {
        addIntensity(command);
        addValue(command, "--along", "x|y|z", "The axis across the slices; z by default",
                 [&](const std::string& text) { request.table.axis = parseAxisFlag(text); });
    });
    add("branches", "Write a table of the branches of a mask's skeleton", TableKind::Branches,
        [](CLI::App& /*command*/) {});
    add("coloc", "Print Pearson's and Manders' colocalisation of two channels", TableKind::Colocalisation,
        [&](CLI::App& command) {
            addValue(command, "--channels", "A,B", "The two channels, counted from 0; 0,1 by default",
                     [&](const std::string& text) { request.table.channels = parseChannelsFlag(text); });
            addValue(command, "--levels", "A,B", "Signal is what lies above these; Otsu's by default",
                     [&](const std::string& text) { request.table.levels = parseLevelsFlag(text); });
        });
}

void addCommands(CLI::App& app, CommandLine& request) {
    const auto add = [&](const std::string& name, const std::string& help,
                         void (*function)(const CommandLine&)) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&request, function] {
            request.command = function;
            request.shareable = function == runCommand || function == statsCommand;
        });
    };
    const auto addJson = [&](CLI::App& command) { command.add_flag("--json", request.json, "Print JSON"); };

    CLI::App& run = add("run", "Apply steps to an image and write the result", runCommand);
    addOutput(run, request, "The result, in the format of its extension; a folder with --each")->required();
    run.add_flag("--scale-to-fit", request.writing.scaleToFit, "Scale values that the format cannot hold");
    run.add_flag("--resume", request.writing.resume, "Continue an unfinished .zarr output");
    CLI::Option* each = run.add_flag("--each", request.each, "Process every input on its own");
    addText(run, "--format", "EXTENSION", "The format of the outputs of --each", request.format)->needs(each);
    addPipeline(run, request);
    addInput(run, request);

    CLI::App& stats = add("stats", "Print the minimum, maximum, mean and standard deviation", statsCommand);
    addRegion(stats, request);
    stats.add_flag("--histogram", request.histogram, "Print the histogram too");
    addJson(stats);
    addPipeline(stats, request);
    addInput(stats, request);

    addTableCommands(app, request);

    CLI::App& compare = add("compare", "Print how well two images or segmentations agree", compareCommand);
    addJson(compare);
    addRegion(compare, request);
    addPipeline(compare, request);
    addInput(compare, request, false);
    addText(compare, "OTHER", "", "The image to compare it with, such as the truth; the steps apply to INPUT alone",
            request.other)
        ->required();

    CLI::App& levels =
        add("levels", "Print what each step finds in the image, such as a threshold's level", levelsCommand);
    addJson(levels);
    addPipeline(levels, request);
    addInput(levels, request);

    CLI::App& train = add("train", "Train a model for the classify step on scribbles", trainCommand);
    addOutput(train, request, "The model, as JSON")->required();
    train.add_option("--scribbles", request.scribbles, "The marked classes, with 0 for unmarked; once for each input")
        ->type_name("LABELS")
        ->allow_extra_args(false)
        ->required();
    const auto addSetting = [&](const std::string& flag, const std::string& name, const std::string& form,
                                const std::string& help) {
        addValue(train, flag, form, help,
                 [&request, name](const std::string& text) { request.learning.emplace_back(name, text); });
    };
    addSetting("--classes", "classes", "NAME|NAME", "Name the classes 1, 2 and so on");
    addSetting("--scale", "scale", "LENGTH", "The size of the finest detail, such as 2 or 0.5um; 1 voxel by default");
    train.add_flag_callback(
        "--slice-wise", [&request] { request.learning.emplace_back("axes", "xy"); }, "Take a volume slice by slice");
    addPipeline(train, request);
    addInput(train, request);

    CLI::App& info = add("info", "Print an image's size, geometry and history", infoCommand);
    addJson(info);
    addInput(info, request);

    CLI::App& bench = add("bench", "Time the steps on an image", benchCommand);
    addJson(bench);
    addPipeline(bench, request);
    addInput(bench, request);

    CLI::App& ops = add("ops", "List the operations and their parameters", opsCommand);
    addText(ops, "NAME", "", "Show this operation only", request.operation);
    addJson(ops);

    CLI::App& devices = add("devices", "List the OpenCL devices, with what a bug report needs", devicesCommand);
    devices.add_flag("--check", request.check, "Test each of them on images with known results");
    addJson(devices);
}

}  // namespace

std::optional<CommandLine> parseCommandLine(int count, const char* const* arguments) {
    CommandLine request;
    CLI::App app("Exact filters and measurements for 2D images and 3D volumes", "voxlens-cli");
    app.set_version_flag("--version", "Voxlens " VOXLENS_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Example: voxlens-cli run sample:phantom --step open:radius=2mm -o opened.nii.gz");
    addCommands(app, request);
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& wish) {
        app.exit(wish);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const std::string command =
            app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
        throw UsageError(std::string(error.what()) + "; see 'voxlens-cli " + command + "--help'");
    }
    if (!request.command) {
        throw UsageError("a command is needed\n\n" + app.help());
    }
    return request;
}

}  // namespace voxlens
