#include "gui/session/opening.h"

#include <QDir>
#include <QFileInfo>
#include <QPointer>
#include <algorithm>
#include <filesystem>
#include <memory>

#include "compute/image/text.h"
#include "compute/pipeline/recipe.h"
#include "gui/display/wording.h"
#include "gui/session/workspace.h"

namespace voxlens::gui {
namespace {

bool isRecipeFile(const QString& path) {
    return path.endsWith(".json", Qt::CaseInsensitive);
}

std::string recipeTextAt(const QString& path) {
    const bool shipped = path.startsWith(":/");
    return shipped ? readTextFile(path, recipeByteLimit) : readRecipeText(pathOf(path));
}

std::vector<Step> stepsOfRecipe(const QString& name, const std::string& recipe) {
    try {
        return parseRecipe(recipe, readParameterImage);
    } catch (const Error& error) {
        throw Error(name.toStdString() + ": " + error.what());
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
            return [this, path, recipe = recipeTextAt(path)] { replay(fileNameOf(path), [recipe] { return recipe; }); };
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
        std::vector<Step> steps;
        if (!request.recipe.isEmpty()) {
            steps = stepsOfRecipe(request.recipe, recipeTextAt(request.recipe));
        }
        for (const std::string& text : request.steps) {
            steps.push_back(Step::parse(text, readParameterImage));
        }
        try {
            return [this, source = request.source.absolute(), image = request.source.read(progress), steps] {
                adopt(source, image, steps);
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
                    openImage({{{input}}, request.recipe, request.steps});
                }
            };
            return [this, notice = Notice{Notice::Level::Error, error.what(), "Open Separately", openEach}] {
                emit session_.noticed(notice);
            };
        }
    });
}

void Opening::adopt(const Source& source, const OpenedImage& image, const std::vector<Step>& steps) {
    const QPointer<Document> earlier = session_.current();
    session_.add({qt(image.name), {source, image.image, steps}});
    emit opened();
    if (source.inputs.size() == 1 && !source.isSample()) {
        emit pathOpened(qtPath(source.inputs.front()));
    }
    if (!image.warnings.empty()) {
        emit session_.noticed({Notice::Level::Warning, qt(joined(image.warnings, "\n"))});
    }
    if (image.provenance && earlier) {
        const auto replayOnEarlier = [this, earlier, name = qt(image.name), recipe = image.provenance->recipe] {
            const auto& documents = session_.documents();
            const auto found = std::ranges::find(documents, earlier.data(), &std::unique_ptr<Document>::get);
            session_.setCurrent(static_cast<int>(found - documents.begin()));
            replay(name, [recipe] { return recipe; });
        };
        emit session_.noticed({Notice::Level::Offer, qt(image.name) + " holds the recipe that made it.",
                               "Replay on " + earlier->name(), replayOnEarlier});
    }
}

void Opening::openWorkspace(const QString& path) {
    session_.tasks().read("Opening the workspace",
                          [this, path, limit = session_.residentLimit()](const Progress& progress) {
                              return [this, workspace = readWorkspace(path, limit, progress)] {
                                  const auto first = static_cast<int>(session_.documents().size());
                                  for (const DocumentState& state : workspace.documents) {
                                      session_.add(state);
                                  }
                                  session_.setCurrent(first + std::clamp(workspace.current, 0, 1 << 20));
                                  if (!workspace.problems.isEmpty()) {
                                      emit session_.noticed({Notice::Level::Error, workspace.problems.join('\n')});
                                  }
                              };
                          });
}

void Opening::applyRecipe(const QString& path) {
    replay(fileNameOf(path), [path] { return recipeTextAt(path); });
}

void Opening::replay(const QString& title, const std::function<std::string()>& recipe) {
    const QPointer<Document> document = session_.current();
    if (!document) {
        emit session_.noticed({Notice::Level::Error, title + " is a recipe; open an image to apply it to first"});
        return;
    }
    session_.tasks().read("Reading " + title, [document, title, recipe](const Progress& /*progress*/) {
        return [document, steps = stepsOfRecipe(title, recipe())] {
            if (document) {
                document->setSteps(steps, "Apply Recipe");
            }
        };
    });
}

void Opening::applyMask(const QString& path) {
    session_.tasks().read("Reading " + fileNameOf(path), [document = QPointer(session_.current()), path,
                                                          limit = session_.residentLimit()](const Progress& progress) {
        return [document, path, mask = readImage({pathOf(path)}, {.residentBytes = limit}, progress).image] {
            if (!document) {
                return;
            }
            if (const Index3& size = document->shown().info().size; mask->info().size != size) {
                throw Error(QString("%1: the mask is %2, but the image is %3")
                                .arg(path, sizeText(mask->info().size), sizeText(size))
                                .toStdString());
            }
            Roi roi = document->roi();
            roi.maskPath = pathOf(path).string();
            roi.mask = mask;
            document->setRoi(roi, "Load Mask");
        };
    });
}

void Opening::reread(Document& document, const ReadOptions& options) {
    Source source = document.source();
    source.options = options;
    session_.tasks().read("Reading the image again", [target = QPointer(&document), source](const Progress& progress) {
        return [target, source, image = source.read(progress).image] {
            if (target) {
                target->replaceImage(source, image);
            }
        };
    });
}

}  // namespace voxlens::gui
