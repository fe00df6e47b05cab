cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED ENV{CUDACXX})  # NVIDIA's installers do not put nvcc on the PATH.
  find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin REQUIRED)
endif()
include(architectures.cmake)
_warpbook_set_architectures(choice)  # Yours, or else the GPUs present.
message(STATUS "CUDA architectures: ${choice}")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)

project(warpbook_ops LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12.8 REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native STABLE_ABI NOMINSIZE bindings.cpp calls.cu)
target_include_directories(_native PRIVATE common)
target_link_libraries(_native PRIVATE CUDA::cudart_static)
install(TARGETS _native LIBRARY DESTINATION warpbook_ops)
