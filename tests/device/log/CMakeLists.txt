add_library(log_units STATIC other_unit.cu switched_off.cu)
target_link_libraries(log_units PRIVATE warpbook_primitives warpbook_warnings)

warpbook_add_device_test(lines BUNDLE all LIBRARIES log_units LABELS quick)
warpbook_add_device_test(buffer BUNDLE all)
warpbook_add_device_test(fault BUNDLE all LABELS faults)
