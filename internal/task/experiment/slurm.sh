#!/bin/sh
# Submits the study to Slurm: a job array of shards, and a job that draws when they
# are done. Prints the two job ids.
#
#   internal/task/experiment/slurm.sh [shards]        default: $SHARDS, or 4
#
# PINN_EXPERIMENT, PINN_RUNS and PINN_OUT say what to run and where, as without Slurm;
# the nodes must all see that folder. sbatch reads its own options from the environment:
# SBATCH_PARTITION, SBATCH_ACCOUNT, SBATCH_TIMELIMIT and so on. Submitting again after a
# time limit or a failure goes on where the study was.
set -eu

shards=${1:-${SHARDS:-4}}
case $shards in
*[!0-9]* | 0*)
	echo "slurm.sh: the number of shards must be a whole number from 1 up, not '$shards'" >&2
	exit 2
	;;
esac
if ! command -v sbatch >/dev/null; then
	echo "slurm.sh: sbatch was not found; without Slurm, run PINN_SHARD=i/n make experiment-all on each machine" >&2
	exit 2
fi

# Each submission has a program of its own, so that a later build cannot change queued jobs.
mkdir -p "${PINN_OUT:-results}/runs/slurm"
jobs=$(cd "$(mktemp -d "${PINN_OUT:-results}/runs/slurm/XXXXXX")" && pwd)
export STUDY_PROGRAM="$jobs/pinnoc" PINN_TASK=experiment
CGO_ENABLED=0 go -C "$(dirname "$0")/../../.." build -o "$STUDY_PROGRAM" .
unset PINN_SHARD

# Whole nodes, since a shard fills all cores and the timed runs must be alone.
submit() {
	id=$(sbatch --parsable --export=ALL --nodes=1 --exclusive "$@")
	echo "${id%%;*}"
}
array=$(submit --job-name=pinnoc-study --array="1-$shards" --output="$jobs/shard-%a.log" \
	--wrap="PINN_SHARD=\$SLURM_ARRAY_TASK_ID/$shards exec \"\$STUDY_PROGRAM\"")
draw=$(submit --job-name=pinnoc-draw --dependency="afterok:$array" --kill-on-invalid-dep=yes \
	--output="$jobs/draw.log" --wrap='exec "$STUDY_PROGRAM"')
echo "Job array $array trains in $shards shards, and job $draw then draws. Logs: $jobs"
