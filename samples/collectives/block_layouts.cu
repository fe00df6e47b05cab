// Turns one tile of RGB pixels into BGR three times: loaded blocked, striped and warp-striped. It
// shows which thread gets which values, and how many sectors of memory a warp's load touches.
//
//   nvcc -Icommon samples/collectives/block_layouts.cu -o block_layouts

#include <algorithm>
#include <cstdint>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <iostream>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "test_util.h"

constexpr int warp_threads = 32;
constexpr int block_threads = 64;
constexpr int channels = 3;  // A thread's items. Blocked, they are one pixel.
constexpr int padding = -1;

enum class Layout : std::uint8_t { blocked, striped, warp_striped };

// `as_loaded` gets each thread's items before any exchange, to be shown.
__global__ void rgb_to_bgr(const int* rgb, int count, Layout layout, int* as_loaded, int* bgr) {
  using Load = cub::BlockLoad<int, block_threads, channels, cub::BLOCK_LOAD_DIRECT>;
  using LoadStriped = cub::BlockLoad<int, block_threads, channels, cub::BLOCK_LOAD_STRIPED>;
  using Exchange = cub::BlockExchange<int, block_threads, channels>;
  using Store = cub::BlockStore<int, block_threads, channels, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    LoadStriped::TempStorage load_striped;
    Exchange::TempStorage exchange;
    Store::TempStorage store;
  } storage;

  // Blocked: a thread reads neighbouring values. Striped: neighbouring threads do, so each load is
  // coalesced. Warp-striped: the same within each warp's own part of the tile.
  int items[channels];
  if (layout == Layout::blocked) {
    Load(storage.load).Load(rgb, items, count, padding);
  } else if (layout == Layout::striped) {
    LoadStriped(storage.load_striped).Load(rgb, items, count, padding);
  } else {
    cub::LoadDirectWarpStriped(threadIdx.x, rgb, items, count, padding);
  }
  for (int i = 0; i < channels; ++i) as_loaded[threadIdx.x * channels + i] = items[i];
  __syncthreads();

  // The usual mistake is to go on as if striped items were blocked. Nothing in their type tells,
  // and a sum would not notice, but a scan, a sort or this swap gets the wrong neighbours.
  if (layout == Layout::striped) Exchange(storage.exchange).StripedToBlocked(items, items);
  if (layout == Layout::warp_striped) Exchange(storage.exchange).WarpStripedToBlocked(items, items);
  __syncthreads();

  int pixel[channels] = {items[2], items[1], items[0]};

  // The TRANSPOSE algorithms are an exchange and a striped access in one call. BlockLoad has them
  // too.
  Store(storage.store).Store(bgr, pixel, count);
}

// Memory is read in sectors of 32 bytes. This counts them for warp 0's first load.
std::size_t sectors_touched(const std::vector<int>& as_loaded) {
  std::set<std::size_t> sectors;
  for (std::size_t lane = 0; lane < warp_threads; ++lane) {
    const int index = as_loaded[lane * channels];
    if (index != padding) sectors.insert(index * sizeof(int) / 32);
  }
  return sectors.size();
}

// Thread t's item i is value t * thread_step + i * item_step of its group's part of the tile.
std::vector<int> expected_items(int count, int group_threads, int thread_step, int item_step) {
  std::vector<int> items;
  for (int thread = 0; thread < block_threads; ++thread) {
    const int in_group = thread % group_threads;
    for (int i = 0; i < channels; ++i) {
      const int index = (thread - in_group) * channels + in_group * thread_step + i * item_step;
      items.push_back(index < count ? index : padding);
    }
  }
  return items;
}

void convert_and_show(const std::string& name, Layout layout, int count,
                      const std::vector<int>& expected_as_loaded) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);  // Each value says where it came from.
  const test_util::DeviceBuffer<int> rgb(values);
  const test_util::DeviceBuffer<int> as_loaded(expected_as_loaded.size());
  const test_util::DeviceBuffer<int> bgr(count);
  rgb_to_bgr<<<1, block_threads>>>(rgb.data(), count, layout, as_loaded.data(), bgr.data());
  WARPBOOK_CHECK(cudaGetLastError());

  for (auto pixel = values.begin(); pixel != values.end(); pixel += channels) {
    std::reverse(pixel, pixel + channels);
  }
  const std::vector<int> items = as_loaded.to_host();
  test_util::expect_equal("items, loaded " + name, items, expected_as_loaded);
  test_util::expect_equal("BGR, loaded " + name, bgr.to_host(), values);

  std::cout << name << ": a warp's load touches " << sectors_touched(items) << " sectors\n";
  for (const std::ptrdiff_t thread : {0, 1, warp_threads}) {
    const auto first = items.begin() + thread * channels;
    std::cout << test_util::first_few(test_util::concat("  thread ", thread),
                                      std::vector<int>(first, first + channels));
  }
}

int main(int argc, char** argv) {
  int pixels = 53;
  test_util::Program program("Loads one tile blocked, striped and warp-striped, with CUB.");
  program.add_number("--size", pixels, "how many pixels", 1, block_threads);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const int count = pixels * channels;
    std::cout << count << " values in a tile of " << block_threads * channels << "; " << padding
              << " is padding\n";
    convert_and_show("blocked", Layout::blocked, count,
                     expected_items(count, block_threads, channels, 1));
    convert_and_show("striped", Layout::striped, count,
                     expected_items(count, block_threads, 1, block_threads));
    convert_and_show("warp-striped", Layout::warp_striped, count,
                     expected_items(count, warp_threads, 1, warp_threads));
  });
}
