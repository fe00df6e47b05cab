# What a primitive cannot serve must stop the compiler, with our message.

set(compile ${_warpbook_nvcc} "${CMAKE_CURRENT_SOURCE_DIR}/misuse.cu")

function(expect_compile_error name macro arguments message)
  string(REPLACE "," "\\," arguments "${arguments}")  # nvcc splits a flag at each bare comma.
  warpbook_add_check(test.compile_error.${name} STDERR_CONTAINS "${message}" LABELS cpu test usage
                     COMMAND sh -c [[! "$@"]] sh ${compile} -ptx -o /dev/null "-D${macro}=${arguments}")
endfunction()

expect_compile_error(rank_threads RANK "1025,1,4" "needs a block of 1 to 1,024 threads")
expect_compile_error(rank_keys RANK "32,0,4" "needs at least one key a thread")
expect_compile_error(rank_bits RANK "32,1,9" "takes digits of 1 to 8 bits")
expect_compile_error(sort_key SORT "float2" "keys are integers of 8 to 64 bits, float or double")
expect_compile_error(sort_value SORT "int,float3" "trivially copyable, and of 1, 2, 4, 8 or 16 bytes")
expect_compile_error(argsort_index ARGSORT "short" "indices are integers of 32 or 64 bits")
expect_compile_error(fft_length FFT "200" "100, 1000, or a power of two from 16 to 8192")
expect_compile_error(fft_signals FFT "4096,3" "at most 8192 values in all")
expect_compile_error(reduce_identity REDUCE "1,result,cuda::std::bit_or<>{}" "pass an identity after the operator")
expect_compile_error(reduce_count REDUCE "result,result,warpbook::Sum{}" "pass warpbook::DeviceCount(pointer, bound)")
expect_compile_error(scan_result SCAN "std::array<char,129>" "of at most 128 bytes")
expect_compile_error(scan_shape SCAN_SHAPE "warpbook::RaggedSegments(values,1,1)" "call segmented_inclusive_scan")
expect_compile_error(segments_kind SEGMENTS "5" "Give the segments as warpbook::EqualRows(rows, length)")
expect_compile_error(segments_offsets SEGMENTS "warpbook::RaggedSegments<short>(narrow,1,1)"
                     "Offsets are integers of 32 or 64 bits")
expect_compile_error(runs_count RUNS "unique(keys,1,keys,narrow,workspace)"
                     "is written to an integer of 32 or 64 bits")
expect_compile_error(runs_size RUNS "reduce_by_key(keys,large,1,keys,large,keys,warpbook::Sum{},workspace)"
                     "together have at most 128 bytes")
expect_compile_error(top_k_index TOP_K "unsigned" "indices are signed integers of 32 or 64 bits")
expect_compile_error(bins_kind BINS "256" "Give the bins as warpbook::EvenBins(count, low, high)")
expect_compile_error(bins_edges BINS "warpbook::EdgeBins(edges,1)" "edges have a type that its values can have")

function(expect_bad_log name format arguments message)
  expect_compile_error(log_${name} LOG "\\\"${format}\\\"${arguments}" "${message}")
endfunction()
expect_bad_log(percent_n "%n" ",pointer" "%n is refused")
expect_bad_log(unknown "%hf" ",real" "a conversion that C17 does not define")
expect_bad_log(unfinished "100%" "" "ends inside a conversion")
expect_bad_log(too_few "%.*f" ",real" "needs more arguments")
expect_bad_log(too_many "%d" ",narrow,narrow" "uses fewer arguments")
expect_bad_log(wide_for_narrow "%d" ",wide" "needs an integer of at most 32 bits")
expect_bad_log(narrow_for_wide "%zu" ",narrow" "need an integer of 64 bits")
expect_bad_log(integer_for_float "%g" ",narrow" "needs a float or a double")
expect_bad_log(integer_for_pointer "%p" ",wide" "%p needs a pointer")
expect_bad_log(no_string "%d%s" ",narrow,pointer" "%s needs a pointer to char")
expect_compile_error(log_checked_when_off LOG_OFF "\\\"%d\\\",real" "at most 32 bits")
warpbook_add_check(test.log.compiled_away LABELS cpu test log
                   COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/no_log.sh" ${compile} "-DLOG=\\\"text\\\"")

warpbook_add_check(test.usage.user_types LABELS cpu test usage
                   COMMAND ${_warpbook_nvcc} -ptx -o /dev/null "${CMAKE_CURRENT_SOURCE_DIR}/user_types.cu")
