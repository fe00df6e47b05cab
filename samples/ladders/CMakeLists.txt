# add_ladder(NAME RUNS flags... [LIBRARIES library...])
#
# Builds NAME/ladder_NAME.cu. Each run is one string of flags, for a small and awkward size. The first
# is the entry sample.ladder_NAME, and is timed too. The others add their flags to that name.
function(add_ladder name)
  _warpbook_parse_arguments(1 "" "" "RUNS;LIBRARIES")
  set(program ladder_${name})
  add_executable(${program} ${name}/${program}.cu)
  target_link_libraries(${program} PRIVATE warpbook_test_util warpbook_primitives warpbook_warnings
                                           ${arg_LIBRARIES})
  # The host makes and checks up to 2^28 values.
  target_compile_options(${program} PRIVATE $<$<CONFIG:Release>:-O2>)
  _warpbook_note_family(${program})
  set_property(GLOBAL APPEND PROPERTY _warpbook_samples ${program})

  list(GET arg_RUNS 0 first_run)
  foreach(run IN LISTS arg_RUNS)
    string(REGEX REPLACE "[ -]+" "_" variant "${run}")
    string(REGEX REPLACE "^_" "." variant "${variant}")
    separate_arguments(flags UNIX_COMMAND "${run}")
    if(run STREQUAL first_run)
      set(variant "")
    else()
      list(APPEND flags --runs 0)
    endif()
    _warpbook_add_run(sample.${program}${variant} ${program} ARGS ${flags}
                      STDOUT ${name}/${program}.stdout LABELS gpu sample ladders)
  endforeach()
endfunction()

add_ladder(reduce RUNS "--size 3 --runs 1" "--size 1500007")
add_ladder(transpose RUNS "--size 131 --rows 203 --runs 1" "--size 1 --rows 65")
# The second has rows that are too long for a cluster's registers.
add_ladder(softmax RUNS "--size 5 --rows 3 --runs 1" "--size 150001 --rows 2" "--size 33001 --rows 3")
# The second has more tiles than one look-back takes in.
add_ladder(scan RUNS "--size 5 --runs 1" "--size 700001")
add_ladder(sort RUNS "--size 5 --runs 1" "--size 30011" "--size 20011 --bits 9")
add_ladder(top_k RUNS "--size 9001 --k 9001 --runs 1" "--size 200003 --k 7"
                      "--size 200003 --k 7 --pattern ties" "--size 50021 --k 3 --pattern ascending")
add_ladder(matmul RUNS "--m 3 --n 5 --k 1 --runs 1" "--m 301 --n 261 --k 75" LIBRARIES CUDA::cublas)
# The second goes round the stages twice. The third has more tiles than an H100 has multiprocessors.
add_ladder(tensor_cores RUNS "--m 3 --n 5 --k 1 --runs 1" "--m 131 --n 269 --k 601" "--m 17025 --n 256 --k 137"
           LIBRARIES CUDA::cublas)
_warpbook_compile_with_wgmma(ladder_tensor_cores)
add_ladder(streams RUNS "--size 5 --runs 1" "--size 2100001")
