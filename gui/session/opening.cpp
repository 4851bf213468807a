#include "gui/session/opening.h"

#include <QDir>
#include <QFileInfo>
#include <QPointer>
#include <algorithm>
#include <filesystem>
#include <memory>
#include <utility>

#include "compute/pipeline/recipe_json.h"
#include "gui/display/wording.h"
#include "gui/document/layer_images.h"
#include "workflow/hand_edits.h"
#include "workflow/recipe_reader.h"

namespace voxlens::gui {
namespace {

bool isRecipeFile(const QString& path) {
    return path.endsWith(".json", Qt::CaseInsensitive);
}

std::string recipeTextAt(const QString& path) {
    const bool shipped = path.startsWith(":/");
    return shipped ? readTextFile(path, recipeByteLimit) : readRecipeText(pathOf(path));
}

Recipe recipeFrom(const QString& path, const std::string& text, const RecipeReader& reader) {
    try {
        return reader.parse(text, RecipeReader::besideOf(pathOf(path).parent_path()));
    } catch (const Error& error) {
        throw Error(path.toStdString() + ": " + error.what());
    }
}

QString fileNameOf(const QString& path) {
    return QFileInfo(QDir::cleanPath(path)).fileName();
}

}  // namespace

void Opening::openFiles(const QStringList& paths) {
    OpenRequest request;
    std::ranges::transform(paths, std::back_inserter(request.source.inputs), pathOf);
    open(request);
}

void Opening::replayOrOpen(const QString& path) {
    session_.tasks().read("Reading " + fileNameOf(path), [this, path](const Progress& /*progress*/) -> Delivery {
        try {
            return [this, path, recipe = recipeTextAt(path)] {
                replay(session_.current(), path, [recipe] { return recipe; });
            };
        } catch (const Error&) {
            return [this, path] { openFiles({path}); };
        }
    });
}

void Opening::open(const OpenRequest& mixed) {
    OpenRequest request = mixed;
    request.source.inputs.clear();
    for (const std::filesystem::path& input : mixed.source.inputs) {
        const QString path = qtPath(input);
        if (path.endsWith(workspaceExtension, Qt::CaseInsensitive)) {
            openWorkspace(path);
        } else if (isRecipeFile(path)) {
            request.recipe = path;
        } else {
            request.source.inputs.push_back(input);
        }
    }
    if (!request.source.inputs.empty()) {
        openImage(request);
    } else if (!request.recipe.isEmpty()) {
        applyRecipe(request.recipe);
    }
}

void Opening::openImage(OpenRequest request) {
    request.source.options.residentBytes = session_.residentLimit();
    const QString title = "Opening " + fileNameOf(qtPath(request.source.inputs.front()));
    session_.tasks().read(title, [this, request](const Progress& progress) -> Delivery {
        std::vector<std::string> warnings;
        const RecipeReader reader(request.source.options.residentBytes, collectInto(warnings));
        Recipe recipe =
            request.recipe.isEmpty() ? Recipe() : recipeFrom(request.recipe, recipeTextAt(request.recipe), reader);
        reader.addSteps(recipe, request.steps);
        recipe.content = request.content ? request.content : recipe.content;
        recipe.align = request.align.value_or(recipe.align);
        identifySecondImages(recipe, Hashing::All, collectInto(warnings), progress.part(0, 0));
        try {
            OpenedImage image = request.source.open(recipe, Patience::Glance, progress);
            recipe = broughtTo(image.image, recipe, Learned::Again, collectInto(warnings), progress.part(1, 1));
            image.warnings.insert(image.warnings.end(), warnings.begin(), warnings.end());
            return [this, request, image, recipe] {
                adopt(request.source.absolute(), image, recipe);
                openAsLayers(request.layers);
            };
        } catch (const PartNeeded& need) {
            return [this, request, parts = need.parts()] { emit partNeeded(request, parts); };
        } catch (const RawLayoutNeeded& need) {
            return [this, request, guess = need.guess()] { emit layoutNeeded(request, guess); };
        } catch (const Error& error) {
            if (request.source.inputs.size() == 1) {
                throw;
            }
            const auto openEach = [this, request] {
                for (const std::filesystem::path& input : request.source.inputs) {
                    openImage({{{input}}, request.recipe, request.steps, request.content, request.align});
                }
            };
            return [this, notice = Notice{Notice::Level::Error, error.what(), "Open Separately", openEach}] {
                emit session_.noticed(notice);
            };
        }
    });
}

void Opening::adopt(const Source& source, const OpenedImage& image, const Recipe& recipe) {
    const QPointer<Document> earlier = session_.current();
    session_.add({documentNameOf(source, image), {source, image.image, recipe}});
    emit opened();
    if (source.inputs.size() == 1 && !source.isSample()) {
        emit pathOpened(qtPath(source.inputs.front()));
    }
    session_.tasks().warn(image.warnings);
    if (image.provenance && earlier) {
        const auto replayOnEarlier = [this, earlier, name = earlier->name(), path = qtPath(source.inputs.front()),
                                      text = image.provenance->recipe] {
            if (!earlier) {
                emit session_.noticed(
                    {Notice::Level::Error, name + " has been closed; open it again, then use Recipe > Load"});
                return;
            }
            const auto& documents = session_.documents();
            const auto found = std::ranges::find(documents, earlier.data(), &std::unique_ptr<Document>::get);
            session_.setCurrent(static_cast<int>(found - documents.begin()));
            replay(earlier, path, [text] { return text; });
        };
        emit session_.noticed({Notice::Level::Offer, qt(image.name) + " holds the recipe that made it.",
                               "Replay on " + earlier->name(), replayOnEarlier});
    }
}

void Opening::openWorkspace(const QString& path) {
    session_.tasks().read("Opening the workspace",
                          [this, path, limit = session_.residentLimit()](const Progress& progress) {
                              return [this, workspace = readWorkspace(path, limit, progress)] { adopt(workspace); };
                          });
}

void Opening::restore(const std::vector<MissingImage>& missing, const QString& located) {
    session_.tasks().read("Opening " + fileNameOf(located), [this, missing, located](const Progress& progress) {
        std::vector<Workspace> parts;
        std::vector<MissingImage> stillMissing;
        for (const MissingImage& image : missing) {
            const QString& first = missing.front().path;
            const QString place = parts.empty() ? located : movedAlong(image.path, first, located);
            const bool taken = image.path != first && QFileInfo(place) == QFileInfo(located);
            Workspace& part =
                parts.emplace_back(parts.empty() || (QFileInfo::exists(place) && !taken)
                                       ? image.restore(place, progress.share(parts.size(), missing.size()))
                                       : Workspace{.missing = {image}});
            std::ranges::move(std::exchange(part.missing, {}), std::back_inserter(stillMissing));
        }
        parts.back().missing = stillMissing;
        return [this, parts] { std::ranges::for_each(parts, [this](const Workspace& part) { adopt(part); }); };
    });
}

void Opening::adopt(const Workspace& workspace) {
    const auto first = static_cast<int>(session_.documents().size());
    for (const DocumentState& state : workspace.documents) {
        session_.add(state);
    }
    session_.setCurrent(first + std::clamp(workspace.current, 0, 1 << 20));
    session_.tasks().warn(workspace.warnings);
    if (!workspace.problems.isEmpty()) {
        emit session_.noticed({Notice::Level::Error, workspace.problems.join('\n')});
    }
    QStringList lines;
    for (const MissingImage& image : workspace.missing) {
        lines << QDir::toNativeSeparators(image.path) + " is missing. Locate it to get its steps and views back.";
    }
    if (!lines.isEmpty()) {
        emit session_.noticed({Notice::Level::Offer, lines.join('\n'), "Locate…",
                               [this, missing = workspace.missing] { emit locationNeeded(missing); }});
    }
}

void Opening::applyRecipe(const QString& path) {
    replay(session_.current(), path, [path] { return recipeTextAt(path); });
}

void Opening::replay(Document* document, const QString& path, const std::function<std::string()>& text) {
    if (document == nullptr) {
        emit session_.noticed(
            {Notice::Level::Error, fileNameOf(path) + " is a recipe; open an image to apply it to first"});
        return;
    }
    session_.tasks().read(
        "Reading " + fileNameOf(path),
        [this, target = QPointer(document), edits = document->state().edits, path, text](const Progress& progress) {
            std::vector<std::string> warnings;
            Recipe recipe = recipeFrom(path, text(), {edits.source.options.residentBytes, collectInto(warnings)});
            identifySecondImages(recipe, Hashing::All, collectInto(warnings), progress.part(0, 0.2));
            recipe.content = recipe.content ? recipe.content : edits.recipe.content;
            recipe.align = recipe.align != Align::Auto ? recipe.align : edits.recipe.align;
            const ImagePtr image = recipe.content == edits.recipe.content
                                       ? nullptr
                                       : edits.source.open(recipe, Patience::Glance, progress.part(0.2, 1)).image;
            recipe = broughtTo(image ? image : edits.image, recipe, Learned::Again, collectInto(warnings),
                               progress.part(1, 1));
            return [this, target, image, recipe, warnings] {
                if (target) {
                    target->replaceImage(target->source(), image ? image : target->image(), recipe, "Apply Recipe");
                    session_.tasks().warn(warnings);
                }
            };
        });
}

void Opening::applyMask(const QString& path) {
    const QPointer<Document> document = session_.current();
    session_.tasks().read(
        "Reading " + fileNameOf(path), [this, document, path, source = document->source()](const Progress& progress) {
            return [this, document, path, opened = source.openCompanion(pathOf(path), Role::Mask, progress)] {
                if (!document) {
                    return;
                }
                Roi roi = document->roi();
                roi.mask = {.path = std::filesystem::absolute(pathOf(path)).string(), .image = opened.image};
                maskFor(document->shown(), *roi.mask);  // Refuses one that cannot be lined up.
                document->setRoi(roi, "Load Mask");
                session_.tasks().warn(opened.warnings);
            };
        });
}

void Opening::openAsLayers(const QStringList& paths) {
    if (!paths.isEmpty()) {
        openAsLayers(session_.current(), paths);
    }
}

void Opening::openAsLayers(const QPointer<Document>& document, const QStringList& paths) {
    const QString& path = paths.front();
    session_.tasks().read(
        "Reading " + fileNameOf(path), [=, this, source = document->source()](const Progress& progress) {
            const OpenedImage opened = source.openCompanion(pathOf(path), Role::Mask, progress);
            const std::optional<LabelTable> table = labelTableBeside(pathOf(path));
            return [=, this] {
                if (!document) {
                    return;
                }
                if (paths.size() > 1) {
                    openAsLayers(document, paths.mid(1));
                }
                addLayer(*document, {.path = std::filesystem::absolute(pathOf(path)).string(), .image = opened.image},
                         table ? std::make_shared<const LabelTable>(*table) : nullptr);
                session_.tasks().warn(opened.warnings);
            };
        });
}

void Opening::applyLabelTable(const QString& path, int layer) {
    session_.tasks().read("Reading " + fileNameOf(path), [document = QPointer(session_.current()), path,
                                                          layer](const Progress& /*progress*/) {
        return [document, layer, table = std::make_shared<const LabelTable>(readLabelTable(pathOf(path)))] {
            if (document) {
                giveTable(*document, layer, table);
            }
        };
    });
}

void Opening::correct(Document& document, const ReadOptions& options, std::optional<Content> content, Align align) {
    Source source = document.source();
    source.options = options;
    if (source == document.source() && content == document.recipe().content) {
        document.changeRecipe("Correct Image", [&](Recipe& recipe) { recipe.align = align; });
        return;
    }
    session_.tasks().read("Reading the image again", [=, target = QPointer(&document)](const Progress& progress) {
        Recipe declaration;
        declaration.content = content;
        return [=, image = source.open(declaration, Patience::Glance, progress).image] {
            if (target) {
                Recipe recipe = target->recipe();
                recipe.content = content;
                recipe.align = align;
                target->replaceImage(source, image, recipe, "Correct Image");
            }
        };
    });
}

}  // namespace voxlens::gui
