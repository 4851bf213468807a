#include "app/flags/shared_flags.h"

#include "app/flags/flag_values.h"

namespace voxlens {
namespace {

void addRawLayout(CLI::App& command, std::optional<RawLayout>& raw) {
    const auto layout = [&raw]() -> RawLayout& { return raw ? *raw : raw.emplace(); };
    CLI::Option* size = addValue(command, "--raw-size", "XxYxZ", "Read a file with no header, of this size",
                                 [layout](const std::string& text) { layout().size = parseSizeFlag(text); });
    size->needs(
        addValue(command, "--raw-type", "TYPE", "Its voxel type, such as uint16", [layout](const std::string& text) {
            layout().type = parseTypeFlag(text);
        })->needs(size));
    addValue(command, "--raw-offset", "BYTES", "The bytes before its first voxel", [layout](const std::string& text) {
        layout().offset = parseCountFlag(text, imageVoxelLimit);
    })->needs(size);
    command
        .add_flag_callback(
            "--raw-big-endian", [layout] { layout().bigEndian = true; }, "Its highest byte comes first")
        ->needs(size);
}

}  // namespace

CLI::Option* addValue(CLI::App& command, const std::string& flag, const std::string& form, const std::string& help,
                      const std::function<void(const std::string&)>& take) {
    const auto named = [flag, take](const std::string& text) {
        try {
            take(text);
        } catch (const UsageError& error) {
            throw UsageError(flag + ": '" + text + "' " + error.what());
        }
    };
    return command.add_option_function<std::string>(flag, named, help)->type_name(form);
}

CLI::Option* addText(CLI::App& command, const std::string& flag, const std::string& form, const std::string& help,
                     std::string& into) {
    return addValue(command, flag, form, help,
                    [&into](const std::string& text) { into = text.empty() ? throw UsageError("is empty") : text; });
}

void addReadingFlags(CLI::App& command, Source& source, std::optional<Content>& content) {
    command.option_defaults()->group("Reading");
    ReadOptions& reading = source.options;
    addValue(command, "--channel", "N", "Take one channel, counted from 0",
             [&](const std::string& text) { source.channel = parseCountFlag(text, imageFrameLimit); });
    addValue(command, "--time", "N", "Take one time point, counted from 0",
             [&](const std::string& text) { source.time = parseCountFlag(text, imageFrameLimit); });
    addText(command, "--series,--dataset", "ID", "Choose among the series or datasets of the input", reading.part);
    addValue(command, "--spacing", "XxYxZ", "Correct the voxel size, such as 0.2x0.2x1.5um",
             [&](const std::string& text) { parseSpacingFlag(text, reading); });
    addValue(command, "--unit", "UNIT", "Correct the unit: m, mm, um, nm, angstrom or pixel",
             [&](const std::string& text) { parseUnitFlag(text, reading); });
    addValue(command, "--time-step", "SECONDS",
             "Correct the time from one time point to the next, such as 2.5 or 500ms",
             [&](const std::string& text) { reading.timeStep = parseDurationFlag(text); });
    addValue(command, "--content", "intensity|mask|labels", "Say what the values mean",
             [&](const std::string& text) { content = parseContentFlag(text); });
    addText(command, "--axes", "AXES", "Say what the axes beyond y and x are, such as t, zc2 or tzc", reading.axes);
    addRawLayout(command, reading.raw);
    command.option_defaults()->group("Options");
}

CLI::Option* addAlignFlag(CLI::App& command, std::optional<Align>& align) {
    return addValue(command, "--align", "index|space",
                    "Line up second images voxel by voxel, or by their place in space",
                    [&](const std::string& text) { align = parseAlignFlag(text); });
}

}  // namespace voxlens
