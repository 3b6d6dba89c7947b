#!/bin/sh
# Runs one shard. Usage: task.sh FOLDER SHARDS_FOLDER FINGERPRINT N PROGRAM ARG...
# Paths come as arguments, and the log is opened here, so that sbatch interprets none of them.
folder=$1 shards=$2 fingerprint=$3 count=$4 program=$5
shift 5
shard=$shards/$SLURM_ARRAY_TASK_ID

# A node that does not share a path has no way to say so but the exit code.
[ "$(cat "$shards/request")" = "$fingerprint" ] || exit 90
[ -w "$shards" ] || exit 90
exec >"$shard.log" 2>&1
cd "$folder" || exit 91
[ -x "$program" ] || exit 92

"$program" run --shard="$SLURM_ARRAY_TASK_ID/$count" --out="$shard" "$@" >/dev/null
code=$?
echo "$code" >"$shard.exit"
exit "$code"
