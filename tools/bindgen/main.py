"""Generates the bindings from the C API's headers: main.py write|check."""

import subprocess
import sys
from pathlib import Path

import abi
import to_csharp
import to_go
import to_python
from api import read_api

ROOT = Path(__file__).resolve().parents[2]


def formatted(text: str, *command: str) -> str:
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT
    ).stdout


def generate() -> dict[str, str]:
    api = read_api(ROOT)
    listing = abi.listing(ROOT)
    return {
        "lib/bindings/go/api.go": formatted(to_go.package(api), "gofmt"),
        "lib/bindings/csharp/Api.g.cs": to_csharp.source(api),
        "lib/bindings/python/ladder/__init__.py": formatted(
            to_python.module(api), "ruff", "format", "--stdin-filename", "api.py"
        ),
        "lib/bindings/python/native/tables.h": formatted(to_python.tables(api), "clang-format-14"),
        f"tests/c/abi/{listing[0].replace(' ', '-')}.txt": "\n".join(listing) + "\n",
    }


def main(action: str) -> int:
    stale = 0
    for name, text in generate().items():
        path = ROOT / name
        if path.exists() and path.read_text() == text:
            continue
        if action == "write":
            path.write_text(text)
        else:
            print(f"{name} is out of date: run tools/dev bindings", file=sys.stderr)
            stale = 1
    return stale


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
