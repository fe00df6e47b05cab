add_library(log_units STATIC other_unit.cu switched_off.cu)
target_link_libraries(log_units PRIVATE warpbook_primitives warpbook_warnings)

warpbook_add_device_test(lines LIBRARIES log_units)
warpbook_add_device_test(buffer)
warpbook_add_device_test(fault LABELS faults)
