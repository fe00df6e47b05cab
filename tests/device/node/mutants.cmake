# One multiprocessor flips the lowest bit of a block's results. The test must name it, and no other.
add_mutant(test_node_every_multiprocessor one_is_wrong IN tests/device/node/survey.cuh
           CAUGHT_BY "case rank failed: multiprocessor 1 differs"
           REPLACE "if (threadIdx.x == 0) placements"
           WITH "if (threadIdx.x == 0 && start == 1) *reinterpret_cast<char*>(results + blockIdx.x * Work::result_count) ^= 1;
                 if (threadIdx.x == 0) placements")
# The same in a sum of doubles, where it stays within the host's tolerance.
add_mutant(test_node_every_multiprocessor one_rounds_wrongly ARGS --filter reduce
           CAUGHT_BY "case reduce failed: multiprocessor 1 differs"
           REPLACE "*sum = total;"
           WITH "*sum = node_test::own_multiprocessor() == 1 ? nextafter(total, 0.0) : total;")

# One bit of one unit's results, on one multiprocessor, by chance once in a million operations.
set(flip [[[] {
#ifdef __CUDA_ARCH__
             unsigned multiprocessor = 0;
             asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
             return multiprocessor == 1 && test_util::random_word(clock64(), threadIdx.x) % 1000000 == 0;
#else
             return false;
#endif
           }()]])
add_mutant(test_node_arithmetic rare_float_bit IN tests/device/node/scalar_units.cuh
           CAUGHT_BY "case fp64 failed: multiprocessor 1 differs"
           REPLACE "digest.add(a * b);"
           WITH "digest.add(from_bits<T>(from_bits<Bits>(a * b) ^ Bits(sizeof(T) == 8 && ${flip})));")
add_mutant(test_node_arithmetic rare_tensor_bit IN tests/device/node/tensor_units.cuh
           CAUGHT_BY "case tensor_fp16 failed: multiprocessor 1 differs"
           REPLACE [[MMA_2_1("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32");]]
           WITH "MMA_2_1(\"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32\"); x.c[2] ^= ${flip};")
# The same wrong result on every multiprocessor, which only the host can tell.
add_mutant(test_node_arithmetic all_alike IN tests/device/node/tensor_units.cuh ARGS --filter tensor_int8
           CAUGHT_BY "beside the host's" REPLACE "s8.s8.s32" WITH "u8.s8.s32")
