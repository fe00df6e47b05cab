add_library(cub_algorithms STATIC algorithms.cpp)
target_link_libraries(cub_algorithms PUBLIC warpbook_trials PRIVATE warpbook_warnings)

# With this, CUB's batched top-k refuses a GPU without clusters when it is called, and not when compiled.
set(late_refusal -DCUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT)
set(too_slow_for_quick merge_sort segmented_sort)

function(add_bundle bundle)
  foreach(algorithm IN LISTS ARGN)
    set(labels LABELS quick)
    if(algorithm IN_LIST too_slow_for_quick)
      set(labels "")
    endif()
    warpbook_add_device_test(${algorithm} BUNDLE ${bundle} LIBRARIES cub_algorithms ${labels}
                             NVCC_OPTIONS ${late_refusal})
  endforeach()
endfunction()

add_bundle(elementwise adjacent_difference copy find for histogram transform)
add_bundle(scans partition reduce run_length_encode scan segmented_reduce segmented_scan select top_k)
add_bundle(sorts merge merge_sort radix_sort segmented_radix_sort segmented_sort)

foreach(part IN ITEMS past_32_bits sorts_past_32_bits past_4_gib)
  warpbook_add_device_test(${part} BUNDLE large LIBRARIES cub_algorithms LABELS large
                           NVCC_OPTIONS --extended-lambda)
endforeach()
