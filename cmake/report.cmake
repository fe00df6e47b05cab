# The table that closes a configure: what is built, what is left out, and why.

function(_warpbook_report part state)
  string(SUBSTRING "${part}:                    " 0 20 label)
  set_property(GLOBAL APPEND_STRING PROPERTY _warpbook_report "\n     ${label}${state}")
endfunction()

function(_warpbook_print_report)
  get_property(report GLOBAL PROPERTY _warpbook_report)
  message(STATUS "Warpbook${report}")
endfunction()
