#pragma once

#include <hdf5.h>

#include <mutex>

#include "io/storage/array_shape.h"
#include "io/storage/encoding.h"
#include "io/storage/stored_image.h"

namespace voxlens {

/// Every use of the library holds this, as it may be built for one thread.
std::unique_lock<std::recursive_mutex> lockHdf5();

/// Throws the library's last failure as Error.
[[noreturn]] void throwHdf5Failure();

template <class Result>
Result checkHdf5(Result result) {
    if (result < 0) {
        throwHdf5Failure();
    }
    return result;
}

class Hdf5Id {
public:
    explicit Hdf5Id(hid_t id) : id_(checkHdf5(id)) {}
    ~Hdf5Id() {
        const auto lock = lockHdf5();
        H5Idec_ref(id_);
    }
    Hdf5Id(const Hdf5Id&) = delete;
    Hdf5Id& operator=(const Hdf5Id&) = delete;

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

bool startsAsHdf5(std::string_view head);
bool hasHdf5Object(hid_t parent, const std::string& path);

hid_t hdf5TypeOf(VoxelType type);

/// Nothing unless the dataset holds real numbers.
std::optional<Scalar> hdf5Scalar(hid_t dataset);
std::vector<std::int64_t> hdf5Lengths(hid_t dataset);

// The attribute `name` of the object at `path`; empty when there is none of that kind.
std::vector<std::string> hdf5Texts(hid_t parent, const std::string& path, const std::string& name);
std::vector<double> hdf5Numbers(hid_t parent, const std::string& path, const std::string& name);

/// Its strings joined, as Imaris stores a text letter by letter.
std::string hdf5Text(hid_t parent, const std::string& path, const std::string& name);

/// Reads a dataset by region. `bytes` are those of its file.
StoredImage storedHdf5Dataset(const std::shared_ptr<Hdf5Id>& dataset, const ArrayShape& shape, const BytesPtr& bytes);

}  // namespace voxlens
