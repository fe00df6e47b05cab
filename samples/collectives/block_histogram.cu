// Counts the grey levels of an image with cub::BlockHistogram in a 2-D block, once by each of its
// algorithms.
//
//   nvcc -Icommon samples/collectives/block_histogram.cu -o block_histogram

#include <cstddef>
#include <cstdint>
#include <cub/block/block_histogram.cuh>
#include <iostream>
#include <string>
#include <vector>

#include "reference/collectives.h"
#include "test_util.h"

constexpr int levels = 256;
constexpr int block_x = 32;
constexpr int block_y = 4;
constexpr int pixels_per_thread = 8;  // One below another, so that a warp reads along a row.
constexpr int tile_height = block_y * pixels_per_thread;

// Adds to `counts`. Each block takes a tile of 32 by 32 pixels.
template <cub::BlockHistogramAlgorithm Algorithm>
__global__ void count_levels(const std::uint8_t* image, int width, int height, unsigned* counts) {
  // The usual mistake is to give CUB block_x * block_y threads and no Y. It compiles, but every row
  // of threads then takes itself for the first.
  using Histogram =
      cub::BlockHistogram<std::uint8_t, block_x, pixels_per_thread, levels, Algorithm, block_y>;
  __shared__ typename Histogram::TempStorage storage;
  __shared__ unsigned tile_counts[levels];

  // BlockHistogram counts a whole tile, always. So pad with black, and take that off afterwards.
  const int left = blockIdx.x * block_x;
  const int top = blockIdx.y * tile_height;
  const int x = left + threadIdx.x;
  std::uint8_t pixels[pixels_per_thread];
  for (int i = 0; i < pixels_per_thread; ++i) {
    const int y = top + threadIdx.y * pixels_per_thread + i;
    pixels[i] = x < width && y < height ? image[static_cast<std::size_t>(y) * width + x] : 0;
  }
  const int padded =
      block_x * tile_height - min(width - left, block_x) * min(height - top, tile_height);

  Histogram(storage).Histogram(pixels, tile_counts);
  __syncthreads();  // It returns while other threads are still counting.

  const int thread = threadIdx.y * block_x + threadIdx.x;
  for (int level = thread; level < levels; level += block_x * block_y) {
    const unsigned count = tile_counts[level] - (level == 0 ? padded : 0);
    if (count > 0) atomicAdd(&counts[level], count);
  }
}

template <cub::BlockHistogramAlgorithm Algorithm>
void count_and_check(const std::string& how, const test_util::DeviceBuffer<std::uint8_t>& image,
                     int width, int height, const std::vector<unsigned>& expected) {
  test_util::DeviceBuffer<unsigned> counts(levels);
  counts.fill_bytes(0);
  const dim3 grid((width + block_x - 1) / block_x, (height + tile_height - 1) / tile_height);
  count_levels<Algorithm>
      <<<grid, dim3(block_x, block_y)>>>(image.data(), width, height, counts.data());
  WARPBOOK_CHECK(cudaGetLastError());

  const std::vector<unsigned> actual = counts.to_host();
  test_util::expect_equal("counts " + how, actual, expected);
  std::cout << test_util::first_few("counts " + how, actual);
}

int main(int argc, char** argv) {
  int width = 641;
  int height = 479;
  std::uint64_t seed = 1;
  test_util::Program program("Counts an image's grey levels with cub::BlockHistogram.");
  constexpr int longest_side = 65535;  // So that no count passes 32 bits.
  program.add_number("--size", width, "the image's width", 1, longest_side);
  program.add_number("--height", height, "its height", 1, longest_side);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const std::size_t count = static_cast<std::size_t>(width) * height;
    const double bytes = test_util::bytes_of<std::uint8_t>(count);
    test_util::require_memory(bytes, bytes);
    std::vector<std::uint8_t> host_image = test_util::random_values<std::uint8_t>(count, seed);
    for (std::uint8_t& pixel : host_image) pixel = pixel * pixel / (levels - 1);  // Mostly dark.

    const test_util::DeviceBuffer<std::uint8_t> image(host_image);
    const std::vector<unsigned> expected = reference::histogram(host_image, levels);
    std::cout << width << " by " << height << " pixels\n";
    // Atomics slow down when many pixels are alike. Sorting takes as long on any image.
    count_and_check<cub::BLOCK_HISTO_ATOMIC>("by atomics", image, width, height, expected);
    count_and_check<cub::BLOCK_HISTO_SORT>("by sorting", image, width, height, expected);
  });
}
