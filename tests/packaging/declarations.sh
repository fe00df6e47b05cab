#!/usr/bin/env bash
# A check either gets all that was declared for it, or stops the configure.
# shellcheck disable=SC2016  # The texts are CMake's.
source "$(dirname "$0")/steps.sh"
enter declarations

# configure CODE: a project of no language, which has the code in a folder of its own.
mkdir -p project/folder
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(warpbook LANGUAGES NONE)
foreach(part IN ITEMS checks suite team_checks programs)
  include("$ENV{SOURCE}/cmake/${part}.cmake")
endforeach()
add_executable(warpbook::run IMPORTED)
set_target_properties(warpbook::run PROPERTIES IMPORTED_LOCATION "$ENV{BUILD}/bin/warpbook_run")
enable_testing()
warpbook_enable_summary()
add_subdirectory(folder)
END
configure() { printf '%s\n' "$1" >project/folder/CMakeLists.txt && cmake -S project -B build; }
refused() { expect 1 "$1" configure "$2"; }
refused_check() { refused "$1" "warpbook_add_check(t $2)"; }

for keyword in STDOUT EXIT_CODE STDERR_CONTAINS TIMEOUT LABELS; do
  refused_check "$keyword needs a value" "COMMAND true $keyword \"\${unset}\""
  refused_check "$keyword needs a value" "$keyword \${unset} COMMAND true"
  refused_check "${keyword}T is not a keyword" "COMMAND true LABELS cpu ${keyword}T 1"
  refused_check "${keyword:1} is not a keyword" "COMMAND true ${keyword:1} 1"
done
for keyword in COMMAND STDOUT EXIT_CODE STDERR_CONTAINS TIMEOUT; do
  refused_check "$keyword is given twice" "$keyword 1 $keyword 1 COMMAND true"
done
for word in STDERR STD0UT TIMEOTU WILL_FAIL CONFIGURATIONS; do
  refused_check "$word is not a keyword" "COMMAND true $word x"
done
for value in 5min abc -1 0 '"1;2"'; do
  refused_check "TIMEOUT takes" "COMMAND true TIMEOUT $value"
done
for value in one -1 256 1.5; do
  refused_check "EXIT_CODE takes" "COMMAND true EXIT_CODE $value"
done
for label in '"a["' '"]"' '"a\\"' '""' '"a[;b"'; do
  refused_check "cannot be a label" "COMMAND true LABELS cpu $label gpu"
done
for words in "LABELS cpu OUTPUT t.stdout" "LABELS cpu EXPECTED_STDOUT t.txt" "stdout t.stdout" \
  "EXPECTED t.stdout" '"STDOUT;t.stdout"'; do
  refused_check "checks nothing" "COMMAND true $words"
done
refused_check "COMMAND is missing" "LABELS cpu"
refused_check "COMMAND needs a value" 'COMMAND "${unset}"'
refused_check '"extra" is not understood' "COMMAND true TIMEOUT 5 extra"
refused "one line" 'warpbook_add_check("a\nb" COMMAND true)'

refused "THRUSTT is not a keyword" 'warpbook_add_sample(s LIBRARIES m THRUSTT)'
refused "ARGS needs a value" 'warpbook_add_sample_run(s v ARGS ${unset})'
refused "LABEL is not a keyword" 'warpbook_add_sample_run(s v ARGS --size 1 LABEL quick)'
refused "STDERR_CONTAINS needs a value" 'warpbook_add_device_test(t STDERR_CONTAINS "")'
refused "STDOUT is given twice" 'warpbook_add_device_test(t STDOUT a STDOUT b)'
refused "no arguments" 'warpbook_enable_gpu_sharing(OFF)'

# What asks for the acceptance and cannot join it.
plain="only what warpbook_add_check declares"
refused "$plain" 'add_test(NAME "t[;" COMMAND true)
                  set_tests_properties("t[;" PROPERTIES LABELS quick)'
refused "$plain" 'add_test(t true)
                  set_directory_properties(PROPERTIES LABELS quick)'
configure 'add_test(NAME plain COMMAND test "[a;" = "[a;")'
expect 0 "out of 1" ctest --test-dir build

# Whatever a CMake list would split, join or drop.
printf '%s\n' '<[0,>' '<1)>' '<x>' '<a\>' '<;>' '<>' '<]][>' '<\;>' '<STDOUT>' >'project/folder/[;.stdout'
configure '
foreach(index RANGE 4)
  string(JSON name GET [=[["t[0", "t]", "t;u", "t\\", "t$<u>"]]=] ${index})
  warpbook_add_check("right ${name}" STDOUT "[;.stdout" LABELS "right;gpu" LABELS NIGHTLY TIMEOUT 30.5
                     COMMAND printf "<%s>\\n" "[0," "1)" x "a\\" ";" "" "]][" "\\;" $<1:STDOUT>)
  warpbook_add_check("stdout ${name}" COMMAND true STDOUT "[;.stdout")
  string(REPLACE "$<" "<" text "${name}")
  warpbook_add_check("stderr ${name}" COMMAND sh -c "echo t >&2" STDERR_CONTAINS "${text}" TIMEOUT 9)
endforeach()'
expect 0 "On the GPU: 5 passed, 0 failed" ctest --test-dir build --output-on-failure -L '^right$'
expect nonzero "On the CPU: 0 passed, 10 failed" ctest --test-dir build -LE '^right$'
[[ $(grep -rlE '^(stdout differs|stderr lacks)' build/Testing/verdicts | wc -l) == 10 ]] ||
  fail "a check failed for another reason"
