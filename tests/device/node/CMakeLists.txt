warpbook_add_device_test(every_multiprocessor LABELS quick)
warpbook_add_device_test(arithmetic OPTIMISE_HOST LABELS quick)
# wgmma is only in sm_90a's machine code. The PTX stays sm_90's, since later GPUs can run that.
set(architectures ${CMAKE_CUDA_ARCHITECTURES})
list(TRANSFORM architectures REPLACE "^90$" "90a-real;90-virtual")
list(TRANSFORM architectures REPLACE "^90-real$" "90a-real")
set_property(TARGET test_node_arithmetic PROPERTY CUDA_ARCHITECTURES ${architectures})
