#pragma once

#include <QString>

#include "gui/document/document.h"

namespace voxlens::gui {

/// The voxlens-cli command that gives the document's result.
QString commandLineOf(const Document& document);

/// `word` as a POSIX shell reads it back.
QString shellQuoted(const QString& word);

}  // namespace voxlens::gui
