foreach(part IN ITEMS sort search fold move)
  warpbook_add_device_test(${part} THRUST BUNDLE all)
endforeach()
