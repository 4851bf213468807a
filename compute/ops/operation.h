#pragma once

#include <map>
#include <memory>

#include "compute/ops/parameter.h"

namespace voxlens {

struct Node;
using NodePtr = std::shared_ptr<const Node>;
class Arguments;
struct Request;

/// The numbers that a step takes from its input, by the name of the unset parameter that each stands in for.
using Findings = std::map<std::string, double>;

/// The one declaration of an operation.
struct Operation {
    std::string name;   ///< As steps spell it.
    std::string title;  ///< As menus show it.
    std::string family;
    std::string help;
    std::vector<Parameter> parameters;

    /// Builds the nodes that compute the result. They state its type and the input region that a region needs.
    std::function<NodePtr(const NodePtr& input, const Arguments& arguments)> plan;

    /// The element or stencil that the operation uses on such an input; empty for operations without one.
    std::function<Grid(const ImageInfo& input, const Arguments& arguments)> stencil{};

    /// What the step finds in the first input of the request's node; empty for operations that find nothing.
    std::function<Findings(const Request& request, const Arguments& arguments)> find{};

    /// Values that suit such an input better than the defaults, for a form to start with.
    std::function<std::map<std::string, Value>(const ImageInfo& input)> suggest{};

    /// Throws UsageError when there is no such parameter.
    const Parameter& parameter(std::string_view parameterName) const;
};

/// Every operation, in menu order.
const std::vector<Operation>& operations();

/// Throws UsageError when there is no such operation.
const Operation& operationNamed(std::string_view name);

}  // namespace voxlens
