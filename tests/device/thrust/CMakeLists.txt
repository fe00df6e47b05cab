warpbook_add_device_test(sort THRUST BUNDLE all LABELS quick)
foreach(part IN ITEMS search fold move zip comparators)
  warpbook_add_device_test(${part} THRUST BUNDLE all)
endforeach()
