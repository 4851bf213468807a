#pragma once

#include <QString>
#include <vector>

namespace voxlens::gui {

/// One of the recipes in resources/recipes.
struct ShippedRecipe {
    QString path;  ///< Among the program's resources.
    QString title;
    QString description;
    QString sample;  ///< The built-in input that it is made for.
};

std::vector<ShippedRecipe> shippedRecipes();

}  // namespace voxlens::gui
