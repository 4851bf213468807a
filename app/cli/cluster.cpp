#include "app/cli/cluster.h"

#ifdef VOXLENS_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "compute/image/error.h"

namespace voxlens {
namespace {

bool launchedWithOthers() {
    return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"},
                               [](const char* name) {
                                   const char* count = std::getenv(name);
                                   return count != nullptr && std::atoi(count) > 1;
                               });
}

#ifdef VOXLENS_MPI
std::vector<std::string> exchangeOverMpi(const std::string& message) {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int length = static_cast<int>(message.size());
    std::vector<int> lengths(size);
    MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::vector<int> starts(size + 1);
    std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
    std::string all(starts.back(), '\0');
    MPI_Allgatherv(message.data(), length, MPI_CHAR, all.data(), lengths.data(), starts.data(), MPI_CHAR,
                   MPI_COMM_WORLD);
    std::vector<std::string> messages(size);
    for (int rank = 0; rank < size; ++rank) {
        messages[rank] = all.substr(starts[rank], lengths[rank]);
    }
    return messages;
}
#endif

}  // namespace

Cluster::Cluster() {
    if (!launchedWithOthers()) {
        return;
    }
#ifdef VOXLENS_MPI
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &team_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team_.size);
    team_.exchange = exchangeOverMpi;
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rankOnNode_);
    MPI_Comm_size(node, &sizeOnNode_);
    MPI_Comm_free(&node);
#else
    throw Error("this build has no MPI, so its processes cannot share work; install libopenmpi-dev and build it again");
#endif
}

Cluster::~Cluster() {
#ifdef VOXLENS_MPI
    // Leaving without MPI_Finalize makes the launcher end the job.
    if (launchedWithOthers() && std::uncaught_exceptions() == 0) {
        MPI_Finalize();
    }
#endif
}

EngineOptions Cluster::shareOf(const EngineOptions& options) const {
    const std::vector<DeviceInfo> devices = sizeOnNode_ > 1 ? listDevices() : std::vector<DeviceInfo>();
    return devices.empty() ? options
                           : optionsOfProcess(options, chooseDevice(options.device), devices, rankOnNode_, sizeOnNode_);
}

}  // namespace voxlens
