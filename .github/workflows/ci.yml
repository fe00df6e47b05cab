name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash -leo pipefail {0}  # A login shell activates the environment.

jobs:
  cpu:
    name: Build, and run the CPU tests
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
          cache-environment: true
      - run: cmake --preset test -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DWARPBOOK_BENCHMARKS=ON
      - run: CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) cmake --build --preset test --target all header_checks
      - run: ctest --preset test -L '^cpu$'

  # To opt in, set the repository variable WARPBOOK_GPU_RUNNER to the label of a runner with a GPU.
  # Pull requests are left out, since they would run anybody's code on that machine.
  gpu:
    name: Run all tests on a GPU
    if: vars.WARPBOOK_GPU_RUNNER != '' && github.event_name != 'pull_request'
    runs-on: ${{ vars.WARPBOOK_GPU_RUNNER }}
    timeout-minutes: 45
    env:
      WARPBOOK_REQUIRE_GPU: 1
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
      - run: CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) cmake --workflow --preset test
      - run: build/bin/warpbook_accept --output build/reports
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: build/reports
