# One multiprocessor flips one bit of a block's results. The test must name it, and no other.
add_mutant(test_node_every_multiprocessor one_is_wrong IN tests/device/node/survey.cuh
           CAUGHT_BY "case rank failed: multiprocessor 1 differs from the host"
           REPLACE "if (threadIdx.x == 0) placements"
           WITH "if (threadIdx.x == 0 && start == 1) reinterpret_cast<char*>(results + blockIdx.x * Work::result_count)[3] ^= 1;
                 if (threadIdx.x == 0) placements")
