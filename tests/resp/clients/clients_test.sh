#!/usr/bin/env bash
# usage: clients_test.sh cli|benchmark|python|node LADDER
#
# Runs a real client against `ladder serve`. It exits with 77, a skip, if that client is missing.
set -euxo pipefail
client=$1 ladder=$2
here=$(dirname "$(realpath "$0")")
python=${LADDER_REDIS_PYTHON:-/usr/bin/python3}

case $client in
  cli | benchmark) command -v "redis-$client" || exit 77 ;;
  python) "$python" -c 'import redis' || exit 77 ;;
  node) node -e 'require("redis")' || exit 77 ;;
esac

scratch=$(mktemp -d)
export LADDER_PASSWORD=secret REDISCLI_AUTH=secret
exec 3< <(exec "$ladder" serve "$scratch/scores.db" --port 0)
server=$!
trap 'kill $server; wait $server; rm -rf "$scratch"' EXIT
read -r _ _ _ _ port <&3
port=${port%.}

cli() { redis-cli -p "$port" "$@"; }

test_cli() {
  [[ $(cli zadd arena 1.5 ana 2 'b o') == 2 ]]
  [[ $(cli -3 --no-raw zscore arena ana) == '(double) 1.5' ]]
  [[ $(cli <<<$'multi\nzincrby arena 1 ana\nzrevrank arena ana\nexec' | xargs) == *' 2.5 0' ]]
  "$ladder" export "$scratch/scores.db" arena --redis --key copy | cli --pipe
  [[ $(cli --scan | xargs) == 'arena copy' ]]
  cli --bigkeys | grep '2 zsets with 4 members'
}

test_benchmark() {
  local flags=(-p "$port" -a secret -n 4000 -c 20 -r 1000 -q)
  redis-benchmark "${flags[@]}" -t ping,zadd,zpopmin 2>"$scratch/errors"
  redis-benchmark "${flags[@]}" -P 20 zincrby hits 1 all 2>>"$scratch/errors"
  [[ ! -s $scratch/errors && $(cli zscore hits all) == 4000 ]]
}

test_python() { "$python" "$here/client.py" "$port"; }
test_node() { node "$here/client.cjs" "$port"; }

"test_$client"
