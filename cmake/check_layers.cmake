# Fails if a source under ROOT includes what its layer may not depend on. Run as: cmake -DROOT=... -P check_layers.cmake
cmake_minimum_required(VERSION 3.25)

# The project's folders that each layer may include, beside its own and platform.
set(platform "")
set(compute/image "")
set(compute/device compute/image kernels)
set(compute/algorithms compute/image compute/device)
set(compute/ops ${compute/algorithms} compute/algorithms)
set(compute/pipeline ${compute/ops} compute/ops)
set(library compute/image compute/pipeline io voxlens)
set(io compute/image)
set(workflow io compute/image compute/ops compute/pipeline)
set(gui ${workflow} workflow)
set(python ${gui} compute/device)
set(app/flags ${gui})
set(app/cli ${gui} app/flags compute/device)
set(app/window ${app/cli} gui)

# Each folder of gui may include from those before it.
set(gui_folders display document results render session widgets charts views panels dialogs window)
list(TRANSFORM gui_folders PREPEND gui/)
set(earlier ${gui})
foreach(folder IN LISTS gui_folders)
  set(${folder} ${earlier})
  list(APPEND earlier ${folder})
endforeach()

# The libraries that only some folders may see, as pairs of patterns: their headers, and those folders.
set(confined "^CL/" "^compute/device/" "^Q[A-Za-z]+$" "^(gui|app/window)/" "^vtk" "^gui/(render|charts)/"
  "^mpi\\.h" "^app/cli/" "^pybind11/" "^python/"
  "^(sys/|(unistd|fcntl|dlfcn|spawn|poll|windows)\\.h)" "^platform/"
  "^gdcm" "^io/formats/dicom/decoder/" "^compute/device/opencl\\.h" "^compute/device/")

foreach(layer platform compute/image compute/device compute/algorithms compute/ops compute/pipeline library io workflow
    gui ${gui_folders} python app/flags app/cli app/window)
  set(allowed ${layer} ${${layer}} platform)
  list(JOIN allowed "|" pattern)
  file(GLOB_RECURSE sources RELATIVE "${ROOT}" "${ROOT}/${layer}/*.h" "${ROOT}/${layer}/*.cpp")
  foreach(source IN LISTS sources)
    file(STRINGS "${ROOT}/${source}" lines REGEX "^ *# *include")
    foreach(line IN LISTS lines)
      string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" header "${line}")
      if(line MATCHES "include *\"" AND (NOT header MATCHES "^(${pattern})/" OR header MATCHES "\\.\\./"))
        message(SEND_ERROR "${source} includes ${header}, but ${layer} may only include from: ${allowed}")
      endif()
      set(pairs ${confined})
      while(pairs)
        list(POP_FRONT pairs headers folders)
        if(header MATCHES "${headers}" AND NOT source MATCHES "${folders}")
          message(SEND_ERROR "${source} includes ${header}, which is only for ${folders}")
        endif()
      endwhile()
    endforeach()
  endforeach()
endforeach()
