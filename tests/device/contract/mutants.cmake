# Never plant shared scratch, or leave out its zeroing: either can hang the GPU.
add_mutant(test_contract_reduce negative_count IN common/warpbook/detail/core/count.cuh
           ARGS --filter u8_to_u64/device_count/1001 CAUGHT_BY "given as -1 on the device"
           REPLACE "is_negative ? 0 : " WITH "")
add_mutant(test_contract_reduce wide_count_unsigned IN common/warpbook/detail/core/count.cuh
           ARGS --filter u8_to_u64/device_count/1001 CAUGHT_BY "given as -1 on the device"
           REPLACE "source.is_signed_ &&" WITH "source.is_signed_ && source.bytes_ == 4 &&")
add_mutant(test_contract_reduce narrow_count_signed IN common/warpbook/detail/core/count.cuh
           ARGS --filter u8_to_u64/device_count/1001 CAUGHT_BY "given as 4294967295 on the device"
           REPLACE "source.is_signed_ &&" WITH "(source.is_signed_ || source.bytes_ == 4) &&")
add_mutant(test_contract_reduce overlap_accepted IN common/warpbook/detail/core/spans.h
           ARGS --filter u8_to_u64/refusals CAUGHT_BY "an output at an input"
           REPLACE "usable && !span.overlaps(other)" WITH "usable")
add_mutant(test_contract_reduce older_error_erased IN common/warpbook/detail/core/launcher.cuh
           ARGS --filter u8_to_u64/older_error CAUGHT_BY "not true: the error is still there"
           REPLACE "config.stream = stream_;" WITH "config.stream = stream_, cudaGetLastError();")
add_mutant(test_contract_exact_sum dropped_head IN common/warpbook/detail/core/grid_stride.cuh
           ARGS --filter f64/guarded/1001 CAUGHT_BY "wrong results of 1001 items at offset 1"
           REPLACE "threadIdx.x < head" WITH "false")
add_mutant(test_contract_scan initial_value_lost IN common/warpbook/detail/scan/maybe_total.cuh
           ARGS --filter exclusive_i16_to_i64/guarded/1001 CAUGHT_BY "wrong results of 1001 items"
           REPLACE "initial != nullptr};" WITH "false};")
add_mutant(test_contract_fused_pipeline narrowed_index IN common/warpbook/detail/fused_pipeline/kernel.cuh
           ARGS --filter past_32_bits CAUGHT_BY "items counted on the host: 1 of 1"
           REPLACE "const std::uint64_t first =" WITH "const unsigned first =")
add_mutant(test_contract_shared_limit exact_limit IN common/warpbook/detail/core/device_limits.cuh
           ARGS --filter one_limit CAUGHT_BY "the limit: 1 of 1"
           REPLACE "max_shared_bytes() - static_bytes" WITH "bytes")
# The case stops at this check, before it launches the graph.
add_mutant(test_contract_workspace captured_memory_freed IN common/warpbook/workspace.h
           ARGS --filter lifetimes CAUGHT_BY "MiB held after outgrowing"
           REPLACE "memory_.outgrown.push_back(memory_.general)" WITH "release(memory_.general)")
add_mutant(test_contract_workspace nothing_kept IN common/warpbook/detail/core/workspace_memory.h
           ARGS --filter kept_memory CAUGHT_BY "256 MiB are kept" REPLACE "threshold = max_kept_bytes" WITH "threshold = 0")
