# Unoptimised, so that the host functions stay functions, and the linkers have to choose among them.
string(REPLACE "-Xcompiler=-Og" "" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")

function(add_unit name source)
  add_library(${name} OBJECT ${source})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${name} PRIVATE __CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF_CONVERSIONS__
                             __CUDA_NO_HALF2_OPERATORS__ __CUDA_NO_BFLOAT16_CONVERSIONS__ ${ARGN})
  target_link_libraries(${name} PRIVATE warpbook_primitives warpbook_test_support warpbook_warnings)
endfunction()

add_unit(every_primitive every_primitive.cu)
add_unit(every_primitive_abroad every_primitive.cu ABROAD)
add_unit(one_scan one_scan.cu)
set(abroad 100-real)
if(CMAKE_CUDA_ARCHITECTURES MATCHES "100")
  set(abroad 80-real)
endif()
set_target_properties(every_primitive_abroad PROPERTIES CUDA_ARCHITECTURES ${abroad})

foreach(unit IN ITEMS one_scan every_primitive)
  add_library(${unit}_library SHARED $<TARGET_OBJECTS:${unit}>)
  target_link_libraries(${unit}_library PRIVATE CUDA::cudart_static)
endforeach()

add_library(linking_main OBJECT test_contract_linking.cpp)
set(libraries warpbook_test_util warpbook_test_support warpbook_warnings)
target_link_libraries(linking_main PRIVATE ${libraries})

# They need this build's tree, so they are not in the installed suite.
function(add_linking_check way)
  set(program test_contract_linking_${way})
  add_executable(${program} $<TARGET_OBJECTS:linking_main>)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${program} PRIVATE ${ARGN} ${libraries})
  warpbook_add_check(test.contract.linking_${way} COMMAND ${program}
                     STDOUT test_contract_linking.stdout LABELS gpu test contract)
endfunction()

add_linking_check(architectures every_primitive_abroad one_scan every_primitive)
add_linking_check(libraries one_scan_library every_primitive_library)

if(NOT WARPBOOK_HOST_ONLY)  # The units are slow to build.
  warpbook_add_check(test.contract.linking_symbols LABELS cpu test contract
                     COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh" $<TARGET_OBJECTS:every_primitive>
                             $<TARGET_OBJECTS:every_primitive_abroad> $<TARGET_FILE:every_primitive_library>)
  add_dependencies(contract every_primitive_abroad)
endif()
