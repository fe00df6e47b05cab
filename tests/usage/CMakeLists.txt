# The real programs, refusing what they must. A refusal prints nothing to stdout.
function(expect_refusal name kind exit_code message)
  warpbook_add_check(test.usage.${name} COMMAND ${ARGN} EXIT_CODE ${exit_code}
                     STDOUT nothing.stdout STDERR_CONTAINS "${message}" LABELS ${kind} test usage)
  if(kind STREQUAL "cpu")
    _warpbook_forbid_probe(test.usage.${name})
  endif()
endfunction()

# Flags and files are checked before the GPU is probed, so these need none.
expect_refusal(exponent cpu 2 "--size: \"1e6\" is not a whole number" reduce_block --size=1e6)
expect_refusal(trailing_junk cpu 2 "--size: \"12x\" is not a whole number" reduce_device --size=12x)
expect_refusal(device_name cpu 2 "--device: \"abc\" is not" printf_grid --device=abc)
expect_refusal(misspelt_flag cpu 2 "unknown flag \"--devcie\"" printf_nvrtc --devcie=1)
expect_refusal(past_one_tile cpu 2 "from 1 to 512" radix_rank_block --size 513)
expect_refusal(bits_past_key cpu 2 "they need begin <= end <= 32" radix_sort_device --end-bit 33)
expect_refusal(backward_bits cpu 2 "are not a range of bits" radix_sort_device --begin-bit 9 --end-bit 8)
expect_refusal(one_file_twice cpu 2 "named for two outputs"
               radix_sort_device --output a.npy --output-order ./a.npy)
expect_refusal(ragged_segments cpu 2 "7 does not divide the 10 values" scan_device --size 10 --segment 7)
expect_refusal(two_kinds_of_segment cpu 2 "--offsets cannot be used with --segment"
               scan_device --segment 2 --offsets a.npy)
expect_refusal(missing_offsets cpu 2 "absent.npy cannot be read" scan_device --offsets absent.npy)
expect_refusal(lone_offsets cpu 2 "--offsets needs --input" segmented_reduce_device --offsets a.npy)
expect_refusal(unknown_operator cpu 2 "is not one of sum, min, max" segmented_reduce_device --op mean)
expect_refusal(no_columns cpu 2 "from 1 to" segmented_spmv --columns 0)
expect_refusal(lone_mask cpu 2 "give both or neither" filter_device --mask a.npy)
expect_refusal(no_mask cpu 2 "give both or neither" filter_device --input a.npy)
expect_refusal(lone_keys cpu 2 "--input-keys and --input go together" group_by_device --input-keys a.npy)
expect_refusal(mask_of_no_table cpu 2 "--mask needs both" group_by_device --mask a.npy)
expect_refusal(sums_over_keys cpu 2 "named for two outputs"
               group_by_device --output a.npy --output-keys ./a.npy)
expect_refusal(k_past_the_row cpu 2 "give a --k from 0 to 5" top_k_device --size 5 --k 6)
expect_refusal(k_past_the_vocabulary cpu 2 "--k is more than --size" top_k_sampling --size 49)
expect_refusal(top_p_of_nothing cpu 2 "--top-p must be above 0" top_k_sampling --top-p 0)
expect_refusal(negative_temperature cpu 2 "--temperature must be from 0" top_k_sampling --temperature -1)
expect_refusal(min_p_past_one cpu 2 "--min-p must be from 0 to 1" top_k_sampling --min-p 5)
expect_refusal(decimal_comma cpu 2 "--low: \"0,5\" is not a finite number" histogram_device --low 0,5)
expect_refusal(backward_bounds cpu 2 "--low must be less than --high" histogram_device --low -1 --high -2)
expect_refusal(two_kinds_of_bin cpu 2 "--edges cannot be used with --bins"
               histogram_device --edges a.npy --bins 3)
expect_refusal(argmax_of_nothing cpu 2 "argmax needs at least one value" reduce_device --op argmax --size 0)
expect_refusal(empty_signal cpu 2 "from 1 to" pipeline_libraries --size 0)
expect_refusal(long_direct_dft cpu 2 "from 1 to 4096" pipeline_thrust --size 4097)
expect_refusal(missing_input cpu 2 "absent.npy cannot be read" reduce_device --input absent.npy)
expect_refusal(lone_signal cpu 2 "give both or neither" pipeline_libraries --input-y y.npy)
expect_refusal(no_such_step cpu 2 "is not one of all, atomics, shared_tree," ladder_reduce --step absent)
expect_refusal(json_of_no_runs cpu 2 "--runs must be at least 1" ladder_reduce --runs 0 --json a.json)
expect_refusal(json_in_no_folder cpu 2 "absent/a.json" ladder_reduce --json absent/a.json)
expect_refusal(k_past_the_values cpu 2 "--k is more than --size" ladder_top_k --size 5 --k 6)
expect_refusal(no_such_case cpu 2 "is not in the name of any case" test_printf_limit --filter absent)
expect_refusal(bundle_by_its_own_name cpu 2 " test_printf_limit" bundle_printf_all)
expect_refusal(second_cpu cpu 2 "there is no device 1" reduce_thrust_cpu --device 1)
expect_refusal(host_memory cpu 1 "4611686018427387904 bytes needed"
               reduce_thrust_cpu --size 576460752303423488)
expect_refusal(nvrtc_log cpu 1 "print_value.cu(2): error"
               printf_nvrtc --compile-only --nvrtc-option=-Dlinear_index=1)

expect_refusal(absent_device gpu 2 "there is no device 999" reduce_block --device 999)
expect_refusal(device_memory gpu 1 "not enough device memory: 4398046511104 bytes needed"
               reduce_device --size 1099511627776)
set(huge_batch pipeline_libraries --size 4294967296 --batch 4294967296)
if(CCCL_VERSION VERSION_LESS 2.8)
  expect_refusal(size_times_batch cpu 2 "at most 1073741823 complex values" ${huge_batch})
  expect_refusal(batch_past_int cpu 2 "at most 1073741823 complex values"
                 pipeline_libraries --size 536870912 --batch 2)
else()
  expect_refusal(size_times_batch gpu 1 "not enough device memory" ${huge_batch})
endif()

# The skip policy, with every GPU hidden.
set(no_gpu "${CMAKE_COMMAND}" -E env CUDA_VISIBLE_DEVICES=-1)
set(program $<TARGET_FILE:printf_grid>)
expect_refusal(no_gpu_skips cpu 77 "SKIPPED: " ${no_gpu} WARPBOOK_REQUIRE_GPU=0 ${program})
expect_refusal(no_gpu_required cpu 1 "WARPBOOK_REQUIRE_GPU=1"
               ${no_gpu} WARPBOOK_REQUIRE_GPU=1 ${program})
expect_refusal(no_gpu_unclear cpu 2 "\"yes\" is not one of 0, 1"
               ${no_gpu} WARPBOOK_REQUIRE_GPU=yes ${program})
expect_refusal(no_gpu_for_driver_program cpu 77 "SKIPPED: "
               ${no_gpu} WARPBOOK_REQUIRE_GPU=0 $<TARGET_FILE:warpbook_if_gpu> true)

warpbook_add_check(test.usage.list COMMAND test_printf_limit --list STDOUT list.stdout
                   LABELS cpu test usage)

# A case that is added or removed outdates the count in a .stdout file. This shows it with no GPU.
get_property(runs GLOBAL PROPERTY _warpbook_runs)
foreach(run IN LISTS runs)
  foreach(fact IN ITEMS command program stdout labels)
    get_property(${fact} GLOBAL PROPERTY _warpbook_${run}_${fact})
  endforeach()
  get_property(family GLOBAL PROPERTY _warpbook_${program}_family)
  get_target_property(libraries ${program} LINK_LIBRARIES)
  file(STRINGS "${stdout}" first_line LIMIT_COUNT 1)
  if(first_line MATCHES "^[0-9]+ cases?$" AND gpu IN_LIST labels AND NOT CUDA::cuda_driver IN_LIST libraries)
    list(APPEND counted_in_${family} "${stdout}" ${command} --)
  endif()
endforeach()
foreach(family IN LISTS _warpbook_families)
  if(DEFINED counted_in_${family})
    warpbook_add_check(test.${family}.case_counts LABELS cpu test ${family}
                       COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/case_counts.sh" ${counted_in_${family}})
  endif()
endforeach()
