"""The JSON API and its streams."""

import json
import re
from urllib.parse import quote

from served import Served

ARENA = "/v1/boards/arena"


class Api(Served):
    def setUp(self):
        super().setUp()
        self.serve()
        self.ok("PUT", ARENA, {"feed": True, "keep_history": "1h", "op": "add"})

    def submit(self, member, score, **headers):
        return self.ask("POST", f"{ARENA}/members/{member}", {"score": score}, headers)

    def test_scores_are_strings_and_keep_every_digit(self):
        self.submit("ana", 2**63 - 1)
        self.submit("bo", "-9007199254740993")
        self.assertEqual(
            self.ok("GET", f"{ARENA}/top?count=10")["rows"],
            [
                {"member": "ana", "score": str(2**63 - 1), "rank": 1, "position": 1, "total": 2},
                {
                    "member": "bo",
                    "score": "-9007199254740993",
                    "rank": 2,
                    "position": 2,
                    "total": 2,
                },
            ],
        )
        self.ok("PUT", "/v1/boards/race", {"score": ["lap:low:time", "fuel:high:decimal18"]})
        body = '{"score": ["1:27.452", 1.000000000000000001]}'
        row = self.ok("POST", "/v1/boards/race/members/ana", body)
        self.assertEqual(row["score"], ["1:27.452", "1.000000000000000001"])
        self.ok("PUT", "/v1/boards/poll", {"votes": "per-member"})
        vote = self.ok("POST", "/v1/boards/poll/vote-cast", {"voter": "ana", "member": "song"})
        self.assertEqual(vote["tally"], "1")

    def test_ids_of_any_bytes_come_back_and_can_be_sent_again(self):
        ids = [bytes(range(256)), b"a/b?c#d+e f%", "é🙂".encode(), b'"\r\n\r\n<b>', b"top"]
        for score, member in enumerate([*(quote(each, "") for each in ids), "%5Cx", "%5Cx2e."]):
            shown = self.submit(member, score).json["member"]
            again = self.ok("GET", f"{ARENA}/members/{quote(shown, '') or '%5Cx'}")
            self.assertEqual((again["member"], again["score"]), (shown, str(score)))
        members = [row["member"] for row in self.ok("GET", f"{ARENA}/top?count=6")["rows"]]
        self.assertEqual(members, ["..", "", "top", '"\r\n\r\n<b>', "é🙂", "a/b?c#d+e f%"])

    def test_a_key_makes_any_write_count_once(self):
        key = {"Idempotency-Key": "match-1"}
        first, again = self.submit("ana", 5, **key), self.submit("ana", 5, **key)
        self.assertEqual((first.json["score"], again.json["score"]), ("5", "5"))
        self.assertIsNone(first.headers["Idempotent-Replayed"])
        self.assertEqual(again.headers["Idempotent-Replayed"], "true")
        self.assertEqual(self.submit("ana", 6, **key).error, (422, "request_id_reused"))
        self.assertEqual(self.submit("ana", 6, **{"Idempotency-Key": ""}).status, 400)
        for reason in ["first", "second"]:
            self.ok("POST", "/v1/members/ana/hide", {"reason": reason}, {"Idempotency-Key": "ban"})
        self.assertEqual([row["reason"] for row in self.ok("GET", "/v1/audit")["rows"]], ["first"])

    def test_a_repeated_drop_spares_a_new_series_of_that_name(self):
        for _ in range(2):
            self.ok("PUT", "/v1/series/cup", {"every": "manual"})
            for season in range(1, 40):
                self.ok("POST", f"/v1/series/cup/seasons/{season}/close")
            self.ok("DELETE", "/v1/series/cup", None, {"Idempotency-Key": "drop"})
        self.assertEqual(len(self.ok("GET", "/v1/seasons")["rows"]), 40)
        self.ok("DELETE", "/v1/series/cup")
        self.assertEqual(self.ok("GET", "/v1/boards")["rows"][-1]["name"], "arena")

    def test_errors_have_a_status_a_code_and_their_cause(self):
        member = f"{ARENA}/members/ana"
        for method, path, body, status, code, cause in [
            ("GET", "/v1/boards/none/top", None, 404, "not_found", '"none"'),
            ("GET", member, None, 404, "not_found", "is not ranked"),
            ("GET", "/v2", None, 404, "no_such_route", "/openapi.json"),
            ("POST", f"{ARENA}/top", None, 405, "wrong_method", "GET"),
            ("GET", f"{ARENA}/top?count=x", None, 400, "invalid_argument", "count must be"),
            ("GET", f"{ARENA}/top?count=10001", None, 400, "invalid_argument", "at most 10000"),
            ("GET", f"{member}/screen?above=99999", None, 400, "invalid_argument", "at most 10000"),
            ("GET", f"{ARENA}/top?limit=1", None, 400, "invalid_argument", "has count, offset"),
            ("GET", f"{ARENA}/members/%4", None, 400, "invalid_argument", "%25"),
            ("POST", member, {}, 400, "invalid_argument", '"score" is required'),
            ("POST", member, {"score": 1.5}, 400, "invalid_argument", "1.5"),
            ("POST", member, {"score": {"a": 1}}, 400, "invalid_argument", "nested"),
            ("POST", member, '{"score": 1', 400, "invalid_argument", "not valid JSON"),
            ("POST", member, '{"score":1,"score":2}', 400, "invalid_argument", "twice"),
            ("POST", member, '{"score":' + "[" * 99999, 400, "invalid_argument", "64 deep"),
            ("PUT", ARENA, {"ties": "last"}, 409, "conflict", "arena"),
        ]:
            answer = self.ask(method, path, body)
            self.assertEqual(answer.error, (status, code), path)
            self.assertIn(cause, answer.json["error"]["message"])
        self.assertEqual(self.ok("GET", ARENA)["size"], 0)

    def test_openapi_describes_a_route_for_each_request(self):
        document = self.ok("GET", "/openapi.json")
        described = []
        for pattern, methods in document["paths"].items():
            for method, operation in methods.items():
                described.append(operation["operationId"])
                in_path = [p["name"] for p in operation["parameters"] if p.get("in") == "path"]
                self.assertEqual(re.findall(r"{(\w+)}", pattern), in_path)
                if "events" not in pattern:
                    answer = self.ask(method.upper(), re.sub(r"{\w+}", "1", pattern))
                    self.assertNotRegex(answer.text, "no_such_route|wrong_method")
        requests = [name.replace(" ", "-") for name in self.ok("GET", "/v1/session")["requests"]]
        self.assertCountEqual(described, [*requests, "top-events", "league-events", "feed-events"])
        for kind, name in re.findall(r'#/components/(\w+)/(\w+)"', json.dumps(document)):
            self.assertIn(name, document["components"][kind])

    def test_a_top_streams_only_its_changes(self):
        self.submit("ana", 10)
        self.submit("bo", 1)
        top = self.events(f"{ARENA}/top/events?count=1")
        self.assertEqual(next(top)["data"]["rows"][0]["member"], "ana")
        self.submit("bo", 1)
        self.submit("bo", 20)
        self.assertEqual(next(top)["data"]["rows"][0]["score"], "22")
        self.ok("DELETE", ARENA)
        last = next(top)
        self.assertEqual((last["event"], last["data"]["error"]["code"]), ("failure", "not_found"))
        self.assertEqual(list(top), [])

    def test_the_feed_streams_and_resumes(self):
        feed = self.events("/v1/feed/events")
        for member in ["ana", "line%0Abreak", "cy"]:
            self.submit(member, 1)
        first = next(feed)
        self.assertEqual((first["data"]["member"], first["data"]["new_score"]), ("ana", "1"))
        resumed = self.events("/v1/feed/events?after=0", {"Last-Event-ID": first["id"]})
        self.assertEqual([next(resumed)["data"]["member"] for _ in "12"], ["line\nbreak", "cy"])
        self.assertEqual(self.ask("GET", "/v1/feed/events?after=99").status, 409)
        self.stop()

    def test_a_histogram_counts_everyone_and_survives_a_wild_score(self):
        self.assertEqual(self.ok("GET", f"{ARENA}/histogram")["rows"], [])
        pairs = [word for score in range(1000) for word in (score, f"m{score}")]
        self.resp()("ZADD", "arena", 2**52, "cheat", *pairs)
        bars = self.ok("GET", f"{ARENA}/histogram?count=3")["rows"]
        self.assertEqual(
            [(bar["down_to"], bar["count"]) for bar in bars],
            [("665", 336), ("335", 330), ("0", 335)],
        )
        self.ok("PUT", "/v1/boards/two", {"score": ["a:low:float", "b:high:int"]})
        for member, score in enumerate([["-inf", 1], [1, 2], [1, -3], ["inf", 0]]):
            self.ok("POST", f"/v1/boards/two/members/{member}", {"score": score})
        bars = self.ok("GET", "/v1/boards/two/histogram?count=2")["rows"]
        self.assertEqual([bar["count"] for bar in bars], [1, 3])

    def test_boards_are_searched_and_paged(self):
        client = self.resp()
        client.send(*[("ZADD", f"Cup-{number:04}", 1, "ana") for number in range(1200)])
        self.assertEqual([client.receive() for _ in range(1200)], [1] * 1200)
        rows = self.ok("GET", "/v1/boards?containing=cup-11&after=Cup-1100&count=2")["rows"]
        self.assertEqual([row["name"] for row in rows], ["Cup-1101", "Cup-1102"])
        self.assertEqual(len(self.ok("GET", "/v1/boards")["rows"]), 1201)
