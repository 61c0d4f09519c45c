"""Who may do what, on every front, and the trail that it leaves."""

import re
import signal

from served import ROLES, Served, basic, eventually

# Any other request or write takes an admin.
REQUESTS = {
    "reader": "boards board top rank around screen page count rank-of among league percentile "
    "score-at histogram season-list season-current groups profile-get feed watch health",
    "writer": "submit set-metadata group profile-set vote-cast vote-retract",
    "moderator": "correct remove history revert-member vote-voters vote-purge hide unhide hidden "
    "describe erase audit",
}
WRITES = {
    "writer": "zadd zincrby hset hmset hsetnx hincrby hincrbyfloat",
    "moderator": "zrem hdel zpopmin zpopmax zmpop",
}
ALIASES = {
    "find": "rank",
    "friends": "among",
    "season": "season-current",
    "purgevotes": "vote-purge",
    "help": "health",
}


def level_in(table, name):
    return next((ROLES.index(role) for role in table if name in table[role].split()), 3)


def level_of(command, flags):
    if not command.startswith("ladder."):
        return level_in(WRITES, command) if "write" in flags else 0
    name = command.removeprefix("ladder.").replace(".", "-")
    return level_in(REQUESTS, ALIASES.get(name, name))


class Roles(Served):
    def start(self, *users):
        for user in users:
            self.add_user(*user)
        (self.folder / "password").write_text("open sesame\n")
        self.serve("--users=users", "--scripts", "--password-file=password")
        self.root = basic("default", "open sesame")

    def trail(self, query=""):
        rows = self.ok("GET", "/v1/audit" + query, None, self.root)["rows"]
        return [
            " ".join(
                [
                    row["user"],
                    row["action"],
                    *filter(None, [row.get("board"), *row.get("members", []), row.get("reason")]),
                ]
            )
            for row in reversed(rows)
        ]

    def test_every_request_with_every_role(self):
        self.start(*[(role, role) for role in ROLES])
        paths = self.ok("GET", "/openapi.json")["paths"]
        commands = self.resp("reader")("COMMAND")
        self.assertGreater(len(commands), 150)
        for level, role in enumerate(ROLES):
            offered = self.ok("GET", "/v1/session", None, basic(role))["requests"]
            for pattern, methods in paths.items():
                for method, operation in methods.items():
                    name = operation["operationId"].removesuffix("-events")
                    allowed = level >= level_in(REQUESTS, name)
                    path = re.sub(r"{\w+}", "1", pattern) + "?bad" * ("events" in pattern)
                    answer = self.ask(method.upper(), path, None, basic(role))
                    self.assertEqual(answer.status != 403, allowed, (role, name))
                    self.assertEqual(name in [each.replace(" ", "-") for each in offered], allowed)
                    self.assertEqual(self.ask(method.upper(), path).status, 401)
            for name, arity, flags, *_ in commands:
                words = [name] + ["1"] * (abs(arity) - 1)
                allowed = level >= level_of(name, flags)
                client = self.resp(role)
                self.assertEqual("NOPERM" not in str(client(*words)), allowed, (role, name))
                client.close()
                if allowed:
                    continue
                client = self.resp(role)
                script = client("EVAL", "return redis.pcall(unpack(ARGV))", 0, *words)
                self.assertRegex(script, "^-NOPERM|not allowed from script")
                client.send(["MULTI"], words, ["EXEC"], words, words)
                replies = [client.receive() for _ in range(5)]
                self.assertRegex(" ".join(replies[2:]), "^-EXECABORT.* -NOPERM.* -NOPERM")
                client.close()

    def test_a_refused_command_undoes_its_script_or_transaction(self):
        self.start(("game", "writer"))
        game = self.resp("game")
        game.send(["ZADD", "a", 1, "x"], ["ZREM", "a", "x"], ["ZADD", "a", 2, "y"])
        self.assertRegex(str([game.receive() for _ in range(3)]), r"^\[1, '-NOPERM.*, 1]")
        script = "redis.call('ZADD', 'a', 3, 'z'); pcall(redis.call, 'DEL', 'a')"
        self.assertRegex(game("EVAL", script, 0), "^-NOPERM")
        game.send(["MULTI"], ["ZADD", "a", 3, "z"], ["FLUSHALL"], ["EXEC"])
        self.assertRegex([game.receive() for _ in range(4)][3], "^-EXECABORT.*NOPERM")
        self.assertEqual(game("ZRANGE", "a", 0, -1), ["x", "y"])
        own = {"profile": "10", "id_space": "ladder:public"}
        self.assertEqual(
            self.ask("POST", "/v1/members/a/profile-set", own, basic("game")).status, 403
        )

    def test_prefixes_keep_a_user_to_its_own_boards(self):
        self.start(("racing", "admin", "racing:", "a b"))
        for board in ["racing:monza", "a%20b", "chess"]:
            self.ok("PUT", f"/v1/boards/{board}", None, self.root)
        self.ok("PUT", "/v1/series/cup", {"every": "day"}, self.root)
        racing = basic("racing")
        names = [row["name"] for row in self.ok("GET", "/v1/boards", None, racing)["rows"]]
        self.assertEqual(names, ["a b", "racing:monza"])
        self.assertEqual(self.ok("GET", "/v1/seasons", None, racing)["rows"], [])
        self.ok("POST", "/v1/members/ana/hide", {"id_space": "racing:drivers"}, racing)
        for method, path in [
            ("GET", "/v1/boards/chess/top"),
            ("GET", "/v1/boards/chess/top/events"),
            ("GET", "/v1/seasons?series=cup"),
            ("GET", "/v1/feed/events"),
            ("GET", "/v1/audit?id_space=racing:drivers"),
            ("GET", "/v1/inspect"),
            ("PUT", "/v1/boards/racing:new?id_space=players"),
            ("GET", "/v1/members/ana"),
            ("POST", "/v1/members/ana/erase"),
            ("POST", "/v1/boards/chess/set-cap?cap=1"),
        ]:
            self.assertEqual(self.ask(method, path, None, racing).status, 403, path)
        client = self.resp("racing")
        self.assertEqual(client("ZUNIONSTORE", "racing:all", 1, "racing:monza"), 0)
        for line in [
            "ZCARD chess",
            "ZUNIONSTORE racing:all 2 racing:monza chess",
            "ZMPOP 1 chess MIN",
            "RENAME racing:monza chess",
            "WATCH chess",
            "KEYS *",
            "SCAN 0",
            "FLUSHALL",
            "LADDER.TOP chess 1",
            "LADDER.HIDE ana",
            "SUBSCRIBE ladder:feed",
            "SUBSCRIBE ladder:top:3:chess",
            "EVAL return(redis.call('ZCARD','chess')) 0",
        ]:
            self.assertRegex(client(*line.split()), "^-NOPERM", line)

    def test_a_reload_changes_users_and_keeps_them_if_the_file_is_wrong(self):
        self.start(("ana", "admin"), ("bo", "admin"))
        ana, bo = self.resp("ana"), self.resp("bo")
        feed = self.events("/v1/feed/events", basic("ana"))
        users = self.folder / "users"
        good = users.read_text()
        users.write_text(good + "cy admin hunter2\n")
        self.server.send_signal(signal.SIGHUP)
        self.assertIn(
            "line 3: the third word is no hash", eventually(lambda: self.logged("reload_failed"))[0]
        )
        self.assertEqual(ana("ZADD", "a", 1, "x"), 1)
        saved = "\ufeff# Staff\n\n" + good.replace("ana admin", " ana\tReader").replace(
            "\n", " # !\n"
        )
        users.write_text(saved, newline="\r\n")
        self.server.send_signal(signal.SIGHUP)
        eventually(lambda: self.logged("reloaded"))
        self.assertRegex(ana("ZADD", "a", 1, "y"), "^-NOAUTH")
        self.assertRegex(self.resp("ana")("ZADD", "a", 1, "y"), "^-NOPERM")
        self.assertEqual(bo("ZADD", "a", 1, "y"), 1)
        users.write_text(good.splitlines()[1])
        self.server.send_signal(signal.SIGHUP)
        self.assertEqual(next(feed)["data"]["error"]["code"], "unauthenticated")

    def test_every_front_leaves_who_and_why_and_erasure_takes_the_id_out(self):
        self.start(("mo", "moderator"), ("ad", "admin"))
        mo, ad = self.resp("mo"), self.resp("ad")
        self.ok("PUT", "/v1/series/cup", {"every": "manual", "keep_history": "1h"}, self.root)
        for board in ["cup", "a", "b", "c"]:
            mo("ZADD", board, 1, "zelda-7", 2, "bo")
        self.assertEqual(self.trail(), [])
        mo("LADDER.HIDE", "zelda-7", "REASON", "aim bot")
        self.ok(
            "POST",
            "/v1/boards/cup/members/bo/correct",
            {"score": 9, "reason": "refund"},
            basic("mo"),
        )
        self.ok("POST", "/v1/boards/cup/revert", {"to": "1s", "dry_run": True}, basic("ad"))
        self.assertEqual(self.ask("POST", "/v1/boards/none/seal", None, basic("ad")).status, 404)
        mo("EVAL", "redis.call('ZREM', 'a', 'zelda-7')", 0)
        ad.send(["ZADD", "a", 3, "cy"], ["DEL", "none", "b"], ["MULTI"], ["DEL", "c"], ["EXEC"])
        self.assertEqual([ad.receive() for _ in range(5)], [1, 1, "OK", "QUEUED", [1]])
        for step in ["close", "seal", "payout?tier=gold=rank:1", "payout", "ack?position=1"]:
            self.ok("POST", f"/v1/series/cup/seasons/1/{step}", None, basic("ad"))
        self.ladder("unhide", "store", "zelda-7", "--reason", "appeal")
        root = self.resp()
        self.assertEqual([root("AUTH", "open sesame"), root("FLUSHALL")], ["OK", "OK"])
        local = self.trail()[-2]
        self.assertRegex(local, r"^local:\S+ unhide zelda-7 appeal$")
        seasons = [f"ad season {step} cup" for step in ["close", "seal", "payout", "ack"]]
        about_her = ["mo hide zelda-7 aim bot", "mo zrem a zelda-7", local]
        self.assertEqual(
            self.trail(),
            [
                about_her[0],
                "mo correct cup bo refund",
                about_her[1],
                "ad del b",
                "ad del c",
                *seasons,
                local,
                "default flushall",
            ],
        )
        self.assertEqual(self.trail("?member=zelda-7"), about_her)
        self.ok("POST", "/v1/members/zelda-7/erase", {"reason": "asked"}, basic("mo"))
        self.assertEqual(
            self.trail("?before=2") + self.trail("?count=1"), ["mo hide aim bot", "mo erase asked"]
        )
        self.ladder("verify", "store")
        self.assertNotIn(b"zelda-7", self.ladder("dump", "store", "-").stdout)

    def test_only_a_published_top_is_public(self):
        self.start(("ana", "reader"))
        self.ok("PUT", "/v1/boards/arena", None, self.root)
        for score, member in enumerate(["cy", "bo", "ana"]):
            self.ok(
                "POST",
                f"/v1/boards/arena/members/{member}",
                {"score": score, "metadata": "x"},
                self.root,
            )
        self.ok("POST", "/v1/members/ana/profile-set", {"profile": "Anastasia"}, self.root)
        self.assertEqual(self.ask("GET", "/v1/public/arena").status, 404)
        self.ok("POST", "/v1/boards/arena/publish", {"count": 2}, self.root)
        live = self.events("/v1/public/arena/events")
        rows = [
            {"rank": 1, "score": "2", "profile": "Anastasia"},
            {"rank": 2, "score": "1", "member": "bo"},
        ]
        self.assertEqual(next(live)["data"]["rows"], rows)
        for path in ["/v1/boards/arena/top", "/v1/status", "/metrics"]:
            self.assertEqual(self.ask("GET", path).status, 401)
        self.ok("POST", "/v1/boards/arena/unpublish", None, self.root)
        self.assertEqual(next(live)["event"], "failure")
