<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that Voxlens opens and the shared MIME database lacks. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-voxlens-workspace">
    <comment>Voxlens workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="voxlens"/>
    <glob pattern="*.voxlens"/>
  </mime-type>
  <mime-type type="application/x-nifti">
    <comment>NIfTI image</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD image</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="application/x-metaimage">
    <comment>MetaImage</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC volume</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrcs"/>
    <glob pattern="*.ccp4"/>
  </mime-type>
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="application/x-vtk">
    <comment>VTK data</comment>
    <glob pattern="*.vtk"/>
    <glob pattern="*.vti"/>
  </mime-type>
</mime-info>
