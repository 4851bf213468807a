#include "python/native/borrowed_array.h"

#include "python/native/process.h"

namespace voxlens::python {
namespace {

struct Loan {
    Py_buffer view{};
    Loan* next = nullptr;
};

/// A list without a lock, which a fork could leave held.
std::atomic<Loan*> endedLoans = nullptr;

void endLoan(Loan* loan) {
    Loan* earlier = endedLoans;
    do {
        loan->next = earlier;
    } while (!endedLoans.compare_exchange_weak(earlier, loan));
    if (earlier == nullptr && !processState().exiting) {
        Py_AddPendingCall(
            [](void* /*nothing*/) {
                returnBorrowedArrays();
                return 0;
            },
            nullptr);
    }
}

class BorrowedImage final : public ImageSource {
public:
    BorrowedImage(const ImageInfo& info, std::shared_ptr<Loan> loan) : ImageSource(info), loan_(std::move(loan)) {}

    Volume read(Frame frame, const Region& region, const Progress& /*progress*/) const override {
        Volume voxels = inPlace(frame).cropped(region);
        return region == info().region() && resident(frame).empty() ? voxels.copy() : voxels;
    }

    /// Kernels read whole vectors, so the bytes after a frame must be the array's, or on the same page as its last.
    Volume resident(Frame frame) const override {
        constexpr std::uintptr_t smallestPage = 4096;
        const Volume voxels = inPlace(frame);
        const std::uintptr_t last = reinterpret_cast<std::uintptr_t>(loan_->view.buf) + loan_->view.len - 1;
        const std::uintptr_t lastRead =
            reinterpret_cast<std::uintptr_t>(voxels.data()) + voxels.byteCount() + voxelSlack - 1;
        return lastRead / smallestPage <= last / smallestPage ? voxels : Volume();
    }

    bool readsConcurrently() const override { return true; }

private:
    Volume inPlace(Frame frame) const {
        const std::int64_t index = std::int64_t{frame.time} * info().channels + frame.channel;
        auto* start = static_cast<std::byte*>(loan_->view.buf) + index * productOf(info().size) * bytesOf(info().type);
        return {info().type, info().size, {loan_, start}};
    }

    std::shared_ptr<Loan> loan_;
};

}  // namespace

ImagePtr borrowedImage(const pybind11::buffer& array, const ImageInfo& info) {
    const std::shared_ptr<Loan> loan(new Loan, endLoan);
    if (PyObject_GetBuffer(array.ptr(), &loan->view, PyBUF_SIMPLE) != 0) {
        throw pybind11::error_already_set();
    }
    return std::make_shared<BorrowedImage>(info, loan);
}

void returnBorrowedArrays() {
    for (Loan* next = endedLoans.exchange(nullptr); next != nullptr;) {
        const std::unique_ptr<Loan> loan(next);
        next = loan->next;
        PyBuffer_Release(&loan->view);
    }
}

}  // namespace voxlens::python
