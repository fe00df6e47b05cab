#include "device/radix_rank/kernels.cuh"

template std::vector<rank_test::Kernel> rank_test::kernels_of<rank_test::Algorithm::warpbook>();
