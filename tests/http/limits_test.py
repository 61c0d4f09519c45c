"""Clients that are too large, too slow, or put up to it by another site."""

import time

from served import Served, basic, secret_of


def rest_of(connection):
    return b"".join(iter(lambda: connection.recv(65536), b""))


class Limits(Served):
    def test_what_is_too_large_or_malformed_is_refused_at_once(self):
        self.serve()
        post = b"POST /v1/boards/a/members/b HTTP/1.1\r\nHost: localhost\r\n"
        for request, status in [
            (post + b"Content-Length: 1048577\r\n\r\n", 413),
            (post + b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n", 413),
            (post + b"Transfer-Encoding: chunked\r\n\r\n1;" + b"x" * 99999, "(400|431)"),
            (post + b"X: " + b"x" * 40000 + b"\r\n\r\n", 431),
            (post + b"X: x\r\n" * 40000, 431),
            (post + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", 400),
            (b"*1\r\n$4\r\nPING\r\n\r\n", 400),
        ]:
            connection = self.raw()
            connection.sendall(request)
            self.assertRegex(rest_of(connection).decode(), f"^HTTP/1.1 {status} ", request[:120])
        self.assertEqual(self.ask("GET", "/healthz").text, "ok\n")

    def test_one_connection_takes_a_pipeline_chunks_and_head(self):
        self.serve()
        connection = self.raw()
        connection.sendall(
            b"PUT /v1/boards/a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
            b'5\r\n{"op"\r\n7\r\n:"add"}\r\n0\r\n\r\n'
            b"HEAD /healthz HTTP/1.1\r\n\r\nGET /v1/boards/a/count HTTP/1.0\r\n\r\n"
        )
        replies = rest_of(connection).split(b"HTTP/1.1 200 OK")[1:]
        bodies = [reply.partition(b"\r\n\r\n")[2] for reply in replies]
        self.assertIn(b'"op":"add"', bodies[0])
        self.assertEqual(bodies[1:], [b"", b'{"count":0}'])

    def test_a_request_that_trickles_in_is_dropped(self):
        self.serve()
        connection = self.raw()
        connection.sendall(b"GET /healthz HTTP/1.1\r\nX: ")
        for _ in range(21):
            time.sleep(0.5)
            connection.sendall(b"x")
        self.assertIn(b"HTTP/1.1 408 ", rest_of(connection))

    def test_another_origin_can_neither_read_nor_write(self):
        self.serve()
        own = f"127.0.0.1:{self.port}"
        for headers in [
            {"Origin": "http://other.invalid"},
            {"Origin": "null"},
            {"Origin": "http://127.0.0.1:1"},
            {"Sec-Fetch-Site": "cross-site"},
            {"Sec-Fetch-Site": "same-site"},
            {
                "Host": "other.invalid",
                "Origin": "http://other.invalid",
                "Sec-Fetch-Site": "same-origin",
            },
            {"Host": "127.0.0.1.other.invalid"},
            {"Host": "localhost.other.invalid:80"},
        ]:
            for method, path in [
                ("PUT", "/v1/boards/a"),
                ("GET", "/v1/boards"),
                ("GET", "/metrics"),
            ]:
                self.assertEqual(self.ask(method, path, None, headers).error, (403, "forbidden"))
        for headers in [{"Origin": f"http://{own}"}, {"Host": "LOCALHOST:1"}, {"Host": "[::1]:80"}]:
            self.assertEqual(self.ok("GET", "/v1/boards", None, headers), {"rows": []})

    def test_a_cookie_works_only_for_its_own_pages_and_until_sign_out(self):
        self.add_user("ana", "admin")
        self.serve("--users=users")
        given = self.ask("POST", "/v1/session", {"user": "ana", "secret": secret_of("ana")})
        self.assertRegex(given.headers["Set-Cookie"], "HttpOnly; SameSite=Strict")
        cookie = {"Cookie": "other=1; " + given.headers["Set-Cookie"].split(";")[0]}
        self.ok("PUT", "/v1/boards/a", None, cookie | {"Host": "ladder.invalid"})
        foreign = cookie | {"Origin": "http://127.0.0.1:1"}
        self.assertEqual(self.ask("DELETE", "/v1/boards/a", None, foreign).status, 403)
        self.ok("DELETE", "/v1/session", None, cookie)
        self.assertEqual(
            self.ask("GET", "/v1/boards", None, cookie).error, (401, "unauthenticated")
        )

    def test_failed_sign_ins_take_turns_on_both_ports(self):
        self.add_user("ana", "admin")
        self.add_user("bo", "admin")
        self.serve("--users=users")
        start = time.monotonic()
        for guess in range(3):
            self.assertEqual(self.ask("GET", "/v1/boards", None, basic("ana", guess)).status, 401)
            self.assertRegex(self.resp()("AUTH", "ana", "x"), "^-WRONGPASS")
        self.assertEqual(self.ask("GET", "/v1/boards", None, basic("ana", "y")).status, 401)
        self.assertGreater(time.monotonic() - start, 1.5)
        guessers = [self.resp() for _ in range(6)]
        for guess, guesser in enumerate(guessers):
            guesser.send(("AUTH", "ana", guess))
        for _ in range(300):
            self.resp().send(("AUTH", "bo", "stale"))
        self.resp("bo")
        self.assertIn("too many failed sign-ins", " ".join(each.receive() for each in guessers))
        self.assertIn('user "ana" from 127.0.0.1', self.logged("sign_in_failed"))

    def test_without_users_only_loopback_is_served(self):
        for flags in [["--bind=0.0.0.0"], ["--http=0", "--http-bind=::"]]:
            refused = self.ladder("serve", "store", "--port=0", *flags, status=2)
            self.assertIn(b"give --users or --password-file", refused.stderr)
