#!/usr/bin/env bash
# A debug build has the log's atomics, and with -DWARPBOOK_NO_LOG it has none.
#
#   no_log.sh NVCC ARGUMENT...
set -euo pipefail

on=$("$@" -G -ptx -o /dev/stdout)
off=$("$@" -G -ptx -o /dev/stdout -DWARPBOOK_NO_LOG)
[[ $on == *atom.* && $off == *.entry* && $off != *atom.* ]]
