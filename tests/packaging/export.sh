#!/usr/bin/env bash
# Exports every sample, and checks the files and the refusals. build_export.sh builds them.
source "$(dirname "$0")/steps.sh"
enter export

# The checkout's headers that the preprocessor reads. It goes on past a system header that it lacks.
headers_read() {
  (cd "$SOURCE" && "$CXX" -x c++ -MM -MG -nostdinc -Icommon "$@" -) <"$source" | grep -o 'common/[^ ]*'
}

for source in "$SOURCE"/samples/*/*.cu; do
  sample=$(basename "$source" .cu)
  export_sample "$sample" "$sample"
  (
    cd "$sample"
    needed=$(headers_read -UWARPBOOK_NO_CUDA)
    [[ $sample != *_thrust ]] || grep -q thrust::cuda "$source" || needed+=$'\n'$(headers_read -DWARPBOOK_NO_CUDA)
    diff <(printf '%s\n' "$needed" "$sample".{cu,stdout} CMakeLists.txt architectures.cmake README.md LICENSE | sort -u) \
      <(find . -type f -printf '%P\n' | sort) || fail "$sample has the wrong files"
    ! grep -rF -e "$SOURCE/" -e "samples/" . || fail "$sample refers to the checkout"
  )
  expect 1 " $sample" export_sample absent absent >/dev/null
done
expect 1 "There is no sample" export_sample '*' absent
expect 1 "-DTO=DIR" export_sample printf_grid ''
expect 1 backslash export_sample printf_grid 'absent\here'
for name in '' 'my sum' ../up 2nd all common; do
  expect 1 NAME export_sample printf_grid absent "$SOURCE" "-DNAME=$name"
done
expect 1 "ON or OFF" export_sample printf_grid absent "$SOURCE" -DPRIMITIVES=scan
[[ ! -e absent ]] || fail "a refusal left a folder"

export_sample printf_grid grown "$SOURCE" -DNAME=mine -DPRIMITIVES=ON
diff -rN "$SOURCE/common/warpbook" grown/common/warpbook  # -N ignores an empty folder in the checkout.
! grep -rh '^#include "' grown/common/warpbook | grep -v '"warpbook/' || fail "a primitive needs more"
! grep -rw printf_grid grown || fail "the copy keeps its old name"
cmake -S grown -B grown/build
cmake --build grown/build
expect 0 "mine (Skipped)" ctest --test-dir grown/build

mkdir 'used [1]' empty
echo mine | tee 'used [1]/.hidden' >file
ln -s absent dangling
for taken in printf_fifo 'used [1]' absent/../printf_fifo file file/ file/below dangling dangling/; do
  expect 1 "Nothing is overwritten" export_sample printf_grid "$taken"
done
[[ $(ls -A 'used [1]') == .hidden && $(cat file) == mine && ! -e printf_fifo/printf_grid.cu ]] ||
  fail "a refusal changed a file"

# shellcheck disable=SC2088  # The shell leaves the ~ of -DTO=~/x alone too.
for to in empty/ '~/home' "new/a;b \$c \"é\"" 0; do
  HOME=$PWD export_sample printf_grid "$to" 2>warnings
  [[ ! -s warnings ]] || fail "exporting to $to warned: $(cat warnings)"
  diff -r printf_grid "${to#\~/}"
done

mkdir 'crlf [checkout]'
cp -r "$SOURCE"/{cmake,common,samples,LICENSE} 'crlf [checkout]'
find 'crlf [checkout]' -type f -exec sed -i 's/\r*$/\r/' {} +
export_sample pipeline_thrust from_crlf 'crlf [checkout]'
diff -r --strip-trailing-cr pipeline_thrust from_crlf

rm 'crlf [checkout]/samples/printf/printf_grid.stdout'
expect 1 "printf_grid.stdout is missing" export_sample printf_grid unrecorded 'crlf [checkout]'
[[ ! -e unrecorded ]] || fail "a refusal left a folder"
