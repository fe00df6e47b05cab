#include "device/radix_rank/kernels.cuh"

namespace rank_test {

template std::vector<Kernel> kernels_of<Algorithm::match>();
template std::vector<Kernel> kernels_of<Algorithm::early_counts_any>();
template std::vector<Kernel> kernels_of<Algorithm::early_counts_atomic_or>();
template std::vector<Kernel> kernels_of<Algorithm::warpbook>();

}  // namespace rank_test
