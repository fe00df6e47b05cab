#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../../top_k_peers.cuh"
#include "top_k.cuh"

namespace survey {

template <class Key>
void add_top_k_peers(Trial& trial, const Key* keys, int rows, int k, bool must_sort) {
  const std::size_t slots = std::size_t{rows == 1 ? 2U : 1U} * rows * k;
  const int length = trial.drawn.size / rows;
  bench::TopKPeers<Key> peers{
      keys, {rows, length, k}, trial.array<Key>(slots), trial.array<int>(slots), trial.stream};
  peers.add_for_any_length();
  // A drawn length is not known at compile time, so the least of a few bounds chooses the kernel.
  if constexpr (std::is_same_v<Key, float>) {
    peers.template add_batched_up_to<256>() || peers.template add_batched_up_to<1024>() ||
        peers.template add_batched_up_to<4096>() || peers.template add_batched_up_to<8192>();
  }
  for (const bench::TopKPeer& peer : peers.all) {
    if (peer.sorts || !must_sort) trial.add_peer(peer.name, peer.call);
  }
}

template void add_top_k_peers(Trial&, const float*, int, int, bool);
template void add_top_k_peers(Trial&, const std::uint32_t*, int, int, bool);

}  // namespace survey
