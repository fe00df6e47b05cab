// CUB's top-k calls, in a file that includes nothing of warpbook's. They do less than ours: their
// results are unsorted, and they break ties as they please.
#pragma once

#include "../trial.cuh"

namespace survey {

// Adds those that this CCCL has for the shape.
template <class Key>
void add_top_k_peers(Trial& trial, const Key* keys, int rows, int k);

}  // namespace survey
