// Sends each byte back, and ends at a zero.

#include "platform/child_process.h"

int main() {
    using namespace voxlens::platform;
    becomeChild();
    char letter = 0;
    while (receiveFromParent(&letter, 1) && letter != 0) {
        sendToParent(&letter, 1);
    }
    return 0;
}
