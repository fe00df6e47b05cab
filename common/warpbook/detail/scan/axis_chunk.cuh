// One thread's chunk in a scan of equal rows or along an axis, in shared memory.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/axis/chunk_tree.cuh"
#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/scan/axis_look_back.cuh"
#include "warpbook/detail/scan/float_sums.cuh"
#include "warpbook/detail/scan/maybe_total.cuh"

namespace warpbook::detail {

// The two places for a chunk's results. Each takes them in order.
template <class Staged>
struct ToSlots {
  axis::Slot<Staged>* next;
  unsigned step;

  template <class Total>
  __device__ __forceinline__ void operator()(const Total& result) {
    *next = {{detail::convert<Staged>(result)}};
    next += step;
  }
};

template <class Result, class Output>
struct ToArray {
  Output first;
  std::uint64_t step;
  std::uint64_t offset = 0;

  template <class Total>
  __device__ __forceinline__ void operator()(const Total& result) {
    *detail::advanced(first, offset) = detail::convert<Result>(result);
    offset += step;
  }
};

// For a chunk with at least one value.
template <class Job, class Op>
class ChunkScan {
  using Total = typename Job::Total;
  using Slot = axis::Slot<typename Job::Staged>;
  using Chunks = axis::ChunkTree<Total>;

 public:
  // An exclusive scan's initial value goes into a column's first chunk, so every later total holds
  // it too.
  __device__ ChunkScan(const Job& job, const Slot* values, const axis::Chunk& chunk, unsigned layer,
                       Op op)
      : job_(job),
        values_(values),
        chunk_(chunk),
        layer_(layer),
        initial_{job.initial.value, job.initial.exists && layer == 0 && chunk.index == 0},
        op_(op) {}

  __device__ __forceinline__ Total total() {
    Total total = initial_.then(next_value(), op_);
#pragma unroll 2 * batch
    for (unsigned i = 1; i < chunk_.count; ++i) total = op_(total, next_value());
    return total;
  }

  // `of_layers` is the column's prefix on the lowest level of its layers' tree. Each next level's
  // is a tile's width further on.
  template <class Sink>
  __device__ __forceinline__ void scan(const Chunks& chunks, const Total* of_layers, Sink sink) {
    if constexpr (sums_floats<Total, Op>) {
      if (job_.chunk_levels + job_.levels <= 1) return sum<1>(chunks, of_layers, sink);
      sum<5>(chunks, of_layers, sink);
    } else if constexpr (std::is_integral_v<Total>) {
      const MaybeTotal<Total> before = total_before(chunks, of_layers);
      walk(before, before.value, [](auto& /*totals*/) {}, sink);
    } else {
      // Combining `before` last rounds at its size only once.
      const MaybeTotal<Total> before = total_before(chunks, of_layers);
      const auto complete = [&](auto& totals) {
#pragma unroll
        for (Total& total : totals) total = before.then(total, op_);
      };
      walk({before.value, false}, before.value, complete, sink);
    }
  }

 private:
  static constexpr unsigned batch = sizeof(Total) <= 8 ? 4 : 1;

  template <unsigned Size>
  struct Batch {
    Total totals[Size];
  };

  __device__ __forceinline__ Total next_value() {
    const Slot value = *values_;
    values_ += job_.layout.value_step;
    return detail::convert<Total>(value.values[0]);
  }

  __device__ __forceinline__ MaybeTotal<Total> total_before(const Chunks& chunks,
                                                            const Total* of_layers) {
    MaybeTotal<Total> before = initial_;
#pragma unroll 1
    for (unsigned level = 0; level < job_.chunk_levels; ++level) {
      if (chunks.has_prefix(level)) before.prepend(chunks.prefix(level), op_);
    }
#pragma unroll 1
    for (unsigned level = 0; level < job_.levels; ++level) {
      if (LayerTree<Total>::earlier_siblings(layer_, level) == 0) continue;
      before.prepend(of_layers[level * job_.layout.tiling.columns], op_);
    }
    return before;
  }

  // The prefixes of the first Near levels, of the chunks' tree and then the layers', go into
  // registers.
  template <unsigned Near, class Sink>
  __device__ __forceinline__ void sum(const Chunks& chunks, const Total* of_layers, Sink sink) {
    const unsigned step = job_.layout.tiling.columns;
    const unsigned near_layers = min(Near - job_.chunk_levels, job_.levels);
    const unsigned first_far = near_layers * step;
    NestedPrefixes<Total, Near> prefixes{
        {}, of_layers + first_far, job_.levels - near_layers, step};
#pragma unroll
    for (unsigned level = 0; level < Near; ++level) {
      Total& prefix = prefixes.near[level];
      prefix = empty_sum<Total>;
      if (level < Chunks::max_levels && chunks.has_prefix(level)) prefix = chunks.prefix(level);
      const unsigned above = level - job_.chunk_levels;
      const unsigned slot = above * step;
      if (above < near_layers) prefix = of_layers[slot];
    }
    const Total start = initial_.exists ? initial_.value : empty_sum<Total>;
    walk({start, true}, prefixes.added_to(start), [&](auto& sums) { prefixes.add_to(sums); }, sink);
  }

  // Gives the sink the running totals from `running` on, after complete(totals). An exclusive scan
  // gives it `previous` first, and leaves out the last.
  template <class Complete, class Sink>
  __device__ __forceinline__ void walk(MaybeTotal<Total> running, Total previous, Complete complete,
                                       Sink sink) {
    const auto take = [&](auto own) {
#pragma unroll
      for (Total& total : own.totals) {
        total = running.then(next_value(), op_);
        running = {total, true};
      }
      complete(own.totals);
#pragma unroll
      for (const Total& total : own.totals) {
        sink(job_.initial.exists ? previous : total);
        previous = total;
      }
    };
    unsigned left = chunk_.count;
#pragma unroll 1
    do {
      take(Batch<1>{});
      --left;
    } while (left % batch != 0 || (batch == 1 && left > 0));
#pragma unroll 1
    for (; batch > 1 && left > 0; left -= batch) take(Batch<batch>{});
  }

  const Job& job_;
  const Slot* values_;
  axis::Chunk chunk_;
  unsigned layer_;
  MaybeTotal<Total> initial_;
  Op op_;
};

}  // namespace warpbook::detail
