"""The Python package, and through it every call and operation of the C API."""

import gc
import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import weakref
from datetime import UTC, datetime, timedelta
from pathlib import Path

import ladder
from ladder import _native

START = datetime(2026, 3, 2, 12, tzinfo=UTC)
TIERS = [ladder.Tier("all", ladder.TierBy.PERCENT, 100)]
ROOT = Path(__file__).parents[3]
unused = {name for name in dir(_native) if not name.startswith("_")} - {
    "bind",
    "free",
    "stop_callbacks",
}
unused |= {"Batch." + name for name in vars(ladder.Batch) if not name.startswith("_")}


def noting_use(owner, name, label):
    original = getattr(owner, name)
    setattr(owner, name, lambda *a, **k: (unused.discard(label), original(*a, **k))[1])


for label in list(unused):
    noting_use(ladder.Batch if "." in label else _native, label.removeprefix("Batch."), label)


def tearDownModule():
    if sys.argv[1:] in ([], ["-v"]) and shutil.which("nats-server"):
        assert not unused, f"no test uses {sorted(unused)}"


def members(rows):
    return [row.member for row in rows]


def ask(path, line):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(path))
        client.sendall(line + b"\r\n")
        return client.recv(1000)


class StoreTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.now = START
        options = ladder.StoreOptions(clock=lambda: self.now)
        self.store = self.enterContext(ladder.Store.open(self.folder / "store", options))

    def arena(self, **options):
        board = self.store.open_board("arena", ladder.BoardOptions(**options))
        for member, score in {"ana": 90, "bo": 80, "cy": 80, "di": 70}.items():
            board.submit(member, score)
        return board

    def write(self, fill):
        batch = ladder.Batch()
        fill(batch)
        return self.store.write(batch)


class Boards(StoreTest):
    def test_reads(self):
        board = self.arena(dense=True)
        self.assertEqual(
            board.find("di"), ladder.Standing("di", 70, 4, 4, 3, 4, b"", False, None, None, b"")
        )
        self.assertEqual((board.find("x"), board.score_of("x"), board.percentile("x")), (None,) * 3)
        self.assertEqual((board.size(), board.score_of("bo"), board.rank_of_score(75)), (4, 80, 4))
        self.assertEqual((board.percentile("di"), board.score_at_percentile(100)), (25, 90))
        self.assertEqual(members(board.page(1, 2)), ["bo", "cy"])
        last = board.page_before("", 1)
        self.assertEqual(members(board.page_before(last.previous, 1).rows), ["cy"])
        screen = board.screen("di", 1, ladder.Window(above=1))
        self.assertEqual(
            (members(screen.top), screen.me.rank, members(screen.around)),
            (["ana"], 4, ["cy", "di"]),
        )
        self.assertEqual(len(board.around("ana")), 4)
        low = ladder.ScoreRange(best=90, exclude_best=True)
        self.assertEqual(
            (board.count_in_range(low), members(board.page_in_range(low, 2, 5))), (3, ["di"])
        )
        self.assertEqual(
            [(row.standing.member, row.local_rank) for row in board.among(["di", b"bo"])],
            [("bo", 1), ("di", 2)],
        )
        self.assertEqual(board.nonblocking().rank("cy"), 2)

    def test_options_come_back_with_the_defaults_of_cpp(self):
        options = self.store.open_board("plain").get_options()
        self.assertEqual(
            (options.columns, options.op, options.id_space),
            ((ladder.Column("score"),), ladder.Op.SET, "players"),
        )
        self.assertEqual(options.league, ladder.LeagueOptions((), 30, 0, 1))
        lap = ladder.Column("lap", ladder.ColumnType.TIME, ladder.Order.LOW_FIRST)
        laps = self.store.open_board(
            "laps", ladder.BoardOptions([lap], idle_expiry=timedelta(days=2))
        )
        again = self.store.open_board("laps", laps.get_summary().options)
        self.assertEqual(self.store.open_board("laps").get_options(), again.get_options())
        self.assertEqual(
            (again.name(), again.get_options().idle_expiry), ("laps", timedelta(days=2))
        )
        self.assertEqual(
            (laps.parse_score("1:01.5"), laps.format_score(61500)), (61500, "1:01.500")
        )
        self.assertEqual(
            (ladder.parse_value(lap, "2"), ladder.format_value(lap, 2000)), (2000, "2.000")
        )

    def test_writes(self):
        board = self.arena()
        change = board.submit("di", 15, ladder.SubmitOptions(ladder.Op.ADD, ranks=True))
        self.assertEqual((change.new_score, change.old_rank, change.new_rank), (85, 4, 2))
        self.assertEqual(
            board.submit("x", 1, ladder.SubmitOptions(when=ladder.When.IF_PRESENT)).outcome,
            ladder.Outcome.SKIPPED,
        )
        board.set_metadata("ana", b"\0")
        self.assertEqual(
            (board.top(1)[0].metadata, board.without_metadata().top(1)[0].metadata), (b"\0", b"")
        )
        self.assertEqual(board.remove("di", ladder.RemoveOptions(ranks=True)).old_rank, 2)
        self.assertEqual(board.remove_positions(-1, -1).count, 1)
        self.assertEqual(board.remove_in_range(ladder.ScoreRange(worst=90)).count, 1)
        self.assertEqual(self.store.set_cap("arena", 1).count, 0)
        self.assertEqual(
            [(each.name, each.size) for each in self.store.list_boards()], [("arena", 1)]
        )
        self.store.drop_board("arena")
        self.assertRaises(ladder.NotFoundError, board.size)
        self.assertRaises(ladder.NotFoundError, self.store.find_board, "arena")

    def test_operations_on_entries_and_boards(self):
        def fill(batch):
            batch.create_board("a")
            for score, member in enumerate("pqrstu"):
                batch.submit("a", member, score)
            batch.require("a", "p", 0)
            batch.require("a", "nobody")
            batch.set_metadata("a", "s", "note")
            batch.remove("a", "u")
            batch.remove_positions("a", 1, 1)
            batch.remove_in_range("a", ladder.ScoreRange(best=0))
            batch.set_cap("a", 2)
            batch.add(
                "set-cap",
                [
                    ladder.Argument("board", text="a"),
                    ladder.Argument("cap", ladder.ParameterType.INTEGER, integer=1),
                ],
            )
            batch.mark_ranks("a")
            batch.rename_board("a", "b")
            batch.expire_board("b", START + timedelta(hours=1))
            batch.create_board("c", ladder.BoardOptions())
            batch.drop_board("c")
            batch.set_feed_limit(5)

        self.write(fill)
        (row,) = self.store.find_board("b")
        self.assertEqual((row.member, row.metadata, row.previous_rank), ("s", b"note", 1))
        self.assertEqual(
            [each.expires for each in self.store.list_boards()], [START + timedelta(hours=1)]
        )
        self.assertRaises(
            ladder.ConflictError, self.write, lambda batch: batch.require("b", "s", 9)
        )
        self.assertIn("set-cap", [each.name for each in ladder.named_operations()])

    def test_iteration_and_scans(self):
        loader = self.store.load("big")
        loader.add_rows([ladder.LoadRow(f"m{i}", i) for i in range(2500)])
        loader.add("top", 9999)
        self.assertEqual(loader.finish(), ladder.LoadReport(2501, 0, 2501))
        board = self.store.find_board("big")
        snapshot = self.store.take_snapshot()
        self.assertEqual(snapshot.commit() + 1, board.remove("top").commit)
        self.assertEqual(
            [row.score for row in snapshot.open_board("big")], [9999, *range(2499, -1, -1)]
        )
        self.assertEqual(snapshot.list_boards()[0].size, 2501)
        seen = []
        board.scan(seen.append)
        self.assertEqual(seen, list(board))
        board.scan(lambda row: seen.clear() or False)
        self.assertRaises(ZeroDivisionError, board.scan, lambda row: seen.append(row) or 1 / 0)
        self.assertEqual(len(seen), 1)

    def test_loads_that_fail(self):
        loader = self.store.load("a", None, ladder.LoadOptions(unique_members=True))
        with self.assertRaisesRegex(ladder.InvalidArgumentError, "row 2: "):
            loader.add_rows(
                [
                    ladder.LoadRow("x", 1, line=7),
                    ladder.LoadRow("x", 2, line=8),
                    ladder.LoadRow("y", 0.5),
                ]
            )
        rejected = []
        self.assertEqual(loader.finish(rejected.append).skipped, 1)
        self.assertEqual(
            [(row.member, row.line, row.first_line) for row in rejected], [("x", 8, 7)]
        )
        loader = self.store.load("a")
        loader.cancel()
        self.assertRaises(ladder.CancelledError, loader.finish)


class Features(StoreTest):
    def test_votes_and_moderation(self):
        poll = self.store.open_board(
            "poll", ladder.BoardOptions(votes=ladder.Votes.PER_MEMBER, id_space="songs")
        )
        poll.nominate("hit")
        self.assertEqual(poll.vote("ana", "hit", ladder.VoteOptions(weight=0)).new_score, 0)
        self.assertEqual(poll.vote("bo", "hit").new_score, 1)
        self.assertEqual(poll.votes_of("bo"), [ladder.CastVote("bo", "hit", 1)])
        self.assertEqual(len(poll.voters(None, 10)), 2)
        self.assertEqual(self.store.hide("bo").count, 1)
        self.assertEqual(
            (
                self.store.is_hidden("bo"),
                self.store.is_hidden("bo", "songs"),
                self.store.list_hidden(),
            ),
            (True, False, ["bo"]),
        )
        self.assertEqual(
            self.store.describe("bo").votes, (ladder.MemberVote("poll", "hit", 1, False),)
        )
        self.store.erase_keeping_ban("bo")
        self.assertEqual(self.store.unhide("bo").outcome, ladder.Outcome.UPDATED)
        self.assertEqual(self.store.purge_votes("ana").count, 1)
        self.assertEqual(poll.retract("ana", "hit").outcome, ladder.Outcome.SKIPPED)
        self.assertEqual(self.store.erase("hit", "songs").count, 1)

        def fill(batch):
            batch.nominate(poll, "b")
            for voter in "pqrstu":
                batch.vote(poll, voter, "b")
            batch.retract(poll, "p", "b")
            batch.purge_votes("q")
            batch.erase("r")
            batch.hide("s")
            batch.erase_keeping_ban("s")
            batch.hide("t")
            batch.unhide("t")

        self.write(fill)
        self.assertEqual((poll.score_of("b"), self.store.list_hidden()), (2, ["s"]))

    def test_groups_profiles_history_and_feed(self):
        board = self.arena(
            split_by=["land"],
            rollups=[ladder.Rollup("guild")],
            keep_history=timedelta(days=1),
            feed=True,
        )
        self.store.set_group("bo", "land", "NZ")
        self.store.set_profile("bo", b"Bo")
        self.write(
            lambda batch: (batch.set_group("bo", "guild", "owls"), batch.set_profile("cy", "Cy"))
        )
        self.assertEqual(
            [(row.member, row.profile) for row in board.with_profiles().in_group("land", "NZ")],
            [("bo", b"Bo")],
        )
        self.assertEqual(
            (board.groups("guild").score_of("owls"), self.store.profile_of("cy")), (80, b"Cy")
        )
        self.assertEqual(self.store.groups_of("bo")[1], ladder.Membership("land", "NZ"))
        self.store.mark_ranks(board)
        position = board.watch_top(1, None).position
        self.now += timedelta(minutes=1)
        board.submit("di", 99)
        self.assertEqual(
            board.watch_top(1, position, timedelta(seconds=30)).rows[0].previous_rank, 4
        )
        (event,) = self.store.read_feed(position, 10).events
        self.assertEqual(
            (event.member, event.time, event.before, event.after.rank),
            ("di", self.now, ladder.FeedSide(70, 4, 4), 1),
        )
        self.assertEqual(
            [(each.old_score, each.new_score) for each in board.history("di")],
            [(70, 99), (None, 70)],
        )
        preview = []
        board.preview_revert(START, None, preview.append)
        self.assertEqual(preview, [ladder.Restoration("di", 99, 70)])
        self.assertEqual(board.revert(START, "ana").count, 0)
        self.assertEqual(self.write(lambda batch: batch.revert(board, START))[0].count, 1)
        self.store.set_feed_limit(1)
        self.assertGreater(self.store.read_feed(0, 10).missed, 0)

    def test_seasons_and_payouts(self):
        divisions = [ladder.Division(name, ladder.Quota(1)) for name in ("bronze", "gold")]
        schedule = ladder.Schedule(
            ladder.ScheduleUnit.DAYS,
            2,
            from_=datetime(2026, 3, 1, tzinfo=UTC),
            time_of_day=timedelta(hours=6),
        )
        options = ladder.SeriesOptions(
            ladder.BoardOptions(league=ladder.LeagueOptions(divisions)), schedule
        )
        cup = self.store.open_series("cup", options)
        cup.submit("ana", 5)
        self.assertEqual(cup.cohort("ana")[0].seat, ladder.Seat(1, 1, 0, ladder.Zone.PROMOTE))
        self.assertEqual(cup.open_season().cohort("ana"), cup.cohort("ana"))
        self.assertEqual((cup.name(), cup.get_options().schedule.from_), ("cup", schedule.from_))
        self.now = cup.current().end
        self.assertEqual(self.store.now(), datetime(2026, 3, 3, 6, tzinfo=UTC))
        self.store.catch_up()
        cup.seal(1)
        payout = cup.open_payout(1, [ladder.Tier("first", ladder.TierBy.RANK, 1)])
        self.assertEqual(
            [(row.standing.member, row.tier) for row in payout.next(9)], [("ana", "first")]
        )
        payout.acknowledge(1)
        cup.close(2)
        self.assertEqual([each.state.name for each in cup.seasons()], ["PAID", "CLOSED", "OPEN"])
        self.store.change_series("cup", ladder.SeriesChange(keep=7))
        self.assertEqual(self.store.list_series()[0].options.keep, 7)
        self.store.drop_series("cup")
        self.assertRaises(ladder.NotFoundError, self.store.open_series, "cup")

    def test_operations_on_seasons(self):
        likes = ladder.SeriesOptions(ladder.BoardOptions(votes=ladder.Votes.PER_MEMBER))
        self.write(lambda batch: batch.create_series("likes", likes))
        series = self.store.open_series("likes")
        series.vote("ana", "x")
        self.assertEqual(series.retract("ana", "x").new_score, 0)
        self.write(
            lambda batch: (
                batch.vote(series, "bo", "x"),
                batch.close_season("likes", 1),
                batch.seal_season("likes", 1),
            )
        )
        self.write(
            lambda batch: (
                batch.start_payout("likes", 1, TIERS),
                batch.acknowledge_payout("likes", 1, 1),
            )
        )
        self.write(
            lambda batch: batch.change_series("likes", ladder.SeriesChange(grace=timedelta()))
        )
        self.assertEqual(series.open_season(1).get_summary().season, ladder.SeasonState.PAID)
        self.arena()
        self.write(lambda batch: (batch.drop_series("likes"), batch.seal_board("arena")))
        self.store.seal_board("arena")
        self.assertEqual(len(self.store.open_payout("arena", TIERS).next(9)), 4)


class Callbacks(StoreTest):
    def test_transactions(self):
        board = self.arena()
        kept = []

        def body(transaction):
            own = transaction.open_board("arena")
            kept[:] = [transaction, transaction.revision(board)]
            transaction.submit(own, "ana", transaction.score_of(own, "ana") + 1)
            transaction.remove(own, "bo")
            transaction.set_metadata(own, "ana", "m")
            self.assertEqual(transaction.write(ladder.Batch()), [])
            self.assertEqual(
                (transaction.view(own).size(), transaction.list_boards()[0].size), (3, 3)
            )

        with self.assertRaises(ZeroDivisionError):
            self.store.transact(lambda transaction: body(transaction) or 1 / 0)
        with self.assertRaises(ladder.CancelledError):
            self.store.transact(lambda transaction: body(transaction) or False)
        self.assertEqual(board.size(), 4)
        self.store.transact(body)
        self.assertEqual(board.score_of("ana"), 91)
        self.assertRaisesRegex(ladder.InvalidArgumentError, "freed", kept[0].list_boards)
        self.store.examine(
            lambda transaction: self.assertNotEqual(transaction.revision(board), kept[1])
        )

    def test_queued_writes(self):
        batch = ladder.Batch()
        batch.submit(self.arena(), "ana", 1)
        results = []
        done = threading.Event()
        pending = self.store.write_async(
            batch, None, lambda result: (results.append(result), done.set())
        )
        self.assertEqual(
            (pending.wait()[0].old_score, pending.ready(), done.wait(30)), (90, True, True)
        )
        self.assertEqual(
            (results[0].status.code, results[0].changes), (ladder.Code.OK, tuple(pending.wait()))
        )
        batch.clear()
        batch.submit("nowhere", "ana", 1)
        self.assertRaises(ladder.NotFoundError, self.store.write_async(batch).wait)

    def test_a_listener_lives_as_long_as_its_store(self):
        events = []

        def listener(event):
            events.append(event.event)

        alive = weakref.ref(listener)
        board = ladder.Store.open(
            self.folder / "other", ladder.StoreOptions(log=listener)
        ).open_board("a")
        del listener
        gc.collect()
        self.assertIsNotNone(alive())
        del board
        self.assertIsNone(alive())
        self.assertIn("opened", events)

    def test_a_wait_lets_other_threads_run(self):
        board = self.arena(feed=True)
        position = self.store.read_feed(0, 99).position
        threading.Timer(0.05, board.submit, ["ed", 1]).start()
        self.assertEqual(
            self.store.read_feed(position, 1, timedelta(seconds=30)).events[0].member, "ed"
        )

    def run_program(self, body):
        start = f"import ladder, datetime, signal, threading\npath = {str(self.folder / 'own')!r}\n"
        return subprocess.run(
            [sys.executable, "-c", start + body], capture_output=True, text=True, timeout=60
        )

    def test_an_interrupt_ends_a_long_call(self):
        ran = self.run_program(
            "signal.signal(signal.SIGALRM, signal.default_int_handler)\n"
            "store = ladder.Store.open(path)\n"
            "signal.setitimer(signal.ITIMER_REAL, 0.2)\n"
            "store.read_feed(0, 1, datetime.timedelta(hours=1))"
        )
        self.assertRegex(ran.stderr, "(?s)read_feed.*KeyboardInterrupt")

    def test_exit_with_everything_running(self):
        ran = self.run_program(
            "now = lambda: datetime.datetime.now(datetime.UTC)\n"
            "store = ladder.Store.open(path, ladder.StoreOptions(clock=now, log=id))\n"
            "board = store.open_board('a')\n"
            "board.submit('kept', 1)\n"
            "def spin():\n"
            "    while True: board.rank('kept'), store.examine(id)\n"
            "threading.Thread(target=spin, daemon=True).start()\n"
            "batch = ladder.Batch()\n"
            "batch.submit(board, 'queued', 2)\n"
            "for _ in range(500): store.write_async(batch, None, id)"
        )
        self.assertEqual(ran.returncode, 0, ran.stderr)
        with ladder.Store.open(self.folder / "own") as store:
            self.assertEqual(store.find_board("a").score_of("kept"), 1)


class Mistakes(StoreTest):
    def test_wrong_types_change_nothing(self):
        board = self.arena()
        for member, score in [
            (7, 1),
            (None, 1),
            ("x", "1"),
            ("x", True),
            ("x", None),
            ("x", [[1]]),
        ]:
            self.assertRaises(TypeError, board.submit, member, score)
        self.assertRaises(OverflowError, board.submit, "x", 2**63)
        self.assertRaises(OverflowError, board.top, -1)
        self.assertRaises(UnicodeError, board.submit, "\ud800", 1)
        self.assertRaises(TypeError, board.submit, "x", 1, ladder.WriteOptions())
        self.assertRaises(TypeError, board.among, "ana")
        self.assertRaises(TypeError, board.revert, datetime(2026, 1, 1))
        self.assertRaises(TypeError, self.store.write, [])
        self.assertRaises(TypeError, self.store.transact, None)
        self.assertRaises(TypeError, ladder.Store)
        for score in [(), (1,) * 9]:
            self.assertRaises(ladder.InvalidArgumentError, board.submit, "x", score)
        self.assertRaisesRegex(
            ladder.InvalidArgumentError,
            "no constant",
            board.submit,
            "x",
            1,
            ladder.SubmitOptions(257),
        )
        self.assertRaisesRegex(
            ladder.InvalidArgumentError, "zero byte", ladder.Store.open, self.folder / "a\0b"
        )
        self.assertEqual(board.size(), 4)

    def test_released_and_closed_handles(self):
        with self.arena() as board:
            other = self.store.find_board("arena")
        self.assertRaisesRegex(ladder.InvalidArgumentError, "freed", board.size)
        self.assertRaises(ladder.BusyError, ladder.Store.open, self.store.folder())
        self.store.close()
        self.assertRaises(ladder.UnavailableError, other.size)
        self.assertRaises(
            ladder.NotFoundError,
            ladder.Store.open,
            self.folder / "none",
            ladder.StoreOptions(create_if_missing=False),
        )


class Operating(StoreTest):
    def test_maintenance(self):
        self.arena()
        self.store.sync()
        stages = []
        self.assertEqual(
            self.store.verify(lambda progress: stages.append(progress.stage)),
            ladder.VerifyReport((), 1, 4),
        )
        self.assertTrue(stages)
        self.assertRaises(ladder.CancelledError, self.store.verify, lambda _: False)
        self.assertEqual(
            (self.store.repair().rebuilt_boards, self.store.inspect().boards[0].name), (0, "arena")
        )
        self.assertEqual(sum(bar.count for bar in self.store.inspect_board("arena").histogram), 4)
        self.assertEqual(
            (self.store.get_metrics().synced_commit, self.store.health().status.code),
            (5, ladder.Code.OK),
        )
        self.store.purge()
        self.store.dump(self.folder / "dump")
        self.store.backup(self.folder / "backup")
        ladder.restore(self.folder / "dump", self.folder / "restored")
        self.assertEqual(
            (
                ladder.verify(self.folder / "backup").members,
                ladder.repair(self.folder / "backup").remaining,
            ),
            (4, ()),
        )
        with ladder.Store.open(self.folder / "restored") as restored:
            self.assertEqual(restored.get_digest(), self.store.get_digest())
        self.assertIn(f"ladder VERSION {ladder.version()} ", (ROOT / "CMakeLists.txt").read_text())
        self.assertEqual(ladder.code_name(ladder.Code.NOT_FOUND), "not found")

    def test_servers(self):
        path = self.folder / "redis.sock"
        options = ladder.ServerOptions(
            0, socket=str(path), key_spaces=[ladder.KeySpace("g:", "guilds")]
        )
        with ladder.Server.start(self.store, options) as server, ladder.Inspector.start(self.store):
            self.assertEqual(ask(path, b"ZADD g:all 1 owls"), b":1\r\n")
            self.assertGreater(server.port(), 0)
            self.assertTrue((self.folder / "store/live.sock").exists())
        self.assertFalse(path.exists())
        self.assertEqual(self.store.find_board("g:all").get_options().id_space, "guilds")

    def test_supervisors(self):
        path = self.folder / "redis.sock"
        with (
            ladder.Supervisor.start(self.store, ladder.SupervisorOptions(password="p")) as over,
            over.serve(ladder.ServerOptions(socket=str(path))),
            over.serve_http() as web,
        ):
            self.assertRegex(ask(path, b"PING"), b"^-NOAUTH")
            with socket.create_connection(("127.0.0.1", web.port())) as client:
                client.sendall(b"GET /v1/boards HTTP/1.0\r\n\r\n")
                self.assertRegex(client.recv(100), b"^HTTP/1.1 401")
            over.reload()
            self.assertIn("\nladder_ready 1\n", over.metrics_text())
            self.store.close()
            self.assertRaises(ladder.UnavailableError, over.ready)

    def test_the_audit_trail_and_a_streamed_dump(self):
        batch = ladder.Batch()
        batch.hide("ana")
        batch.audit(ladder.AuditNote("hide", reason="aim bot", members=["ana"]))
        self.assertEqual(len(self.store.write(batch)), 1)
        (entry,) = self.store.read_audit(ladder.AuditQuery(member="ana"))
        self.assertEqual((entry.position, entry.note.reason), (1, "aim bot"))
        pieces = []
        self.store.stream_dump(lambda piece: pieces.append(piece.data) or True)
        self.store.dump(self.folder / "whole")
        self.assertEqual(b"".join(pieces), (self.folder / "whole").read_bytes())

    def test_followers(self):
        batch = ladder.Batch()
        batch.create_board("a")
        batch.expire_board("a", START + timedelta(days=1))
        refused = ladder.Batch()
        refused.submit("nowhere", "x", 1)
        entry = ladder.encode_entry(
            ladder.EntryId(7, 1), [ladder.encode_write(batch), ladder.encode_write(refused)]
        )
        with ladder.Follower.open(self.folder / "follower") as follower:
            self.assertIsNone(follower.position())
            follower.join(follower.name_new_log())
            results = follower.apply(1, START, entry).results
            self.assertEqual(
                [each.status.code for each in results], [ladder.Code.OK, ladder.Code.NOT_FOUND]
            )
            self.assertEqual(
                (follower.position().time, follower.next_deadline()),
                (START, START + timedelta(days=1)),
            )
            self.assertRaises(ladder.UnavailableError, follower.store().open_board, "b")
        ladder.detach(self.folder / "follower")
        with ladder.Store.open(self.folder / "follower") as detached:
            self.assertEqual(detached.open_board("b").size(), 0)

    @unittest.skipUnless(shutil.which("nats-server"), "there is no nats-server")
    def test_replicas(self):
        flags = [
            "-js",
            "-a",
            "127.0.0.1",
            "-p",
            "-1",
            "-sd",
            self.folder,
            "--ports_file_dir",
            self.folder,
        ]
        broker = self.enterContext(
            subprocess.Popen(["nats-server", *flags], stderr=subprocess.DEVNULL)
        )
        self.addCleanup(broker.kill)
        while not (
            texts := [text for each in self.folder.glob("*.ports") if (text := each.read_text())]
        ):
            self.assertIsNone(broker.poll())
            time.sleep(0.01)
        options = ladder.ReplicaOptions(
            ladder.BrokerOptions(json.loads(texts[0])["nats"]), "scores", stream_copies=1
        )
        batch = ladder.Batch()
        batch.create_board("a", ladder.BoardOptions(op=ladder.Op.ADD))
        batch.submit("a", "ana", 1)
        path = self.folder / "redis.sock"
        with ladder.Replica.open(self.folder / "replica", options) as replica:
            replica.write(batch)
            replica.write_within(batch, timedelta(seconds=30))
            self.assertEqual(replica.write_async(batch).wait()[1].new_score, 3)
            with replica.serve(
                ladder.ServerOptions(socket=str(path), write_timeout=timedelta(seconds=5))
            ):
                self.assertEqual(ask(path, b"ZINCRBY a 1 ana"), b"$1\r\n4\r\n")
            replica.catch_up()
            with replica.supervise() as supervisor:
                self.assertIn("ladder_replica_lag_messages 0", supervisor.metrics_text())
            self.assertEqual(
                (replica.store().find_board("a").score_of("ana"), replica.get_state().lag), (4, 0)
            )


class Manual(unittest.TestCase):
    def test_its_example(self):
        (example,) = re.findall(
            "```python\n(.*?)```", (ROOT / "docs/languages.md").read_text(), re.DOTALL
        )
        with tempfile.TemporaryDirectory() as folder:
            printed = subprocess.check_output(
                [sys.executable, "-c", example], cwd=folder, text=True
            )
        self.assertEqual(printed, "2\n1 bo 1500\n2 ana 1200\n")


if __name__ == "__main__":
    unittest.main()
