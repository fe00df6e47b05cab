# Finds nvcc, the toolkit's libraries, and CCCL: the toolkit's own, or another through CCCL_ROOT.

# NVIDIA's installers do not put nvcc on the PATH, and CMake looks nowhere else.
if(NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
  find_program(CMAKE_CUDA_COMPILER nvcc
               HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT
               PATHS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda
               PATH_SUFFIXES bin)
  if(NOT CMAKE_CUDA_COMPILER)
    message(FATAL_ERROR "nvcc was not found. If the CUDA Toolkit, 12.8 or later, is installed, put "
                        "its bin folder on the PATH or set CUDACXX to nvcc's path. If not, "
                        "environment.yml gives the whole toolchain from conda-forge:\n"
                        "  micromamba create -y -f environment.yml\n"
                        "  micromamba run -n warpbook cmake --workflow --preset samples")
  endif()
endif()
_warpbook_set_architectures(_warpbook_architectures)
_warpbook_report("Architectures" "${_warpbook_architectures}")

enable_language(CXX CUDA)
find_package(CUDAToolkit 12.8 REQUIRED)
include("${CMAKE_CURRENT_LIST_DIR}/cccl.cmake")
_warpbook_report("Toolkit" "CUDA ${CUDAToolkit_VERSION}, CCCL ${CCCL_VERSION}")

# Where an installed program looks for cuFFT, cuBLAS and NVRTC before the system's folders.
set(CMAKE_INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}")

# A toolkit's copy of CCCL leaves CUDASTF out, so the version alone does not tell.
get_target_property(_warpbook_cccl_headers CUB::CUB INTERFACE_INCLUDE_DIRECTORIES)
set(_warpbook_has_stf OFF)
if(CCCL_VERSION VERSION_GREATER_EQUAL 3.2
   AND EXISTS "${_warpbook_cccl_headers}/cuda/experimental/stf.cuh")
  set(_warpbook_has_stf ON)
endif()

# nvcc with this build's host compiler and CCCL, for what asks whether a source compiles.
set(_warpbook_nvcc "${CMAKE_CUDA_COMPILER}" -std=c++17 -arch=sm_75 "-I${PROJECT_SOURCE_DIR}/common"
                   "-I${_warpbook_cccl_headers}" -DCCCL_DISABLE_NVFP8_SUPPORT)
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND _warpbook_nvcc "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  thrust_create_target(warpbook_thrust_cpu HOST CPP DEVICE OMP)
  _warpbook_report("Thrust on the CPU" "OpenMP")
else()
  thrust_create_target(warpbook_thrust_cpu HOST CPP DEVICE CPP)
  _warpbook_report("Thrust on the CPU" "one thread: OpenMP was not found")
endif()
