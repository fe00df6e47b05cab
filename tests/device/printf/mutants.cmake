foreach(program IN ITEMS printf_thrust printf_thrust_cpu)
  add_mutant(${program} dropped_tail CAUGHT_BY "values: 1 missing (-) and 0 extra"
             REPLACE "blocks * block_threads," WITH "blocks * block_threads - 1,")
endforeach()
add_mutant(printf_grid duplicated_line CAUGHT_BY "positions: 0 missing (-) and 1 extra"
           REPLACE "const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;"
           WITH [[const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
                  if (x + y + z == 0) printf("[0, 0]:\t\tx = 0, y = 0, z = 0\n");]])
add_mutant(printf_nvrtc off_by_one CAUGHT_BY "values: 11 missing (-) and 11 extra"
           REPLACE "+ index.x;" WITH "+ index.x + 1;")
add_mutant(printf_fifo dropped_tail CAUGHT_BY "lines: 1 missing (-) and 0 extra"
           REPLACE "line < lines" WITH "line < lines - 1")
add_mutant(printf_fifo wrong_survivors ARGS --fifo-bytes 1048576
           CAUGHT_BY "not true: some lines arrived whole" REPLACE "3 * line + 2" WITH "3 * line + 3")
add_mutant(test_printf_lines wrong_return ARGS --filter grid/rotated CAUGHT_BY "return values: 1 of"
           REPLACE [[returns[thread] = printf("%s|]]
           WITH [[returns[thread] = (thread == 9) + printf("%s|]])
add_mutant(test_printf_formats flipped_width ARGS --filter %s/ CAUGHT_BY "lines: "
           REPLACE "printf(call.format, call.star_width" WITH "printf(call.format, -call.star_width")
add_mutant(test_printf_flush flush_left_out ARGS --filter device_synchronize
           CAUGHT_BY "not true: the line arrived at the flush point"
           REPLACE "WARPBOOK_CHECK(cudaDeviceSynchronize());" WITH "")
add_mutant(printf_hip characters_on_nvidia CAUGHT_BY "return values: " REPLACE "test_util::is_hip_on_amd ?" WITH "true ?")
