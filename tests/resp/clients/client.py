"""A game's use of redis-py, with its default settings and then with each protocol."""

import sys

import redis


def check(actual, expected):
    if actual != expected:
        sys.exit(f"expected {expected!r}, got {actual!r}")


def play(**settings):
    client = redis.Redis(
        "127.0.0.1",
        int(sys.argv[1]),
        password="secret",
        client_name="game",
        decode_responses=True,
        **settings,
    )
    check(client.flushall(), True)
    check(client.zadd("arena", {"ana": 12.5, "bo": 7, "cy": float("inf")}), 3)
    check(client.zincrby("arena", 0.25, "bo"), 7.25)
    top = client.zrevrange("arena", 0, 1, withscores=True)
    check([tuple(row) for row in top], [("cy", float("inf")), ("ana", 12.5)])
    check(client.zmscore("arena", ["bo", "nobody"]), [7.25, None])
    check(client.pipeline().zadd("arena", {"di": 9}).zrevrank("arena", "di").execute(), [1, 2])

    bulk = client.pipeline(transaction=False)
    for number in range(2000):
        bulk.zadd("big", {f"m{number}": number})
    check(sum(bulk.execute()), 2000)
    check(len(dict(client.zscan_iter("big", count=300))), 2000)
    check(sorted(client.scan_iter()), ["arena", "big"])
    check(client.expire("big", 1000), True)
    check(client.execute_command("LADDER.RANK", "arena", "ana"), 2)
    check(client.info("keyspace")["db0"]["expires"], 1)
    check(client.config_get("databases"), {"databases": "16"})
    check(client.client_info()["name"], "game")
    check(client.command()["zadd"]["arity"], -4)


print("redis-py", redis.__version__)
play()
if redis.VERSION >= (5,):
    play(protocol=2)
    play(protocol=3)
