#pragma once

#include <gdcmDataSet.h>

#include <span>
#include <string_view>
#include <vector>

namespace voxlens {

// Each gives nothing, or `otherwise`, for a tag that is missing.

std::string_view valueOf(const gdcm::DataSet& set, const gdcm::Tag& tag);

/// Without its padding.
std::string_view textOf(const gdcm::DataSet& set, const gdcm::Tag& tag);

// Numbers that are written out.
std::vector<double> decimalsOf(const gdcm::DataSet& set, const gdcm::Tag& tag);
int integerIn(const gdcm::DataSet& set, const gdcm::Tag& tag, double otherwise = 0);

/// Leaves `into` as it is unless the tag has enough numbers.
bool takeDecimals(const gdcm::DataSet& set, const gdcm::Tag& tag, std::span<double> into);

// Binary numbers.
int shortOf(const gdcm::DataSet& set, const gdcm::Tag& tag, int otherwise = 0, std::size_t index = 0);
double doubleOf(const gdcm::DataSet& set, const gdcm::Tag& tag, double otherwise = 0);

std::vector<gdcm::DataSet> itemsOf(const gdcm::DataSet& set, const gdcm::Tag& tag);

}  // namespace voxlens
