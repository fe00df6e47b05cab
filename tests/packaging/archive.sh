#!/usr/bin/env bash
# Packs the suite, unpacks it elsewhere, and runs it there with CTest and with warpbook_accept.
source "$(dirname "$0")/steps.sh"
enter archive

cpack --config "$BUILD/CPackConfig.cmake" -B packed
mkdir unpacked
tar -xf packed/warpbook-*.tar.gz -C unpacked --strip-components=1
[[ -z $(find unpacked -type l \( -lname '*/*' -o -xtype l \)) ]] || fail "a link leads out of its folder, or nowhere"
expect 0 too_late unpacked/bin/test_printf_limit --list  # A link to its bundle.
! grep -rIF -e "$SOURCE/" -e "$BUILD/" unpacked || fail "the archive refers to the trees that made it"

[[ -s unpacked/README.md ]] || fail "the archive has no README"
for program in warpbook_accept warpbook_run reduce_block; do
  expect 0 "Warpbook $(basename packed/*.tar.gz | cut -d- -f2)" unpacked/bin/$program --version
done

suite=unpacked/share/warpbook
expect 0 "On the GPU: 0 passed, 0 failed" ctest --test-dir $suite --output-on-failure -j8
entries=$(ctest --test-dir $suite --show-only)
for source in "$SOURCE"/samples/*/*.cu "$SOURCE"/samples/ladders/*/*.cu; do
  [[ $entries == *"sample.$(basename "$source" .cu)"* ]] || fail "the archive lacks $source"
done
expect nonzero "WARPBOOK_REQUIRE_GPU=1" \
  env WARPBOOK_REQUIRE_GPU=1 ctest --test-dir $suite --output-on-failure -R printf_grid

# It must read its own copies.
expected=$suite/samples/reduce/reduce_thrust.stdout
mv $expected kept
echo wrong >$expected
expect nonzero "stdout differs" ctest --test-dir $suite --output-on-failure -R reduce_thrust_cpu
mv kept $expected

# field KEY...: from the report, by CMake's JSON parser.
field() {
  # shellcheck disable=SC2016
  echo 'file(READ reports/report.json text)
        string(JSON value GET "${text}" '"$*"')
        message("${value}")' >field.cmake
  cmake -P field.cmake 2>&1
}
accept=unpacked/bin/warpbook_accept
expect 1 "no GPU was tested" $accept --output reports
[[ $(field format_version) == 1 && $(field outcome) == failed && $(field gpus) == "[]" &&
  $(field cpu outcome) == passed && $(field cpu tests 0 outcome) == passed ]] || fail "wrong report"
grep -q 'failures="0"' reports/junit-cpu.xml || fail "wrong JUnit for the CPU"
grep -q 'failures="1"' reports/junit-node.xml || fail "wrong JUnit for the node"
[[ $(field libraries cufft version) == [1-9]*.*.* && -f $(field libraries nvrtc path) ]] ||
  fail "wrong libraries"
expect 0 "V$(field nvcc)" "$CUDACXX" --version

if command -v python3 >/dev/null; then
  compare() { unpacked/bin/warpbook_report compare "$1" reports/report.json; }
  expect 0 "Regressions: none" compare reports/report.json
  expect 1 "lost GPU: gpu1" compare "$SOURCE/tests/host/report_format_1.json"
fi

expect 2 "--set" $accept --output reports --set slow
[[ -f reports/report.json ]] || fail "bad usage took the last report away"
expect 2 "--output: reports/report.json cannot be written" $accept --output reports/report.json
expect 1 "GPUs expected: 8; visible: 0" $accept --output reports --expect-gpus 8
expect 1 "CUDA_VISIBLE_DEVICES=-1 hides" $accept --output reports
expect 2 "did not expand the ~" $accept --output=~/reports
expect 2 backslash $accept --output 'a\b'

# Killed as soon as it has started CTest.
mkdir stand_in
printf '%s\n' '#!/bin/sh' "kill -KILL \$PPID" >stand_in/ctest
chmod +x stand_in/ctest
expect 137 "" env PATH="$PWD/stand_in:$PATH" $accept --output reports
[[ -z $(find reports -name '*.json' -o -name '*.xml') ]] || fail "an interrupted run left a report"
