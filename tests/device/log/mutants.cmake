add_mutant(printf_log unsorted CAUGHT_BY "lines: 10 of 10" REPLACE "all.sort();" WITH "")
add_mutant(test_log_lines flat_block IN common/warpbook/detail/log/append.cuh
           ARGS --filter positions CAUGHT_BY "lines: "
           REPLACE "threadIdx.z * blockDim.y + threadIdx.y" WITH "threadIdx.y")
add_mutant(test_log_buffer last_unit_unused IN common/warpbook/detail/log/append.cuh
           ARGS --filter two_warps CAUGHT_BY "unreadable bytes: "
           REPLACE "<= buffer.capacity" WITH "< buffer.capacity")
add_mutant(test_log_buffer silent_drop IN common/warpbook/detail/log/append.cuh
           ARGS --filter two_warps CAUGHT_BY "kept and dropped records in "
           REPLACE "fetch_add(1," WITH "fetch_add(0,")
