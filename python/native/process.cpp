#include "python/native/process.h"

namespace voxlens::python {

ProcessState& processState() {
    static ProcessState state;
    return state;
}

void noteFork() {
    ProcessState& state = processState();
    ++state.forks;
    state.forkedWithOpenCl = state.startedOpenCl;
    state.forkedInACall |= state.calls.exchange(0) > 0;
}

}  // namespace voxlens::python
