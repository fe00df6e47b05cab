#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../../cub_top_k.cuh"
#include "top_k.cuh"

namespace survey {

template <class Key>
void add_top_k_peers([[maybe_unused]] Trial& trial, [[maybe_unused]] const Key* keys,
                     [[maybe_unused]] int rows, [[maybe_unused]] int k) {
#if CUB_VERSION >= 300200
  const std::size_t slots = static_cast<std::size_t>(rows) * k;
  const bench::CubTopK<Key> top_k{keys,
                                  {rows, trial.drawn.size / rows, k},
                                  trial.array<Key>(slots),
                                  trial.array<int>(slots),
                                  trial.stream};
  if (rows == 1) trial.add_peer("DeviceTopK", top_k.of_one_row());
#endif
#if CUB_VERSION >= 300500
  // A drawn length is not known at compile time, so the least of a few bounds chooses the kernel.
  if constexpr (std::is_same_v<Key, float>) {
    const auto add_up_to = [&](auto bound) {
      constexpr int most = decltype(bound)::value;
      if (top_k.shape.length > most) return false;
      const cuda::args::immediate length{top_k.shape.length, cuda::args::bounds<1, most>()};
      trial.add_peer("DeviceBatchedTopK", top_k.template of_rows<most>(length));
      return true;
    };
    add_up_to(std::integral_constant<int, 256>{}) ||
        add_up_to(std::integral_constant<int, 1024>{}) ||
        add_up_to(std::integral_constant<int, 4096>{}) ||
        add_up_to(std::integral_constant<int, 8192>{});
  }
#endif
}

template void add_top_k_peers(Trial&, const float*, int, int);
template void add_top_k_peers(Trial&, const std::uint32_t*, int, int);

}  // namespace survey
