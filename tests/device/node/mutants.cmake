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
