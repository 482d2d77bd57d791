#!/usr/bin/env bash
#SBATCH --array=1-3
#SBATCH --cpus-per-task=4
#SBATCH --mem=4G
#SBATCH --time=30
#
# From a folder that every node sees:
#   job=$(sbatch --parsable slurm.sh)
#   sbatch --dependency="afterany:$job" --wrap 'grade report shard-*/results.json --report xlsx=grades.xlsx'
set -euo pipefail

grade batch class.zip --problem 1337 --jobs "$SLURM_CPUS_PER_TASK" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --out "shard-$SLURM_ARRAY_TASK_ID"
