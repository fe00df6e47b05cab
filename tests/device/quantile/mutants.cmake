add_mutant(quantile_device wrong_method ARGS --size 20000 --method lower CAUGHT_BY "quantiles: "
           REPLACE "return warpbook::QuantileMethod::lower" WITH "return warpbook::QuantileMethod::higher")
function(add_quantile_mutant fault header filter)
  add_mutant(test_quantile_stages ${fault} IN common/warpbook/detail/${header} ARGS --filter ${filter}
             CAUGHT_BY " levels of " ${ARGN})
endfunction()
add_quantile_mutant(no_next_value quantile/request.cuh short/37x25 REPLACE "has_next ? 1 : 0" WITH "has_next ? 0 : 0")
add_quantile_mutant(negative_nan_is_least core/float_order.cuh short/37x25
                    REPLACE "= canonical_bits<Float>" WITH "= bits > 0xFF800000 ? bits : canonical_bits<Float>")
add_quantile_mutant(nans_uncounted radix_select/sieve.cuh rare_nans REPLACE "greatest == Order::worst" WITH "greatest == 1")
add_quantile_mutant(miss_unnoticed radix_select/job.cuh missed_pivots REPLACE "ranks.first < lowest" WITH "false")
add_quantile_mutant(bin_off_by_one radix_select/ranks.cuh medium/3x4096 REPLACE "lower <= rank ?" WITH "lower < rank ?")
