#!/bin/sh
# One night's run: nightly.sh QUERIES WORD_LIST OUTPUT_DIRECTORY
#
# OUTPUT_DIRECTORY gets results.parquet from the last run that succeeded, changes.csv from the run before that one
# to it, and manifest.json from the last run of any outcome. The exit code is that of a failed step, or else 0.
set -eu
queries=$1 word_list=$2 directory=$3

ladder solve "$queries" -d "$word_list" -o "$directory/new.parquet" \
  --min-found 80 --manifest "$directory/manifest.json" --quiet

# On the first night there is nothing to compare with. Exit code 1 of diff only means that something changed.
if [ -e "$directory/results.parquet" ]; then
  ladder diff "$directory/results.parquet" "$directory/new.parquet" -o "$directory/changes.csv" || [ $? -eq 1 ]
fi
mv "$directory/new.parquet" "$directory/results.parquet"
