"""Settings, logs, health, metrics, TLS and backups."""

import http.client
import json
import re
import resource
import shutil
import signal
import socket
import ssl
import subprocess
import unittest
from pathlib import Path

from served import Served, eventually

PROJECT = Path(__file__).parents[2]


class Operating(Served):
    def figures(self):
        lines = self.ask("GET", "/metrics").text.splitlines()
        return {
            name: float(value) for name, value in (line.split() for line in lines if line[0] != "#")
        }

    def test_settings_are_read_as_people_save_them_and_flags_win(self):
        text = (
            '\ufeff# Ours\n\nport 0\n HTTP = 1 # web\nmax_connections="7"\nscripts = yes\n'
            "sync=off\n"
        )
        (self.folder / "ladder.conf").write_text(text, newline="\r\n")
        self.serve("--config=ladder.conf", ports=["--http=0"])
        self.assertNotEqual(self.port, 1)
        self.assertEqual(self.resp()("CONFIG", "GET", "maxclients"), ["maxclients", "7"])
        self.assertEqual(self.resp()("EVAL", "return 1", 0), 1)
        for text, cause in [
            (b"\nprot = 1", 'line 2: there is no setting "prot"'),
            (b"port = 1\nport = 2", "line 2: --port can be given at most 1 time"),
            (b"port = many", "line 1: --port must be a whole number"),
            (b"users =", "--users needs a value"),
            (b"sync = maybe", "--sync must be one of"),
            (b"socket = 'a", "never closed"),
            ("port = 1".encode("utf-16"), "must be text in UTF-8"),
            (b"tls-key = k", "--tls-key needs --tls-certificate"),
        ]:
            (self.folder / "bad.conf").write_bytes(text)
            self.assertIn(
                cause, self.ladder("serve", "new", "--config=bad.conf", status=2).stderr.decode()
            )

    def test_the_packaged_settings_name_real_flags(self):
        text = (PROJECT / "tools/deploy/ladder.conf").read_text()
        usage = self.ladder("serve", "--help").stdout.decode()
        names = re.findall(r"^#?([a-z-]+) = ", text, re.MULTILINE)
        self.assertIn("users", names)
        for name in names:
            self.assertIn(f"--{name} ", usage)

    def test_the_log_tells_the_story_of_a_run(self):
        self.serve()
        self.resp()("ZADD", "a", 1, "ana")
        self.server.kill()
        self.server.wait()
        self.serve("--slow-ms=0")
        self.ok("PUT", "/v1/series/a%0A%22b", {"every": "manual"})
        self.ok("POST", "/v1/series/a%0A%22b/seasons/1/close")
        self.server.send_signal(signal.SIGHUP)
        eventually(lambda: self.logged("reloaded"))
        self.stop()
        lines = [json.loads(line) for line in self.log]
        self.assertEqual({tuple(line) for line in lines}, {("time", "level", "event", "message")})
        self.assertRegex(self.logged("opened")[0], r"\b1 commit")
        self.assertIn(f"http://127.0.0.1:{self.port}/", self.logged("started")[0])
        self.assertRegex("\n".join(self.logged("rollover")), r'^season 1 of "a\\x0a.*b" has ended$')
        self.assertRegex(
            self.logged("slow_request")[0], r'^http season.create took \d+ ms for user "default"'
        )
        self.assertEqual([line["event"] for line in lines[-2:]], ["stopping", "closed"])

    def test_a_failed_disk_shows_everywhere(self):
        self.serve()
        client = self.resp()
        client("ZADD", "a", 1, "ana")
        self.assertEqual(
            (self.ask("GET", "/readyz").status, self.figures()["ladder_ready"]), (200, 1)
        )
        resource.prlimit(self.server.pid, resource.RLIMIT_FSIZE, (1, 1))
        self.assertRegex(client("ZADD", "a", 2, "bo"), "^-ERR")
        ready = self.ask("GET", "/readyz")
        self.assertEqual(ready.status, 503)
        self.assertIn("File too large", ready.text)
        self.assertRegex(client("PING"), "^-MISCONF.*File too large")
        self.assertRegex(
            client("INFO"), "ladder_not_ready:.*File too large.*\r\nladder_ready:0\r\n"
        )
        self.assertEqual(self.figures()["ladder_store_failed"], 1)
        self.assertEqual(
            self.ask("POST", "/v1/boards/a/members/cy?score=1").error, (503, "unavailable")
        )
        self.assertEqual(self.ask("GET", "/healthz").status, 200)
        self.assertEqual(self.ok("GET", "/v1/boards/a/members/ana")["rank"], 1)
        eventually(lambda: self.logged("failed") and self.logged("not_ready"))

    def test_metrics_and_info_count_the_same(self):
        self.serve()
        client = self.resp()
        self.ok("PUT", "/v1/series/secret-cup", {"every": "manual"})
        client.send(
            *[("ZADD", "secret-cup", 1, member) for member in "abc"],
            ("ZADD", "secret-cup", "x", "y"),
        )
        self.assertEqual([client.receive() for _ in range(4)][:3], [1, 1, 1])
        for step in ["close", "seal"]:
            self.ok("POST", f"/v1/series/secret-cup/seasons/1/{step}")
        figures = self.figures()
        zadd = '{front="resp",request="zadd"}'
        self.assertEqual(figures["ladder_request_duration_seconds_count" + zadd], 4)
        self.assertEqual(figures["ladder_request_failures_total" + zadd], 1)
        self.assertEqual(figures["ladder_unpaid_seasons"], 1)
        self.assertGreater(figures["ladder_disk_used_bytes"], 0)
        self.assertNotIn("secret-cup", str(figures))
        info = client("INFO", "all")
        self.assertRegex(info, r"cmdstat_zadd:calls=4,.*failed_calls=1")
        self.assertIn("latency_percentiles_usec_http.season.seal:p50=", info)
        for name in figures:
            self.assertTrue("{" in name or f"\n{name}:" in info, name)
        for step in ["payout?tier=gold=rank:1", "ack?position=3"]:
            self.ok("POST", f"/v1/series/secret-cup/seasons/1/{step}")
        eventually(lambda: self.figures()["ladder_unpaid_seasons"] == 0)

    @unittest.skipUnless(shutil.which("promtool"), "promtool is not installed")
    def test_promtool_accepts_the_metrics_and_the_alerts(self):
        self.serve("--backup-folder=backups")
        self.resp()("ZADD", "a", 1, "ana")
        metrics = self.ask("GET", "/metrics").text
        subprocess.run(["promtool", "check", "metrics"], input=metrics, text=True, check=True)
        alerts = PROJECT / "tools/deploy/alerts.yml"
        subprocess.run(["promtool", "check", "rules", alerts], check=True)
        for name in re.findall(r"ladder_\w+", alerts.read_text()):
            self.assertIn(f"\n{name} ", metrics)
        for name in re.findall(r"alert: (\w+)", alerts.read_text()):
            self.assertIn(f"`{name}`", (PROJECT / "docs/operations.md").read_text())

    def new_certificate(self):
        command = (
            "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key -out certificate"
        )
        command += " -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)
        return ssl.create_default_context(cafile=self.folder / "certificate")

    def test_both_ports_speak_only_tls_and_take_a_new_certificate(self):
        def over_tls(context, port):
            return self.enterContext(
                context.wrap_socket(self.raw(port), server_hostname="127.0.0.1")
            )

        old = self.new_certificate()
        self.serve("--tls-certificate=certificate", "--tls-key=key", "--socket=socket")
        client = self.resp(connection=over_tls(old, self.resp_port))
        client.send(*[("ECHO", "x" * 50_000)] * 200)
        self.assertEqual([len(client.receive()) for _ in range(200)], [50_000] * 200)
        leaver = self.resp(connection=over_tls(old, self.resp_port))
        leaver.send(*[("ECHO", "x" * 50_000)] * 200)
        leaver.close()
        self.assertEqual(self.resp()("PING"), "closed")
        self.assertRaises((http.client.HTTPException, OSError), self.ask, "GET", "/healthz")
        local = socket.socket(socket.AF_UNIX)
        local.connect(str(self.folder / "socket"))
        self.assertEqual(self.resp(connection=local)("PING"), "PONG")

        new = self.new_certificate()
        self.server.send_signal(signal.SIGHUP)
        eventually(lambda: self.logged("reloaded"))
        self.assertEqual(client("PING"), "PONG")
        self.assertRaises(ssl.SSLCertVerificationError, over_tls, old, self.resp_port)
        (self.folder / "key").write_text("half a key")
        self.server.send_signal(signal.SIGHUP)
        self.assertIn("cannot use key", eventually(lambda: self.logged("reload_failed"))[0])
        web = self.connect()
        web.sock = over_tls(new, self.port)
        web.request("GET", "/readyz")
        self.assertEqual(web.getresponse().read(), b"ok\n")

    def test_backups_follow_their_schedule_and_only_old_ones_go(self):
        self.ladder("create", "store", "a")
        self.ladder("submit", "store", "a", "ana", "7")
        backups = self.folder / "backups"
        for name in ["mine", "ladder-2020", "ladder-20200101T000000Z.ladder-partial"]:
            (backups / name).mkdir(parents=True)
        self.serve("--backup-folder=backups", "--backup-every=1s", "--backup-keep=2")
        eventually(lambda: len(self.logged("backup")) >= 3)
        self.stop()
        made = sorted(Path(message).name for message in self.logged("backup"))
        self.assertCountEqual(
            [path.name for path in backups.iterdir()], ["mine", "ladder-2020", *made[-2:]]
        )
        self.assertIn(b"ana", self.ladder("top", backups / made[-1], "a").stdout)
        self.serve("--backup-folder=backups", "--backup-every=1h")
        eventually(lambda: self.ok("GET", "/v1/status")["samples"])
        self.assertEqual(self.logged("backup"), [])
        self.assertGreater(self.figures()["ladder_backup_timestamp_seconds"], 0)

    def test_a_dump_goes_through_a_pipe(self):
        self.serve()
        self.resp()("ZADD", "a", *[word for number in range(20_000) for word in (number, number)])
        dump = self.ladder("dump", "store", "-").stdout
        self.stop()
        self.ladder("dump", "store", "file")
        self.assertEqual(dump, (self.folder / "file").read_bytes())
        self.ladder("restore", "copy", "-", input=dump)
        self.assertEqual(self.ladder("count", "copy", "a").stdout, b"20000\n")

    @unittest.skipUnless(shutil.which("nats-server"), "nats-server is not installed")
    def test_a_replica_writes_through_its_stream_and_says_when_it_is_stale(self):
        command = "nats-server -a 127.0.0.1 -p -1 -js -sd . --ports_file_dir . -l broker.log"
        broker = self.enterContext(subprocess.Popen(command.split(), cwd=self.folder))
        self.addCleanup(broker.kill)
        ports = eventually(
            lambda: "".join(path.read_text() for path in self.folder.glob("*.ports"))
        )
        url = json.loads(ports)["nats"][0]
        self.serve("--stream=s", f"--nats={url}", "--stream-copies=1", "--stale-after=3s")
        self.ok("PUT", "/v1/boards/a", {"op": "add"})
        for _ in range(2):
            row = self.ok(
                "POST", "/v1/boards/a/members/ana?score=5", None, {"Idempotency-Key": "k"}
            )
            self.assertEqual(row["score"], "5")
        self.ok("POST", "/v1/members/ana/hide")
        self.ok("POST", "/v1/members/ana/unhide?reason=appeal")
        self.assertEqual([row["action"] for row in self.ok("GET", "/v1/audit")["rows"]], ["unhide"])
        eventually(lambda: len(self.ok("GET", "/v1/status")["samples"]) > 5)
        self.assertEqual(
            (self.logged("not_ready"), self.figures()["ladder_replica_lag_messages"]), ([], 0)
        )
        broker.kill()
        self.assertIn("stale", eventually(lambda: self.logged("not_ready"))[0])
        self.assertEqual(self.ask("GET", "/readyz").status, 503)
        self.assertIn("trying to reach the stream", eventually(lambda: self.logged("replica"))[0])
