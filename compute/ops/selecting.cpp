#include <cmath>

#include "compute/algorithms/label_index.h"
#include "compute/image/content.h"
#include "compute/image/text.h"
#include "compute/ops/arguments.h"
#include "compute/ops/families.h"
#include "compute/ops/object_columns.h"
#include "compute/ops/object_table.h"
#include "compute/ops/per_object.h"

namespace voxlens {
namespace {

/// One column of the object table.
struct Criterion {
    std::string column;
    ObjectQuery query;

    explicit Criterion(const Arguments& arguments) : column(arguments.word("by")) {
        const ObjectColumn& kind = objectColumnNamed(column);
        query.columns = {kind.name};
        if (kind.from == ObjectColumn::From::Children) {
            query.children = arguments.find<Operand>("children") != nullptr
                                 ? arguments.linedUp("children", Role::Mask)
                                 : throw Error("by=children needs the objects to count; name them with children=");
        }
        if (kind.from == ObjectColumn::From::Intensity) {
            query.intensity = chosenChannel(arguments.find<Operand>("intensity") != nullptr
                                                ? arguments.linedUp("intensity", Role::Values)
                                                : arguments.usualIntensity());
        } else if (column != kind.name) {
            throw Error(kind.name + " is the same in every channel; write by=" + kind.name);
        }
        column = kind.name;
    }

    /// The labels and their values. They are measured once, wherever the limits go.
    std::shared_ptr<const Table> valuesIn(const NodePtr& labels, const Request& request) const {
        return std::any_cast<std::shared_ptr<const Table>>(
            request.upstream.remember(*labels, request.frame, Signature("column", query.key()), [&] {
                const Table all = measureObjects(request.upstream, labels, request.frame, query, request.inputProgress);
                return std::make_shared<const Table>(Table{all.unit, {*all.find("label"), *all.find(column)}});
            }));
    }

private:
    NodePtr chosenChannel(const NodePtr& image) const {
        if (!image) {
            throw Error("by=" + column + " needs an image of intensities; name it with intensity=");
        }
        const std::string stem(columnStem(column));
        const int channels = image->info.channelsWithoutAlpha();
        const int channel = stem == column ? 0 : parseCount(column.substr(stem.size() + 2)).value_or(0);
        if (channel >= channels || (stem == column && channels > 1)) {
            throw Error("the intensities have " + std::to_string(channels) + " channels; write by=" + stem + "_c0" +
                        (channels > 1 ? " to " + stem + "_c" + std::to_string(channels - 1) : "") +
                        ", or add @N to intensity=");
        }
        return channelNode(image, channel);
    }
};

NodePtr planSelectObjects(const NodePtr& input, const Arguments& arguments) {
    const Criterion criterion(arguments);
    if (criterion.column == "axis_middle" && input->info.grid().flatAxis()) {
        throw Error("the objects of a 2D image have no middle axis; use axis_major or axis_minor");
    }
    if (!isDeclared(input->info) && likelyContent(input->info) == Content::Mask) {
        arguments.warn(
            "the input looks like a mask, so its objects are its connected parts; for a table of the same, say "
            "--content mask");
    }
    const std::optional<double> above = arguments.numberIfSet("above");
    const std::optional<double> below = arguments.numberIfSet("below");
    if (above && below && *above >= *below) {
        arguments.warn("no value is both above " + formatNumber(*above) + " and below " + formatNumber(*below) +
                       ", so no object is kept");
    }
    return forEachObject(input, arguments, [&](const NodePtr& labels) {
        Node node{.signature = Signature("select objects", criterion.query.key(), above, below),
                  .info = labels->info,
                  .inputs = {{labels}},
                  .scansInput = true};
        node.run = [=](const Request& request) {
            const std::shared_ptr<const Table> table = criterion.valuesIn(labels, request);
            std::vector<double> kept;
            for (std::size_t row = 0; row < table->rowCount(); ++row) {
                if (const double value = table->columns[1].values[row];
                    (!above || value > *above) && (!below || value < *below)) {
                    kept.push_back(table->columns[0].values[row]);
                }
            }
            const DeviceVolume in = request.input();
            DeviceVolume out = request.allocate();
            keepLabels(request.device, in, std::move(kept), out, request.progress);
            return out;
        };
        return share(std::move(node));
    });
}

Findings findSpan(const Request& request, const Arguments& arguments) {
    const NodePtr& input = request.node.inputs.front().node;
    const bool mask = likelyContent(input->info, request.frame.channel) == Content::Mask;
    const std::shared_ptr<const Table> table =
        Criterion(arguments).valuesIn(mask ? labelNode(input, {false, arguments.axes()[2]}) : input, request);
    Findings span{{"least", INFINITY}, {"greatest", -INFINITY}};
    for (const double value : table->columns[1].values) {
        span["least"] = std::fmin(span["least"], value);
        span["greatest"] = std::fmax(span["greatest"], value);
    }
    return span;
}

}  // namespace

std::vector<Operation> selectingOperations() {
    Parameter by = captioned(
        "Column",
        choiceParameter("by", "A column of the object table. With several channels of intensities, such as mean_c1.",
                        {"volume"}));
    by.namesColumn = true;
    by.choices.clear();
    Parameter::Condition shapes{"by", {}, true};
    for (const ObjectColumn& column : objectColumns()) {
        by.choices.push_back(column.name);
        if (column.from != ObjectColumn::From::Intensity) {
            shapes.values.push_back(column.name);
        }
    }
    const auto bound = [](const char* name, const char* help) {
        return Parameter{.name = name, .help = help, .limits = anyNumber, .scale = Parameter::Scale::Found};
    };
    return {
        {.name = "selectobjects",
         .title = "Select objects",
         .family = "Objects",
         .help = "Keeps, with their numbers, the objects whose value in a column of the object table lies strictly "
                 "between two limits. "
                 "The objects of a mask are its connected parts.",
         .synonyms =
             {"filter objects", "filter labels", "gate", {"circularity", {{"by", "sphericity"}}}, "shape filter"},
         .parameters = {by, bound("above", "Keeps objects whose value is greater."),
                        bound("below", "Keeps objects whose value is less."),
                        usedWhen({shapes},
                                 optionalImage("intensity", "Intensities",
                                               "Where intensities are measured. Unset, where the table takes them.")),
                        usedWhen({{"by", {"children"}}},
                                 optionalImage("children", "Children", "The objects that are counted in each.")),
                        alignParameter()},
         .content = {.takes = Takes::Objects, .gives = Gives::Same},
         .plan = planSelectObjects,
         .find = findSpan}};
}

}  // namespace voxlens
