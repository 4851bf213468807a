#pragma once

#include "io/storage/stored_image.h"

namespace voxlens {

/// Takes the spacing that an instrument states, where 0 stands for none. Without one along x the image has no unit.
/// y and z are otherwise as x.
void setSpacing(StoredImage& stored, Vector3 spacing, Unit unit);

/// The same for metres, which become the unit that suits their size.
void setSpacingInMetres(StoredImage& stored, const Vector3& metres);

/// Takes the mean step between the stamps of the time points, since an instrument may fall behind the `interval` that
/// was set. That serves where it agrees with them, or where there are none. All are in seconds.
void setTimeStep(StoredImage& stored, std::vector<double> stamps, double interval = 0);

}  // namespace voxlens
