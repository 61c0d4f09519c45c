#!/usr/bin/env bash
# usage: demo_test.sh DEMO_PROGRAM
set -euxo pipefail
demo=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The second run goes on from the store that the first one left.
for run in first second; do
  "$demo" game.db | tee "$run"
  for line in "Top of 1000 players" "Around player-42" "Among friends" "SIGKILL" \
    "Nothing acknowledged was lost" "silver, promoted" " was " "New Zealand" "and overtook" \
    "Guilds, after the ban" "their places back"; do
    grep -qF "$line" "$run"
  done
done
grep -qE "^gold for .*key cup@1/[0-9a-f]+/[0-9a-f]{32}\)" first
grep -qE "^gold for .*key cup@2/[0-9a-f]+/[0-9a-f]{32}\)" second
stored() { sed -n 's/^arena-0: .* \([0-9]*\) in the store$/\1/p' "$1"; }
(($(stored second) >= $(stored first) + 5000))

# An error from the library ends the demo with its message.
mkdir taken && echo text >taken/notes.txt
if "$demo" taken 2>errors; then exit 1; fi
grep -q "^ladder-demo: conflict" errors
