// Other libraries' top-k calls, in a file that includes nothing of warpbook's.
#pragma once

#include "../trial.cuh"

namespace survey {

// Adds those that this build has for the shape.
template <class Key>
void add_top_k_peers(Trial& trial, const Key* keys, int rows, int k, bool must_sort);

}  // namespace survey
