# printf_hip, for each of HIP's two platforms whose tools are here.

# For NVIDIA, HIP is only headers. Each version of them compiles with only some CUDA Toolkits.
find_path(WARPBOOK_HIP_INCLUDE_DIR hip/nvidia_detail/nvidia_hip_runtime.h HINTS ENV HIP_PATH /opt/rocm
          PATH_SUFFIXES include NO_CACHE)
set(probe "${CMAKE_CURRENT_BINARY_DIR}/hip_probe.cu")
file(CONFIGURE OUTPUT "${probe}" CONTENT "#include <hip/hip_runtime.h>\nint main() {}\n")
if(WARPBOOK_HIP_INCLUDE_DIR)
  try_compile(hip_compiles SOURCES "${probe}" COMPILE_DEFINITIONS -D__HIP_PLATFORM_NVIDIA__
              CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${WARPBOOK_HIP_INCLUDE_DIR}" NO_CACHE)
endif()

if(NOT WARPBOOK_HIP_INCLUDE_DIR)
  _warpbook_skip_sample(printf_hip "needs HIP's headers: set HIP_PATH")
elseif(NOT hip_compiles)
  _warpbook_skip_sample(printf_hip "needs HIP headers that compile with this nvcc: set HIP_PATH")
else()
  set(WARPBOOK_HIP_INCLUDE_DIR "${WARPBOOK_HIP_INCLUDE_DIR}" CACHE PATH "The folder that holds hip/hip_runtime.h")
  add_library(warpbook_hip INTERFACE)
  target_include_directories(warpbook_hip SYSTEM INTERFACE "${WARPBOOK_HIP_INCLUDE_DIR}")
  target_compile_definitions(warpbook_hip INTERFACE __HIP_PLATFORM_NVIDIA__)
  warpbook_add_sample(printf_hip LIBRARIES warpbook_hip)
  _warpbook_report("printf_hip" "built for NVIDIA")
endif()

# For AMD it is only compiled and linked, since the suite runs on NVIDIA's GPUs. It is not
# searched for, so that a broken ROCm cannot fail the test of an NVIDIA node.
set(WARPBOOK_HIPCC "" CACHE FILEPATH "The hipcc that compiles printf_hip for AMD")
if(WARPBOOK_HIPCC)
  warpbook_add_check(test.printf.hip_for_amd LABELS cpu test printf
                     COMMAND "${CMAKE_COMMAND}" -E env HIP_PLATFORM=amd "${WARPBOOK_HIPCC}" -std=c++17
                             --offload-arch=gfx90a -Wall -Wextra -Werror "-I${PROJECT_SOURCE_DIR}/common"
                             "${CMAKE_CURRENT_SOURCE_DIR}/printf_hip.cu" -o printf_hip_amd)
  _warpbook_report("printf_hip for AMD" "compiled by ${WARPBOOK_HIPCC}, and not run")
else()
  _warpbook_report("printf_hip for AMD" "left out: set WARPBOOK_HIPCC to a hipcc")
endif()
