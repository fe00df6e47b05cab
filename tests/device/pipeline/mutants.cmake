foreach(program IN ITEMS pipeline_thrust pipeline_thrust_cpu)
  add_mutant(${program} nan CAUGHT_BY "FFT(x) of signal 0"
             REPLACE "return Complex(sum);" WITH "return item == 7 ? Complex(NAN) : Complex(sum);")
endforeach()
add_mutant(pipeline_libraries dropped_tail CAUGHT_BY "scan of signal 0: 1 of 200"
           REPLACE "count = 2 * n_ * batch_" WITH "count = 2 * n_ * batch_ - 1")
add_mutant(test_pipeline_stages wrong_stream IN tests/device/pipeline/chain.cuh
           ARGS --filter slow_producer CAUGHT_BY "FFT(x) of signal 0"
           REPLACE "WARPBOOK_CHECK(cufftSetStream(plan_, stream));" WITH "")
add_mutant(pipeline_fused wrong_kind CAUGHT_BY "scan of signal 0: "
           REPLACE "kind = job.exclusive ?" WITH "kind = !job.exclusive ?")
add_mutant(pipeline_fused one_segment ARGS --size 37 --batch 5 CAUGHT_BY "scan of signal 1: "
           REPLACE "rows(job.batch, 2 * job.n)" WITH "rows(1, job.batch * 2 * job.n)")
add_mutant(test_pipeline_block_fft coarse_twiddles IN common/warpbook/block/fft.cuh
           ARGS --filter 4096x1/random CAUGHT_BY "spectra (error "
           REPLACE "-2.0 * steps" WITH "-2.0000005 * steps")
add_mutant(test_pipeline_fused dropped_warp IN common/warpbook/detail/fused_pipeline/kernel.cuh
           ARGS --filter 100/inclusive CAUGHT_BY "scan of signal 3: "
           REPLACE "earlier < warp;" WITH "earlier + 1 < warp;")
add_mutant(block_fft blocked_layout CAUGHT_BY "frequencies: "
           REPLACE "frequency = threadIdx.x + i * Fft::threads_per_signal" WITH "frequency = threadIdx.x * Fft::values_per_thread + i")
