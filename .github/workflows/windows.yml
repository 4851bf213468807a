# The compute library and platform/ on Windows. The runner has no OpenCL device, so only the tests without one run.
name: Windows
on: [push, pull_request]
permissions:
  contents: read
jobs:
  compute:
    runs-on: windows-latest
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: gcc:p cmake:p ninja:p cli11:p gtest:p nlohmann-json:p opencl-clhpp:p opencl-headers:p opencl-icd:p
      - run: cmake --preset compute && cmake --build build-compute
      - run: ctest --test-dir build-compute --output-on-failure --no-tests=error -R 'Platform|HostMemory|VoxelSet'
