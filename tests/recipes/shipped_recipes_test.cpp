#include <gmock/gmock.h>

#include <fstream>
#include <numeric>

#include "compute/pipeline/engine.h"
#include "compute/pipeline/recipe.h"
#include "io/samples.h"

namespace voxlens {
namespace {

ObjectTable objectsFrom(const std::string& recipe, const ImagePtr& sample) {
    std::ifstream file(PROJECT_FOLDER "/resources/recipes/" + recipe);
    return Engine().objects({sample, parseRecipe(std::string(std::istreambuf_iterator<char>(file), {}))}, {});
}

double totalVolumeOf(const ObjectTable& table) {
    return std::accumulate(table.objects.begin(), table.objects.end(), 0.0,
                           [](double sum, const MeasuredObject& object) { return sum + object.volume; });
}

TEST(ShippedRecipes, CountNuclei_FindsEveryOne) {
    EXPECT_EQ(objectsFrom("count-nuclei.json", generateSample("sample:cells")).objects.size(), cellsNucleusCount);
}

TEST(ShippedRecipes, Pores_FindsEveryPore_AndThePorosityWithinFivePercent) {
    const ImagePtr foam = generateSample("sample:foam");
    const ObjectTable pores = objectsFrom("pores.json", foam);
    const auto [dx, dy, dz] = foam->info().geometry.spacing;
    EXPECT_EQ(pores.objects.size(), foamPoreCount);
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
