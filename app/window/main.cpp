#include <QApplication>
#include <QLoggingCategory>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <iostream>
#include <memory>

#include "app/flags/shared_flags.h"
#include "app/window/unattended.h"
#include "compute/device/driver_cache.h"
#include "gui/display/wording.h"
#include "gui/window/main_window.h"
#include "workflow/recipe_reader.h"

namespace {

using namespace voxlens;
using namespace voxlens::gui;

struct Invocation {
    std::vector<std::string> inputs;
    std::string recipe;
    std::vector<std::string> layers;

    OpenRequest request;
    EngineOptions engine;
};

/// Returns the option of the inputs.
CLI::Option* declare(CLI::App& parser, Invocation& invocation) {
    parser.set_version_flag("--version", "Voxlens " VOXLENS_VERSION);
    CLI::Option* inputs =
        parser.add_option("INPUT", invocation.inputs,
                          "An image, a folder, the slices of a stack, a workspace, or a sample such as sample:cells");
    parser
        .add_option("--step", invocation.request.steps, "A step, such as open:shape=ball,radius=2mm; may be repeated")
        ->allow_extra_args(false)
        ->needs(inputs);
    parser.add_option("--recipe", invocation.recipe, "A recipe file, or an export, whose steps come first")
        ->needs(inputs);
    parser.add_option("--layer", invocation.layers, "An image to lay over the input; may be repeated")
        ->allow_extra_args(false)
        ->needs(inputs);
    addAlignFlag(parser, invocation.request.align)->needs(inputs);
    addReadingFlags(parser, invocation.request.source, invocation.request.content);
    for (CLI::Option* flag : parser.get_options([](CLI::Option* option) { return option->get_group() == "Reading"; })) {
        flag->needs(inputs);
    }
    parser.add_option("--device", invocation.engine.device, "cpu, gpu, or an index from voxlens-cli devices");
    parser.add_option("--memory", invocation.engine.memoryBytes, "The budget for voxel data, such as 512M")
        ->transform(CLI::AsSizeValue(false));
    return inputs;
}

int fail(const std::string& message, int status = 1) {
    std::cerr << "voxlens: " << message << '\n';
    return status;
}

bool hasDisplay() {
#ifdef Q_OS_LINUX
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

int runWindow(int argc, char** argv) {
    Invocation invocation;
    CLI::App parser("Voxlens: view and filter 2D images and 3D volumes", "voxlens");
    Unattended unattended(parser, declare(parser, invocation));
    try {
        parser.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return error.get_exit_code() == 0 ? parser.exit(error) : fail(error.what(), 2);
    }
    unattended.check();
    Recipe checked;
    RecipeReader(0, [](const std::string&) {}).addSteps(checked, invocation.request.steps);
    if (!invocation.engine.device.empty()) {
        chooseDevice(invocation.engine.device);
    }
    if (!hasDisplay() && unattended.publishes() && !unattended.takesScreenshot()) {
        qputenv("QT_QPA_PLATFORM", "offscreen");                    // Only the 3D view needs more.
        QLoggingCategory::setFilterRules("default.warning=false");  // Qt would list what that platform lacks.
    } else if (!hasDisplay()) {
        return fail("there is no display to open a window on; use voxlens-cli, or xvfb-run for --screenshot");
    }

    int qtArgc = 1;
    const QApplication application(qtArgc, argv);
    QApplication::setApplicationName("voxlens");
    QApplication::setDesktopFileName("voxlens");
    // What is saved without a person neither depends on the user's settings nor changes them.
    const auto scratch = unattended.wanted() ? std::make_unique<QTemporaryDir>() : nullptr;
    MainWindow window(invocation.engine,
                      scratch ? scratch->path() : QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation));
    invocation.request.source.inputs.assign(invocation.inputs.begin(), invocation.inputs.end());
    invocation.request.recipe = qtPath(invocation.recipe);
    std::ranges::transform(invocation.layers, std::back_inserter(invocation.request.layers), qtPath);
    window.opening().open(invocation.request);
    window.setAttribute(Qt::WA_DontShowOnScreen, unattended.publishes() && !unattended.takesScreenshot());
    window.show();
    if (!scratch) {
        return QApplication::exec();
    }
    unattended.run(window);
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        prepareEnvironment();
        const DriverCache driverCache;
        return runWindow(argc, argv);
    } catch (const UsageError& error) {
        return fail(error.what(), 2);
    } catch (const std::exception& error) {
        return fail(error.what());
    }
}
