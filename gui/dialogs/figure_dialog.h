#pragma once

#include "gui/render/movie.h"

namespace voxlens::gui {

// Each starts from `start`, opens a dialog and returns.
void askForFigure(QWidget* parent, const Document& document, const FigureSpec& start,
                  const std::function<void(const FigureSpec&)>& chosen);
void askForMovie(QWidget* parent, const Document& document, const FigureSpec& start,
                 const std::function<void(const FigureSpec&, const Motion&)>& chosen);

}  // namespace voxlens::gui
