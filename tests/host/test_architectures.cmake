cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/architectures.cmake")

function(expect_choice present expected)
  _warpbook_choose_architectures(chosen reason "${present}" "sm_70\nsm_75\nsm_86\nsm_90\nsm_120\n")
  if(NOT chosen STREQUAL expected)
    message(SEND_ERROR "For \"${present}\": expected ${expected}, got ${chosen} (${reason})")
  endif()
endfunction()

expect_choice("" "75")
expect_choice("[N/A]\n" "75")
expect_choice("9.0\n" "90")
expect_choice("9.0\n8.6\n9.0\n12.0\n" "90;86;120")
expect_choice("9.0\n13.0\n" "90;75")  # Newer than nvcc, so served by PTX.
expect_choice("7.0\n" "75")           # Older than Warpbook supports.

function(expect_user_choice variable environment expected)
  set(CMAKE_CUDA_ARCHITECTURES "${variable}")
  set(ENV{CUDAARCHS} "${environment}")
  _warpbook_set_architectures(choice)
  if(NOT CMAKE_CUDA_ARCHITECTURES STREQUAL expected)
    message(SEND_ERROR "Expected the user's ${expected}, got ${CMAKE_CUDA_ARCHITECTURES}")
  endif()
endfunction()

expect_user_choice("80;86" "" "80;86")
expect_user_choice("" "89-real" "89-real")
expect_user_choice("80" "89" "80")

function(expect_from_90 architectures expected)
  _warpbook_architectures_from_90(chosen "${architectures}")
  if(NOT chosen STREQUAL expected)
    message(SEND_ERROR "From 90 in ${architectures}: expected ${expected}, got ${chosen}")
  endif()
endfunction()

expect_from_90("75" "90")
expect_from_90("all-major" "90")
expect_from_90("80;90-real;100;120-real" "90;100;120-real")
