# The whole toolchain from conda-forge, for a machine with no CUDA Toolkit. The driver is not in it.
#
#   micromamba create -y -f environment.yml
#   micromamba run -n warpbook cmake --workflow --preset samples
name: warpbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=13.0
  - cuda-nvcc  # Brings a C++ compiler.
  - cuda-cudart-dev
  - cuda-driver-dev
  - cuda-nvrtc-dev
  - libcublas-dev
  - libcufft-dev
  - cccl=3.2.0  # Has CUDASTF. Leave cuda-cccl out beside it.
  - cmake>=3.25
  - make
  # For the tests alone.
  - benchmark
  - git
  - gmock
  - gtest
  - libcusparse-dev
  - numpy
