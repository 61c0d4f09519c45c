"""A `ladder serve` of the test's own, on loopback, and clients that share no code with it."""

import base64
import http.client
import json
import os
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path
from typing import NamedTuple

LADDER = os.environ["LADDER"]
ROLES = ["reader", "writer", "moderator", "admin"]


def secret_of(user):
    return f"{user}: a sécret"


def basic(user, secret=None):
    both = f"{user}:{secret_of(user) if secret is None else secret}"
    return {"Authorization": "Basic " + base64.b64encode(both.encode()).decode()}


def eventually(look, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() > deadline:
            raise AssertionError("it never happened")
        time.sleep(0.02)
    return found


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def error(self):
        return self.status, self.json["error"]["code"]


class Resp:
    """An error is its text after a dash."""

    def __init__(self, connection):
        self.connection = connection
        self.file = connection.makefile("rb")

    def close(self):
        self.file.close()
        self.connection.close()

    def send(self, *commands):
        text = b""
        for command in commands:
            words = [str(word).encode() for word in command]
            text += b"*%d\r\n" % len(words)
            text += b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in words)
        self.connection.sendall(text)

    def receive(self):
        line = self.file.readline().decode()
        kind, rest = line[:1], line[1:-2]
        if kind == "*":
            return [self.receive() for _ in range(int(rest))]
        if kind == "$":
            return None if rest == "-1" else self.file.read(int(rest) + 2)[:-2].decode()
        return int(rest) if kind == ":" else {"": "closed", "-": "-"}.get(kind, "") + rest

    def __call__(self, *words):
        self.send(words)
        return self.receive()


class Served(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def ladder(self, *words, status=0, **options):
        ran = subprocess.run([LADDER, *words], cwd=self.folder, capture_output=True, **options)
        self.assertEqual(ran.returncode, status, ran.stderr)
        return ran

    def add_user(self, name, role, *prefixes):
        flags = [f"--prefix={prefix}" for prefix in prefixes]
        secret = secret_of(name).encode()
        self.ladder("user", "users", name, role, "--secret-file=/dev/stdin", *flags, input=secret)

    def serve(self, *flags, ports=("--port=0", "--http=0")):
        self.server = self.enterContext(
            subprocess.Popen(
                [LADDER, "serve", "store", "--format=json", *ports, *flags],
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        )
        log = self.log = []
        reader = threading.Thread(target=log.extend, args=[self.server.stderr])
        reader.start()
        self.reader = reader
        self.addCleanup(reader.join)
        self.addCleanup(self.server.kill)
        announced = json.loads(self.server.stdout.readline() or self.fail(log))
        self.resp_port, self.port = announced["port"], announced["http_port"]

    def stop(self):
        self.server.terminate()
        self.assertEqual(self.server.wait(), 0)
        self.reader.join()

    def logged(self, event):
        lines = [json.loads(line) for line in list(self.log)]
        return [line["message"] for line in lines if line["event"] == event]

    def connect(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        self.addCleanup(connection.close)
        return connection

    def ask(self, method, path, body=None, headers=None):
        connection = self.connect()
        text = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, text, headers or {})
        response = connection.getresponse()
        answer = Answer(response.status, response.headers, response.read().decode())
        connection.close()
        return answer

    def ok(self, method, path, body=None, headers=None):
        answer = self.ask(method, path, body, headers)
        self.assertEqual(answer.status, 200, answer.text)
        return answer.json

    def events(self, path, headers=None):
        """Gives each event as its fields, with `data` parsed."""
        connection = self.connect()
        connection.request("GET", path, headers=headers or {})
        response = self.enterContext(connection.getresponse())
        self.assertEqual(response.headers["Content-Type"], "text/event-stream")

        def each():
            fields = {}
            for line in response:
                name, _, value = line.decode().rstrip("\n").partition(": ")
                fields[name] = json.loads(value) if name == "data" else value
                if not name and "data" in fields:
                    yield fields
                    fields = {}

        return each()

    def raw(self, port=None):
        return self.enterContext(socket.create_connection(("127.0.0.1", port or self.port), 60))

    def resp(self, user=None, connection=None):
        client = Resp(connection or self.raw(self.resp_port))
        self.addCleanup(client.close)
        if user:
            self.assertEqual(client("AUTH", user, secret_of(user)), "OK")
        return client
