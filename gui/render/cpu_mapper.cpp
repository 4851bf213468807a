#include "gui/render/cpu_mapper.h"

#include <vtkFiniteDifferenceGradientEstimator.h>
#include <vtkRecursiveSphereDirectionEncoder.h>

namespace voxlens::gui {
namespace {

/// The mapper's own encoder takes two arc functions for each voxel. This is also the only code of ours that runs while
/// the mapper finds gradients.
class PoliteEncoder final : public vtkRecursiveSphereDirectionEncoder {
public:
    explicit PoliteEncoder(const RenderControl& control) : control_(control) {
        InitializeObjectBase();
        InitializeIndexTable();  // Before several threads use it.
    }

    int GetEncodedDirection(float* normal) override {
        if (thread_local unsigned calls = 0; ++calls % 8192 == 0) {
            control_.giveWay();
        }
        return vtkRecursiveSphereDirectionEncoder::GetEncodedDirection(normal);
    }

private:
    const RenderControl& control_;
};

class CpuMapper final : public vtkFixedPointVolumeRayCastMapper {
public:
    explicit CpuMapper(const RenderControl& control) {
        InitializeObjectBase();
        DirectionEncoder->Delete();
        DirectionEncoder = new PoliteEncoder(control);
        GradientEstimator->SetDirectionEncoder(DirectionEncoder);
    }
};

}  // namespace

vtkSmartPointer<vtkFixedPointVolumeRayCastMapper> createCpuMapper(const RenderControl& control) {
    auto mapper = vtk::TakeSmartPointer<vtkFixedPointVolumeRayCastMapper>(new CpuMapper(control));
    mapper->AutoAdjustSampleDistancesOff();
    mapper->IntermixIntersectingGeometryOff();
    return mapper;
}

}  // namespace voxlens::gui
