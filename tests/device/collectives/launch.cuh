// The shapes that the collectives are tried in, and one way to launch them all.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/guarded.h"
#include "support/suite.h"
#include "test_util.h"

namespace collectives_test {

// A shape at run time, so that the host's side of a test is compiled once for all of them.
struct Tile {
  dim3 block;
  std::size_t items;  // Of each thread.

  [[nodiscard]] std::size_t threads() const { return std::size_t{block.x} * block.y * block.z; }
  [[nodiscard]] std::size_t size() const { return threads() * items; }
  [[nodiscard]] std::string name() const {
    return test_util::concat(block.x, 'x', block.y, 'x', block.z, "/items=", items);
  }
};

template <int Items, int X, int Y = 1, int Z = 1>
struct Shape {
  static constexpr int items = Items;
  static constexpr int x = X;
  static constexpr int y = Y;
  static constexpr int z = Z;
  static constexpr int threads = X * Y * Z;
  static constexpr int size = threads * Items;
  static Tile tile() { return {dim3(X, Y, Z), Items}; }
};

// CUB splits a warp only into a power of two of lanes. Any other width gets a block to itself.
template <int Width>
using LogicalWarps = Shape<1, Width, (Width & (Width - 1)) == 0 ? 64 / Width : 1>;

template <class In, class Out = In>
using Kernel = void (*)(const In*, Out*);

template <class In, class Out>
std::vector<Out> launch(Kernel<In, Out> kernel, std::size_t blocks, dim3 block,
                        const std::vector<In>& host_inputs, std::size_t output_count) {
  const test_util::DeviceBuffer<In> inputs(host_inputs);
  const support::Guarded<Out> outputs(output_count, 0);
  kernel<<<blocks, block>>>(inputs.data(), outputs.data());
  support::finish_kernels();
  return outputs.to_host();
}

// Adds PREFIX/SHAPE, a case that calls check(kernel, tile, seed).
template <class Check, class KernelPointer>
void add_case(support::Suite& suite, const std::string& prefix, Check* check, KernelPointer kernel,
              const Tile& tile) {
  suite.add(prefix + '/' + tile.name(), tile.size(),
            [=, &suite] { check(kernel, tile, suite.seed()); });
}

}  // namespace collectives_test
