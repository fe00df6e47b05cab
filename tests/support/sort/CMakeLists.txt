# What the tests of the flat and the segmented sort share.
add_library(radix_sorters STATIC sorters_narrow.cu sorters_32_bits.cu sorters_64_bits.cu)
target_link_libraries(radix_sorters PRIVATE warpbook_test_support warpbook_primitives
                                            warpbook_warnings)

# The host's sort is the slow part of these tests. Optimised here, it lets their own files stay at -Og.
add_library(checked_sort STATIC checked_sort.cpp)
target_link_libraries(checked_sort PRIVATE warpbook_test_util warpbook_test_support warpbook_warnings)
