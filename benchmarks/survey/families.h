// The calls that the survey draws from. A primitive joins with a file in families/, named here.
#pragma once

#include "case.h"

namespace survey {

Variants histogram_variants();
Variants quantile_variants();
Variants radix_sort_variants();
Variants reduce_variants();
Variants runs_variants();
Variants sampling_variants();
Variants scan_variants();
Variants segmented_variants();
Variants segmented_sort_variants();
Variants select_variants();
Variants top_k_variants();

inline Variants all_variants() {
  Variants all;
  for (const Variants& family :
       {histogram_variants(), quantile_variants(), radix_sort_variants(), reduce_variants(),
        runs_variants(), sampling_variants(), scan_variants(), segmented_variants(),
        segmented_sort_variants(), select_variants(), top_k_variants()}) {
    all.insert(all.end(), family.begin(), family.end());
  }
  return all;
}

}  // namespace survey
