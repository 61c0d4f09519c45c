"""Measures each language beside C++ and beside Valkey: compare.py BUILD_FOLDER [MEMBERS].

Each language's program gets a store, a socket and the number of members. It prints the microseconds
of a rank, of a batch of 100, and of a round trip for ZREVRANK and for ZADD.
"""

import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ladder

HERE = Path(__file__).resolve().parent
PASSES = 5


def fill(store_folder: Path, server: Path, members: int) -> None:
    dice = random.Random(1)
    with ladder.Store.open(store_folder) as store, socket.socket(socket.AF_UNIX) as client:
        while client.connect_ex(str(server)) != 0:
            time.sleep(0.01)
        loader = store.load("arena")
        for first in range(0, members, 1000):
            numbers = range(first, min(first + 1000, members))
            rows = [ladder.LoadRow(f"player:{n:09}", dice.randrange(10**9)) for n in numbers]
            loader.add_rows(rows)
            pairs = " ".join(f"{row.score} {row.member!s}" for row in rows)
            client.sendall(f"ZADD arena {pairs}\r\n".encode())
            assert client.recv(100) == b":%d\r\n" % len(rows)
        loader.finish()


def programs(build: Path, scratch: Path) -> dict[str, list[str]]:
    subprocess.run(["go", "-C", HERE / "go", "build", "-o", scratch / "go"], check=True)
    flags = [
        "--configuration",
        "Release",
        "--artifacts-path",
        f"{scratch}/artifacts",
        "-v",
        "quiet",
    ]
    subprocess.run(
        ["dotnet", "build", HERE / "csharp", "-o", scratch, *flags], check=True, stdout=sys.stderr
    )
    return {
        "C++": [f"{build}/bin/ladder-bench-cpp"],
        "Go": [f"{scratch}/go"],
        "C#": ["dotnet", f"{scratch}/Bench.dll"],
        "Python": [sys.executable, f"{HERE}/measure.py"],
    }


def measure(scratch: Path, commands: dict[str, list[str]], members: int) -> dict[str, list[float]]:
    """The medians of passes that take turns, each on a fresh copy of the store."""
    passes: dict[str, list[list[float]]] = {language: [] for language in commands}
    for _ in range(PASSES):
        for language, command in commands.items():
            copy = shutil.copytree(scratch / "store", scratch / "copy")
            printed = subprocess.check_output([*command, copy, scratch / "socket", str(members)])
            passes[language].append([float(word) for word in printed.split()])
            shutil.rmtree(copy)
    return {
        language: [statistics.median(column) for column in zip(*rows, strict=True)]
        for language, rows in passes.items()
    }


def main(build: Path, members: int) -> None:
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        scratch = Path(folder)
        commands = programs(build, scratch)
        flags = ["--port", "0", "--unixsocket", "socket", "--save", "", "--appendonly", "yes"]
        name = shutil.which("valkey-server") or "redis-server"
        with subprocess.Popen(
            [name, *flags, "--auto-aof-rewrite-percentage", "0"],
            cwd=scratch,
            stdout=subprocess.DEVNULL,
        ) as server:
            try:
                fill(scratch / "store", scratch / "socket", members)
                costs = measure(scratch, commands, members)
            finally:
                server.kill()
    print(f"| µs, {members} members | rank | over C++ | batch of 100 | x C++ ", end="")
    print("| ZREVRANK | x the rank | ZADD | x an update |\n|---" + "|---:" * 8 + "|")
    for language, (rank, batch, asking, adding) in costs.items():
        cells = [rank, rank - costs["C++"][0], batch, batch / costs["C++"][1]]
        cells += [asking, asking / rank, adding, adding * 100 / batch]
        print(f"| {language} | " + " | ".join(f"{cell:.2f}" for cell in cells) + " |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1_000_000)
