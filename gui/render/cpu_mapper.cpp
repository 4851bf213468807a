#include "gui/render/cpu_mapper.h"

#include <vtkFiniteDifferenceGradientEstimator.h>
#include <vtkRecursiveSphereDirectionEncoder.h>
#include <vtkVolumeRayCastSpaceLeapingImageFilter.h>

namespace voxlens::gui {
namespace {

/// The mapper's own encoder takes two arc functions for each voxel. This is also the only code of ours that runs while
/// the mapper finds gradients.
class YieldingEncoder final : public vtkRecursiveSphereDirectionEncoder {
public:
    explicit YieldingEncoder(const RenderControl& control) : control_(control) {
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
    CpuMapper(const RenderControl& control, bool coloured) {
        InitializeObjectBase();
        DirectionEncoder->Delete();
        DirectionEncoder = new YieldingEncoder(control);
        GradientEstimator->SetDirectionEncoder(DirectionEncoder);
        if (coloured) {  // With dependent components, VTK 9.1 takes blocks for empty where two threads' parts meet.
            SpaceLeapFilter->SetEnableSMP(false);
            SpaceLeapFilter->SetNumberOfThreads(1);
        }
    }
};

}  // namespace

vtkSmartPointer<vtkFixedPointVolumeRayCastMapper> createCpuMapper(const RenderControl& control, bool coloured) {
    auto mapper = vtk::TakeSmartPointer<vtkFixedPointVolumeRayCastMapper>(new CpuMapper(control, coloured));
    mapper->AutoAdjustSampleDistancesOff();
    mapper->IntermixIntersectingGeometryOff();
    return mapper;
}

}  // namespace voxlens::gui
