# What a primitive cannot serve must stop the compiler, with our message.

# Options for nvcc follow.
function(expect_refusals name source)
  warpbook_add_check(test.compile_error.${name} LABELS cpu test usage
                     COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/refusals.sh"
                             "${CMAKE_CURRENT_SOURCE_DIR}/${source}" ${_warpbook_nvcc} ${ARGN})
endfunction()

expect_refusals(primitives primitives.cu)
expect_refusals(log log.cu)
expect_refusals(log_checked_when_off log.cu -DWARPBOOK_NO_LOG)

warpbook_add_check(test.log.compiled_away LABELS cpu test log
                   COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/no_log.sh" ${_warpbook_nvcc}
                           "${CMAKE_CURRENT_SOURCE_DIR}/log.cu")

warpbook_add_check(test.usage.user_types LABELS cpu test usage
                   COMMAND ${_warpbook_nvcc} -ptx -o /dev/null "${CMAKE_CURRENT_SOURCE_DIR}/user_types.cu")
