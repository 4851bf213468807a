#pragma once

#include "compute/pipeline/engine.h"
#include "io/team.h"

namespace voxlens {

/// This process's part in an MPI job, if mpirun or srun started it. Otherwise it is a team of one.
class Cluster {
public:
    /// Throws Error when several processes were started but the program was built without MPI.
    Cluster();

    /// Ends the other processes too when a failure is unwinding this one, as they would wait for it for ever.
    ~Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    const Team& team() const { return team_; }

    /// Gives this process its own GPU where the node has several, and its part of a device's memory where it shares
    /// one.
    EngineOptions shareOf(const EngineOptions& options) const;

private:
    Team team_;
    int rankOnNode_ = 0;
    int sizeOnNode_ = 1;
};

}  // namespace voxlens
