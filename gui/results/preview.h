#pragma once

#include <QObject>
#include <array>
#include <string>
#include <vector>

#include "gui/display/tile.h"
#include "gui/document/document.h"
#include "gui/document/slice_mapping.h"
#include "gui/results/mark_slices.h"
#include "gui/results/slice_request.h"
#include "gui/results/tile_request.h"
#include "gui/results/worker_lane.h"

namespace voxlens::gui {

/// The values along the ruler.
struct Profile {
    double length = 0;
    std::vector<double> before;
    std::vector<double> after;
};

/// Keeps the visible part of the visible slices, and the ruler's profile, up to date with a document.
class Preview : public QObject {
    Q_OBJECT

public:
    Preview(Document& document, Worker& worker, std::int64_t byteLimit);

    /// A view with an empty pane is not computed.
    void setPane(int plane, const Pane& pane);

    const Slice& slice(int plane) const { return slices_.at(plane); }
    const Profile& profile() const { return profile_; }
    bool isCurrent(int plane) const { return slices_.at(plane).key == wantedKeys_.at(plane); }

    /// The pipeline that the newest slices come from, by key.
    const std::string& pipelineKey() const { return pipelineKey_; }

    /// Whether only some of the slices come from it yet.
    bool isPartial() const { return partlyDelivered_; }

    /// The name of the device that computed them.
    const std::string& device() const { return device_; }

    WorkerLane& lane() { return lane_; }
    MarkSlices& marks() { return marks_; }
    void setPaused(bool paused);

signals:
    void changed();

private:
    void refresh();

    Document& document_;
    std::int64_t byteLimit_;
    WorkerLane lane_;
    std::array<Pane, planeCount> panes_;
    MarkSlices marks_;
    std::array<Slice, planeCount> slices_;
    std::array<std::string, planeCount> wantedKeys_;
    std::string pipelineKey_;
    std::string device_;
    Profile profile_;
    std::string submittedSteps_;
    bool partlyDelivered_ = false;  ///< The running job has shown some of its slices.
    bool paused_ = false;
};

}  // namespace voxlens::gui
