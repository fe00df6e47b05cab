add_subdirectory(printf)
add_subdirectory(radix_rank)
add_subdirectory(reduce)
add_subdirectory(scan)
add_subdirectory(pipeline)

get_property(samples GLOBAL PROPERTY _warpbook_samples)
list(LENGTH samples count)
_warpbook_report("Samples" "${count} programs")
