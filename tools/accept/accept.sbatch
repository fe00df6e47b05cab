#!/bin/bash
# Runs warpbook_accept on every node of a job, and fails unless each one passes.
#
#   sbatch --nodes=16 --gpus-per-node=8 PREFIX/share/warpbook/accept.sbatch PREFIX [FLAG...]
#
# The flags go to warpbook_accept. Submit it from a folder that all the nodes share: the reports go
# to warpbook-JOB/NODE/ there.
#SBATCH --job-name=warpbook --output=warpbook-%j.log
#SBATCH --exclusive --mem=0 --ntasks-per-node=1 --time=20 --no-requeue
# A node that dies or hangs must not cost the summary: go on, and stop waiting before the time is up.
#SBATCH --no-kill --signal=KILL@120
set -eu

prefix=${1:?give the folder that holds bin/warpbook_accept}
shift
reports=warpbook-$SLURM_JOB_ID
nodes=$(scontrol show hostnames "$SLURM_JOB_NODELIST")
mkdir "$reports"
for node in $nodes; do
  mkdir "$reports/$node"  # So that a node which never starts is named too.
done

# One node's failure must not end the others. The reports give the verdict.
# shellcheck disable=SC2016  # Each node expands its own name.
srun --label --no-kill --kill-on-bad-exit=0 --wait=0 --cpu-bind=none \
  bash -c 'exec "$0" --output "$1/$SLURMD_NODENAME" "${@:2}"' \
  "$prefix/bin/warpbook_accept" "$reports" "$@" || true

for node in $nodes; do
  if [ ! -f "$reports/$node/report.json" ]; then
    echo "$node: no report"
  elif grep -q '^  "outcome": "passed"' "$reports/$node/report.json"; then
    echo "$node: passed"
  else
    echo "$node: failed"
  fi
done | tee "$reports/summary.txt"
if command -v python3 >/dev/null; then
  python3 "$prefix/bin/warpbook_report" summary "$reports" 2>&1 | tee "$reports/fleet.txt"
fi
[ "$(grep -c ': passed$' "$reports/summary.txt")" -eq "$(wc -w <<<"$nodes")" ]
