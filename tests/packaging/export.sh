#!/usr/bin/env bash
# Exports every sample, and checks the files and the refusals. build_export.sh builds them.
source "$(dirname "$0")/steps.sh"
enter export

# Without the system's headers, the preprocessor is quick and needs no toolkit.
without_system_headers() { find "$1" \( -name '*.h' -o -name '*.cu*' \) -exec sed -i '/^#include </d' {} +; }
mkdir checkout
cp -r "$SOURCE"/{common,samples} checkout
without_system_headers checkout

# preprocess FOLDER SOURCE FLAG...
preprocess() { (cd "$1" && "$CXX" -x c++ -w -Icommon -D__LINE__=0 -D__FILE__=0 "${@:2}"); }
lines_compiled() { preprocess "$@" -E -P | sed 's/^ *//; /^$/d' | sort; }

for source in checkout/samples/*/*.cu checkout/samples/ladders/*/*.cu; do
  source=${source#checkout/}
  sample=$(basename "$source" .cu)
  export_sample "$sample" "$sample"
  ! grep -rF -e "$SOURCE/" -e "samples/" "$sample" || fail "$sample refers to the checkout"

  # It has the files that it needs and no others, with the harness as one.
  needed=$(preprocess checkout "$source" -MM | grep -oE '(common|samples)/[^ ]*' |
    sed -E 's|^samples/.*/||; s|^common/test_util/.*|common/test_util.h|')
  diff <(printf '%s\n' "$needed" "$sample.stdout" CMakeLists.txt architectures.cmake README.md LICENSE | sort -u) \
    <(find "$sample" -type f -printf '%P\n' | sort) || fail "$sample has the wrong files"

  cp -r "$sample" stripped
  without_system_headers stripped
  back_ends=(-UWARPBOOK_NO_CUDA)
  [[ $sample != *_thrust ]] || grep -q thrust::cuda "checkout/$source" || back_ends+=(-DWARPBOOK_NO_CUDA)
  for back_end in "${back_ends[@]}"; do
    original=$(lines_compiled checkout "$source" "$back_end")
    exported=$(lines_compiled stripped "$sample.cu" "$back_end")
    diff <(echo "$original") <(echo "$exported") || fail "$sample's code has changed, with $back_end"
  done
  rm -r stripped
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
