# Everything on macOS, from environment.yml without what only Linux has. The kernels are tested on conda-forge's PoCL.
name: macOS
on: [push, pull_request]
permissions:
  contents: read
jobs:
  conda:
    runs-on: macos-latest
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - run: |
          sed -E -e '/- (gcc|lib(gl|egl|opengl)-devel)=/d' -e 's/- gxx=.*/- cxx-compiler/' \
            -e 's/- ocl-icd=.*/- khronos-opencl-icd-loader/' environment.yml >macos.yml
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: macos.yml
      - run: cmake --preset conda -DCMAKE_FIND_FRAMEWORK=LAST && cmake --build build-conda
      - run: ctest --test-dir build-conda --output-on-failure --parallel 3 -L 'compute|io'
