# Replaces OLD by NEW in the text of LICENSE, a file that will not change.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../mutants/plant.cmake")

plant_fault(text "${CMAKE_CURRENT_LIST_DIR}/../../LICENSE" "${OLD}" "${NEW}")
