function(add_sampling_mutant fault header filter message)
  add_mutant(test_sampling_draws ${fault} IN common/warpbook/detail/sampling/${header} ARGS --filter ${filter}
             CAUGHT_BY "${message}" ${ARGN})
endfunction()
# Every token is one that may be drawn, so only their frequencies show it.
add_sampling_mutant(same_bits_each_attempt row_options.cuh frequencies/flat "chi-squared"
                    REPLACE "first_bits : generate(attempt)" WITH "first_bits : first_bits")
add_sampling_mutant(later_ties_weigh candidates.cuh rows/f32/1001 "may draw token"
                    REPLACE "cut_.logit : least_above" WITH "cut_.logit : fminf(cut_.logit, least_above)")
add_sampling_mutant(guess_trusted top_k_cut.cuh misleading_sample "may draw token"
                    REPLACE "(kth) < row_.key_of" WITH "(kth) <= row_.key_of")
add_sampling_mutant(one_too_many short_list.cuh rows/f32/1001 "may draw token" REPLACE "rank < k ?" WITH "rank <= k ?")
