#!/usr/bin/env bash
# usage: scenario_test.sh RUNNER...
#
# The runner gets a new store's folder as one more argument.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
grep -F ' => ' "$(dirname "${BASH_SOURCE[0]}")/scenario.txt" >"$scratch/expected"
sed 's/ => .*//' "$scratch/expected" >"$scratch/steps"
"$@" "$scratch/store" <"$scratch/steps" >"$scratch/answers"
sed 's/^/=> /' "$scratch/answers" | paste -d ' ' "$scratch/steps" - | diff "$scratch/expected" -
