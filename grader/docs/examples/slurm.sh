#!/usr/bin/env bash
# Grades a class as a Slurm job array, then merges the shards. Run it in the course's folder:
#
#     bash slurm.sh SUBMISSIONS OUT SHARDS [OPTIONS OF grader grade]
#
# Every node needs `grader` and the same Rust on its PATH, and must see these folders.
# The grades arrive in OUT/graded. To repeat a shard that failed, run the same command again.
#SBATCH --cpus-per-task=2
#SBATCH --time=02:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: bash slurm.sh SUBMISSIONS OUT SHARDS [OPTIONS OF grader grade]" >&2
    exit 2
fi
readonly submissions=$1 out=$2
# Not SLURM_ARRAY_TASK_COUNT: that shrinks when only some tasks are submitted again.
declare -ri shards=$3

case ${GRADER_STAGE:-submit} in
submit)
    umask 077
    mkdir -p "$out/logs"
    array=$(GRADER_STAGE=shard sbatch --parsable --export=ALL --job-name=grade \
        --array="0-$((shards - 1))" --output="$out/logs/shard-%a.log" "$0" "$@")
    # After any ending: the merge then names what is lacking, and does not wait for ever.
    merge=$(GRADER_STAGE=merge sbatch --parsable --export=ALL --job-name=merge \
        --dependency="afterany:${array%%;*}" --output="$out/logs/merge.log" "$0" "$@")
    echo "Shards: job ${array%%;*}. Merge: job ${merge%%;*}. Logs: $out/logs"
    ;;
shard)
    # A requeued task starts here again, and goes on from the results that it has stored.
    exec grader grade "$submissions" --out "$out/shards/$SLURM_ARRAY_TASK_ID-of-$shards" \
        --shard "$SLURM_ARRAY_TASK_ID/$shards" "${@:4}"
    ;;
merge)
    exec grader merge "$out"/shards/*-of-"$shards" --out "$out/graded"
    ;;
esac
