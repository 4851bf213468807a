#include "gui/session/shipped_recipes.h"

#include <QByteArray>
#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonValue>

#include "gui/document/files.h"

namespace voxlens::gui {

std::vector<ShippedRecipe> shippedRecipes() {
    std::vector<ShippedRecipe> recipes;
    for (const QFileInfo& file : QDir(":/voxlens/recipes").entryInfoList({"*.json"})) {
        const QJsonDocument json =
            QJsonDocument::fromJson(QByteArray::fromStdString(readTextFile(file.filePath(), file.size())));
        recipes.push_back({file.filePath(), json["title"].toString(file.baseName()), json["description"].toString(),
                           json["sample"].toString(), json["children"].toInt()});
    }
    return recipes;
}

}  // namespace voxlens::gui
