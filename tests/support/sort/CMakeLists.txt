# What the tests of the flat and the segmented sort share.
add_library(radix_sorters STATIC sorters_narrow.cu sorters_32_bits.cu sorters_64_bits.cu)
target_link_libraries(radix_sorters PRIVATE warpbook_test_support warpbook_primitives
                                            warpbook_warnings)
