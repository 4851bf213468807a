#include <gmock/gmock.h>

#include <fstream>
#include <numeric>

#include "compute/pipeline/engine.h"
#include "compute/pipeline/recipe_json.h"
#include "io/samples.h"

namespace voxlens {
namespace {

Table objectsFrom(const std::string& recipe, const ImagePtr& sample) {
    std::ifstream file(PROJECT_FOLDER "/resources/recipes/" + recipe);
    return Engine().objects({sample, parseRecipe(std::string(std::istreambuf_iterator<char>(file), {}))}, {});
}

double totalVolumeOf(const Table& table) {
    return std::accumulate(table["volume"].begin(), table["volume"].end(), 0.0);
}

TEST(ShippedRecipes, CountNuclei_FindsEveryOne) {
    EXPECT_EQ(objectsFrom("count-nuclei.json", generateSample("sample:cells")).rowCount(), cellsNucleusCount);
}

TEST(ShippedRecipes, Pores_FindsEveryPore_AndThePorosityWithinFivePercent) {
    const ImagePtr foam = generateSample("sample:foam");
    const Table pores = objectsFrom("pores.json", foam);
    const auto [dx, dy, dz] = foam->info().geometry.spacing;
    EXPECT_EQ(pores.rowCount(), foamPoreCount);
    EXPECT_NEAR(
        totalVolumeOf(pores) / (dx * dy * dz * static_cast<double>(productOf(foam->info().size))) / foamPorosity(), 1,
        0.05);
}

TEST(ShippedRecipes, BoneMask_HasTheBoneVolumeWithinFivePercent) {
    EXPECT_NEAR(totalVolumeOf(objectsFrom("bone-mask.json", generateSample("sample:phantom"))) / phantomBoneVolume(), 1,
                0.05);
}

}  // namespace
}  // namespace voxlens
