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
    <glob pattern="*.map.gz"/>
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
  <mime-type type="application/x-zeiss-czi">
    <comment>Zeiss CZI image</comment>
    <glob pattern="*.czi"/>
  </mime-type>
  <mime-type type="application/x-zeiss-lsm">
    <comment>Zeiss LSM image</comment>
    <glob pattern="*.lsm"/>
  </mime-type>
  <mime-type type="application/x-nikon-nd2">
    <comment>Nikon ND2 image</comment>
    <glob pattern="*.nd2"/>
  </mime-type>
  <mime-type type="application/x-leica-lif">
    <comment>Leica LIF images</comment>
    <glob pattern="*.lif"/>
  </mime-type>
  <mime-type type="application/x-metamorph-stack">
    <comment>MetaMorph stack</comment>
    <glob pattern="*.stk"/>
  </mime-type>
  <mime-type type="application/x-imaris">
    <comment>Imaris image</comment>
    <glob pattern="*.ims"/>
  </mime-type>
  <mime-type type="application/x-digital-micrograph">
    <comment>DigitalMicrograph image</comment>
    <glob pattern="*.dm3"/>
    <glob pattern="*.dm4"/>
  </mime-type>
  <mime-type type="application/x-scanco">
    <comment>Scanco volume</comment>
    <glob pattern="*.isq"/>
    <glob pattern="*.aim"/>
  </mime-type>
  <mime-type type="application/x-mgh">
    <comment>FreeSurfer volume</comment>
    <glob pattern="*.mgh"/>
    <glob pattern="*.mgz"/>
  </mime-type>
  <mime-type type="application/x-minc">
    <comment>MINC volume</comment>
    <glob pattern="*.mnc"/>
  </mime-type>
</mime-info>
