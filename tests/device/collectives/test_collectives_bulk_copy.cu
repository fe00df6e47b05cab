// libcu++'s copies between global and shared memory on sm_90 move exactly their bytes, through
// several phases of one barrier.

#include <cstddef>
#include <cstdint>
#include <cuda/barrier>
#include <cuda/ptx>
#include <string>
#include <vector>

#include "support/block.cuh"
#include "support/guarded.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

constexpr int tile_bytes = 16384;
constexpr int least = 16;  // Bytes in a bulk copy, and its alignment.

enum class Way : std::uint8_t {
  announced,   // memcpy_async_tx, whose caller tells the barrier how many bytes to wait for.
  aligned,     // memcpy_async, told that all is aligned, and so free to copy in bulk.
  bulk_store,  // As the first, and back out by a bulk copy too.
};

// Copies `bytes` through shared memory, `chunk` at a time.
__global__ void copy_through_shared(Way way, const std::uint8_t* from, int bytes, int chunk,
                                    std::uint8_t* to) {
  __shared__ alignas(16) std::uint8_t tile[tile_bytes];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barriers[1];  // clang refuses a lone one.
  auto& is_full = barriers[0];
  support::poison_storage(tile);
  if (threadIdx.x == 0) init(&is_full, 1);
  cuda::ptx::fence_proxy_async();
  __syncthreads();

  for (int first = 0; first < bytes; first += chunk) {
    const int size = min(chunk, bytes - first);
    if (threadIdx.x == 0 && way == Way::aligned) {
      cuda::memcpy_async(tile, from + first, cuda::aligned_size_t<16>(size), is_full);
      static_cast<void>(is_full.arrive());
    } else if (threadIdx.x == 0) {
      cuda::device::memcpy_async_tx(tile, from + first, cuda::aligned_size_t<16>(size), is_full);
      static_cast<void>(cuda::device::barrier_arrive_tx(is_full, 1, size));
    }
    is_full.wait_parity(first / chunk % 2 == 1);

    if (way != Way::bulk_store) {
      for (int i = threadIdx.x; i < size; i += blockDim.x) to[first + i] = tile[i];
    } else if (threadIdx.x == 0) {
      cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, to + first, tile,
                               size);
      cuda::ptx::cp_async_bulk_commit_group();
      cuda::ptx::cp_async_bulk_wait_group(cuda::ptx::n32_t<0>{});
    }
    __syncthreads();
  }
}

// Four whole chunks and then the least that can be copied, at an address aligned to no more than
// that.
void check(const support::Suite& suite, Way way, int chunk) {
  if (suite.device().major < 9) throw support::CannotRun("bulk copies need sm_90 or later");
  const auto bytes = test_util::random_values<std::uint8_t>(4 * chunk + least, suite.seed());
  const support::Guarded<std::uint8_t> from(bytes, least);
  const support::Guarded<std::uint8_t> to(bytes.size(), least);
  copy_through_shared<<<1, 65>>>(way, from.data(), bytes.size(), chunk, to.data());
  support::finish_kernels();
  test_util::expect_equal("copied bytes", to.to_host(), bytes);
}

void add_way(support::Suite& suite, const std::string& name, Way way) {
  for (const int chunk : {least, 3 * least, 1024 - least, tile_bytes}) {
    suite.add(test_util::concat(name, '/', chunk, "_bytes"), chunk,
              [=, &suite] { check(suite, way, chunk); });
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks asynchronous copies to and from shared memory. Needs sm_90.");
  add_way(suite, "announced", Way::announced);
  add_way(suite, "aligned", Way::aligned);
  add_way(suite, "bulk_store", Way::bulk_store);
  return suite.run(argc, argv);
}
