#pragma once

#include <QObject>
#include <QString>
#include <map>
#include <optional>
#include <string>

#include "gui/results/whole_frame_results.h"

namespace voxlens::gui {

/// Everything that is computed for the document on show. It also keeps the document's contrast suited to the values.
class Results : public QObject {
    Q_OBJECT

public:
    Results(Document& document, Worker& worker, std::int64_t byteLimit);

    Document& document() { return document_; }
    Preview& preview() { return preview_; }
    WholeFrameResults& wholeFrame() { return wholeFrame_; }

    /// Whether nothing more is going to be computed.
    bool settled() { return paused_ || (!preview_.lane().busy() && !preview_.marks().busy() && wholeFrame_.settled()); }

    /// Stops computing, until the steps change or this is called with false.
    void setPaused(bool paused);
    bool paused() const { return paused_; }

    /// Fits the levels of the adjusted aspect to its values.
    void fitContrast();

signals:
    void failed(const QString& message);
    void pausedChanged();

    /// The notices that begin like this no longer hold.
    void outdated(const QString& start);

private:
    void followValues();
    void fitLayers();
    void followAspect(Aspect aspect, int channel);
    void trackSlices(Aspect aspect, int channel);
    std::optional<Spread> spreadInSight(Aspect aspect, int channel) const;
    std::vector<TilePtr> newestTiles(Aspect aspect) const;
    std::optional<Spread> spreadInTiles(Aspect aspect, int channel) const;
    const Statistics* wholeStatisticsOf(Aspect aspect, int channel) const;

    struct Followed {
        std::string outline;  ///< Changes when the values may have become quite different.
        std::string key;      ///< Changes with any value.

        // The latest slices: which they are, of which steps and voxels, and how their values spread.
        std::vector<TilePtr> tiles{};
        std::string steps{};
        std::string places{};
        Spread inSight{};
        std::optional<Spread> expected{};  ///< Of the whole frame, as they suggest, since the contrast was last chosen.
    };

    Document& document_;
    Preview preview_;
    WholeFrameResults wholeFrame_;
    std::map<std::pair<Aspect, int>, Followed> followed_;
    bool paused_ = false;
};

}  // namespace voxlens::gui
