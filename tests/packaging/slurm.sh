#!/usr/bin/env bash
# Runs accept.sbatch with stand-ins for Slurm's commands, and for the acceptance on each node.
source "$(dirname "$0")/steps.sh"
enter slurm
script=$SOURCE/tools/accept/accept.sbatch
grep -q '^#SBATCH .*--mem=0' "$script" || fail "the job does not ask for the node's memory"

mkdir -p stand_ins prefix/bin
cp "$BUILD/bin/warpbook_report" prefix/bin
stand_in() { { echo '#!/bin/bash' && cat; } >"$1" && chmod +x "$1"; }
stand_in stand_ins/scontrol <<'END'
echo "$3" | tr , '\n'
END
stand_in stand_ins/srun <<'END'
while [[ $1 == --* ]]; do shift; done
for node in ${SLURM_JOB_NODELIST//,/ }; do SLURMD_NODENAME=$node "$@"; done
END
stand_in prefix/bin/warpbook_accept <<'END'
report=$SOURCE/tests/host/report_example.json
case $SLURMD_NODENAME in
  good*) sed 's/"outcome": "failed"/"outcome": "passed"/' "$report" >"$2/report.json" ;;
  bad) cp "$report" "$2/report.json" ;;
esac
END
job() { PATH=$PWD/stand_ins:$PATH SLURM_JOB_ID=$1 SLURM_JOB_NODELIST=$2 bash "$script" "$PWD/prefix"; }

expect 0 "good2: passed" job 1 good1,good2
expect 1 "" job 2 good,bad,dead
diff warpbook-2/summary.txt <(printf '%s\n' "good: passed" "bad: failed" "dead: no report")
if command -v python3 >/dev/null; then
  expect 0 "1 passed, 1 failed, 1 with no readable report" cat warpbook-2/fleet.txt
fi
