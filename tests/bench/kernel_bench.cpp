// Our side of compare.py: times one case on raw voxels and prints the figures as JSON.

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <fstream>
#include <iostream>

#include "compute/algorithms/reduction.h"
#include "compute/device/stopwatch.h"
#include "compute/ops/object_table.h"
#include "compute/pipeline/engine.h"
#include "compute/pipeline/evaluator.h"

namespace voxlens {
namespace {

struct RawFile {
    std::string input;
    Index3 size{};
    std::string type;
};

struct BenchCase : RawFile {
    RawFile second;
    std::string output;
    std::vector<std::string> steps;
    std::string device;
};

Volume readRaw(const RawFile& bench) {
    Volume volume(voxelTypeNamed(bench.type).value(), bench.size);
    std::ifstream file(bench.input, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(volume.data()), volume.byteCount())) {
        throw Error(bench.input + " is shorter than its size says");
    }
    return volume;
}

void timeStep(Engine& engine, const Volume& volume, const BenchCase& bench, nlohmann::json& figures) {
    std::vector<Step> steps;
    std::ranges::transform(bench.steps, std::back_inserter(steps), [&](const std::string& text) {
        return Step::parse(text, {[&](const std::string&) { return makeImage(readRaw(bench.second)); }});
    });
    const Pipeline pipeline(makeImage(volume), steps);
    figures["ms"] = engine.measure(pipeline, {}).residentMs;
    Device& device = engine.evaluator().device();
    engine.evaluator().keepOnly(pipeline.upTo(0).key());
    device.takePeakBytes();
    const std::int64_t before = device.takePeakBytes();
    const Volume result = engine.compute(pipeline, {}, pipeline.info().region());
    figures["scratch_bytes"] = device.takePeakBytes() - before - result.byteCount();
    figures["type"] = nameOf(result.type());
    if (!bench.output.empty()) {
        std::ofstream(bench.output, std::ios::binary)
            .write(reinterpret_cast<const char*>(result.data()), result.byteCount());
    }
}

/// What a slider waits for: three slices through the centre, on the host, as a ball grows from radius 1 to 10.
double slicesPercentile95(Engine& engine, const Volume& volume) {
    const ImagePtr image = makeImage(volume);
    std::vector<double> times;
    for (int move = -10; move < 100; ++move) {
        const Pipeline pipeline(image, {Step::parse("erode:radius=" + std::to_string((move + 10) % 10 + 1))});
        engine.evaluator().keepOnly(pipeline.upTo(0).key());
        const double time = millisecondsOf([&] {
            for (int axis = 0; axis < 3; ++axis) {
                engine.compute(pipeline, {}, image->info().region().slab(axis, volume.size()[axis] / 2));
            }
        });
        times.insert(times.end(), move >= 0 ? 1 : 0, time);
    }
    std::ranges::sort(times);
    return times[94];
}

nlohmann::json timeCase(const BenchCase& bench) {
    const Volume volume = readRaw(bench);
    const Region region = Region::whole(volume.size());
    Engine engine({.device = bench.device});
    Device& device = engine.evaluator().device();
    nlohmann::json figures{{"device", engine.device().name}, {"gpu", engine.device().gpu}};
    {
        const DeviceVolume resident = device.upload(volume, {}, region);
        const DeviceVolume twin = device.allocate(volume.type(), region);
        figures["copy_ms"] = medianMilliseconds([&] {
            device.copy(resident, twin);
            device.finish();
        });
        if (bench.steps[0] == "range") {
            ValueRange range;
            figures["ms"] = medianMilliseconds([&] { range = findRange(device, resident); });
            figures["range"] = {range.low, range.high};
            return figures;
        }
    }
    if (bench.steps[0] == "transfers") {
        figures["ms"] = medianMilliseconds([&] { device.download(device.upload(volume, {}, region)); });
    } else if (bench.steps[0] == "measure") {
        const Pipeline labels(makeImage(volume), {});
        ObjectQuery query;
        query.intensity = sourceNode(makeImage(readRaw(bench.second)));
        query.columns = {"all"};
        figures["ms"] = medianMilliseconds([&] {
            Table all;
            engine.objectsInPieces(labels, {}, query, std::bind_front(&Table::append, &all), {});
            figures["objects"] = all.rowCount();
        });
    } else if (bench.steps[0] == "slices") {
        figures["ms"] = slicesPercentile95(engine, volume);
    } else {
        timeStep(engine, volume, bench, figures);
    }
    return figures;
}

}  // namespace
}  // namespace voxlens

int main(int argc, char** argv) try {
    voxlens::BenchCase bench;
    CLI::App app("Times steps, 'range' (min and max), 'measure', 'slices' or 'transfers' on raw voxels.");
    app.add_option("input", bench.input)->required();
    app.add_option("--size", bench.size, "x y z")->required();
    app.add_option("--type", bench.type)->required();
    app.add_option("--second", bench.second.input, "The intensities to measure, or what a step's file stands for");
    app.add_option("--second-size", bench.second.size, "x y z");
    app.add_option("--second-type", bench.second.type);
    app.add_option("--step", bench.steps)->required();
    app.add_option("--output", bench.output, "Where the raw result goes");
    app.add_option("--device", bench.device);
    CLI11_PARSE(app, argc, argv);
    std::cout << voxlens::timeCase(bench) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
