#!/usr/bin/env bash
# An exported sample is built for the GPUs that nvidia-smi lists, unless the user names others.
source "$(dirname "$0")/steps.sh"
enter architectures
unset CUDAARCHS

mkdir stand_in
printf '%s\n' '#!/bin/sh' 'echo 8.6; echo 12.0' >stand_in/nvidia-smi
chmod +x stand_in/nvidia-smi
PATH=$PWD/stand_in:$PATH

# builds_for SAMPLE ARCHITECTURES [SETTING]
builds_for() {
  cmake -S "$1" -B "$1/build" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:3}"
  local found
  found=$(grep -o 'arch=compute_[0-9]*' "$1/build/compile_commands.json" | cut -d_ -f2 | xargs)
  [[ $found == "$2" ]] || fail "$1 is built for $found, and not for $2"
}

export_sample reduce_device reduce_device  # Its nvcc line names sm_75.
builds_for reduce_device "86 120"
CUDAARCHS=89 builds_for reduce_device 89
builds_for reduce_device 80 -DCMAKE_CUDA_ARCHITECTURES=80

export_sample cluster_histogram cluster_histogram
builds_for cluster_histogram "90 120"

# It says so before it looks for the Python packages, which need not be here.
export_sample python_module python_module
expect nonzero "86, 120 (the GPUs present)" \
  cmake -S python_module -B python_module/build -DCMAKE_CXX_COMPILER=/absent
