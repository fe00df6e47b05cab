#include "device/radix_rank/kernels.cuh"

namespace rank_test {

template std::vector<Kernel> kernels_of<Algorithm::basic>();
template std::vector<Kernel> kernels_of<Algorithm::memoize>();

}  // namespace rank_test
