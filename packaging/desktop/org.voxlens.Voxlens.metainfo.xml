<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.voxlens.Voxlens</id>
  <name>Voxlens</name>
  <summary>View and filter 2D images and 3D volumes</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Voxlens authors</developer_name>
  <description>
    <p>
      Drop in a scan, drag the sliders of morphology, convolution, threshold and labelling steps, and see the exact
      result at once, in slices and in 3D. Voxlens computes on a GPU if there is one, and on the CPU if not.
    </p>
    <p>
      It reads DICOM, NIfTI, NRRD, CZI, ND2, LIF, TIFF, OME-Zarr, HDF5, MRC and more, and exports with the geometry intact.
      It is for research, not for diagnosis.
    </p>
  </description>
  <launchable type="desktop-id">voxlens.desktop</launchable>
  <provides>
    <binary>voxlens</binary>
    <binary>voxlens-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@PROJECT_VERSION@" date="2026-12-25"/>
  </releases>
</component>
