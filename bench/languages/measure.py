"""Python's part of compare.py."""

import socket
import sys
import time
from collections.abc import Callable

import ladder

STEP = 9_999_991  # A batch's scores are this far apart, so that they cover the board.


def microseconds(calls: int, work: Callable[[], None]) -> float:
    work()
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e6 / calls


def main(folder: str, server: str, members: int) -> None:
    ids = [
        f"player:{n * 2654435761 % members:09}" for n in range(max(members // 5 // 100, 1) * 100)
    ]
    trips = ids[: len(ids) // 20]
    score = 1

    def rank() -> None:
        for member in ids:
            board.rank(member)

    def write() -> None:
        nonlocal score
        batch = ladder.Batch()
        for first in range(0, len(ids), 100):
            batch.clear()
            for member, next_score in zip(
                ids[first : first + 100], range(score, score + 100 * STEP, STEP), strict=True
            ):
                batch.submit(board, member, next_score)
            store.write(batch)
            score = (score + 618033989) % STEP

    def ask(command: str) -> None:
        for member in trips:
            client.sendall(f"{command} {member}\r\n".encode())
            assert client.recv(100).startswith(b":")

    with ladder.Store.open(folder) as store, socket.socket(socket.AF_UNIX) as client:
        client.connect(server)
        board = store.find_board("arena")
        assert sum(1 for _ in board) == members
        print(microseconds(len(ids), rank), microseconds(len(ids) // 100, write))
        print(microseconds(len(trips), lambda: ask("ZREVRANK arena")))
        print(microseconds(len(trips), lambda: ask(f"ZADD arena {time.time_ns() % 10**9}")))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
