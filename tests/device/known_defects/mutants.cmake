# A result that is neither right nor the described fault must fail.
add_mutant(test_known_defects_algorithms other_fault IN tests/device/known_defects/histograms.cuh
           ARGS --filter histogram_signed_bytes CAUGHT_BY "neither right nor known defect 16"
           REPLACE "4, -40, 40)" WITH "4, -40, 20)")
