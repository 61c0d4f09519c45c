"""Writes the Python binding's classes, and the tables by which its extension converts values."""

import keyword

from api import NOTICE, Api, Call, Kind, Named, Type, constant_suffix, first_with_default, pascal
from text import comment, indented

PLAIN = {
    Kind.TEXT: "str",
    Kind.BYTES: "bytes",
    Kind.TIME: "datetime",
    Kind.DURATION: "timedelta",
    Kind.SCORE: "Score",
    Kind.TARGET: "Board | Series | str | bytes",
    Kind.BATCH: "Batch",
}
ZERO = {Kind.TEXT: '""', Kind.BYTES: 'b""', Kind.DURATION: "timedelta()", Kind.LIST: "()"}
PATHS = ("folder", "file")


def safe(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def annotation(api: Api, of: Type, given: bool = False) -> str:
    """`given` is for a parameter, which takes more than a result may be."""
    if of.kind is Kind.NUMBER:
        text = {"bool": "bool", "double": "float"}.get(of.name, "int")
    elif of.kind is Kind.LIST:
        text = f"Sequence[{annotation(api, api.lists[of.name], given)}]"
    elif of.name == "clock":
        text = "Callable[[], datetime]"
    elif of.kind is Kind.FUNCTION:
        text = f"Callable[[{annotation(api, api.functions[of.name])}], object]"
    elif given and of.kind in (Kind.TEXT, Kind.BYTES):
        text = "str | bytes"
    else:
        text = PLAIN.get(of.kind, pascal(of.name))
    return text + " | None" if of.optional else text


def zero(api: Api, of: Type) -> str:
    if of.optional:
        return "None"
    if of.kind is Kind.ENUM:
        return f"{pascal(of.name)}.{constant_suffix(of.name, api.enums[of.name][0][0]).upper()}"
    if of.kind is Kind.RECORD:
        return f"field(default_factory={pascal(of.name)})"
    return ZERO.get(of.kind, "False" if of.name == "bool" else "0")


def docstring(text: str, indent: int) -> str:
    return comment(f'"""{text}"""', "", indent) if text else ""


def signature(api: Api, parameters: list[Named]) -> list[str]:
    first = first_with_default(parameters)
    return [
        f"{safe(each.name)}: {'Path' if each.name in PATHS else annotation(api, each.type, True)}"
        + (f" = {zero(api, each.type)}" if index >= first else "")
        for index, each in enumerate(parameters)
    ]


def function(api: Api, call: Call) -> str:
    own = [] if call.is_static else ["self"]
    names = [
        f"os.fspath({each.name})" if each.name in PATHS else safe(each.name)
        for each in call.parameters
    ]
    result = annotation(api, call.result).replace("Sequence[", "list[") if call.result else "None"
    head = f"def {call.method}({', '.join(own + signature(api, call.parameters))}) -> {result}:\n"
    body = f"    {'return ' if call.result else ''}_native.{call.name}({', '.join(own + names)})\n"
    static = "@staticmethod\n" if call.owner and call.is_static else ""
    return static + head + docstring(call.doc, 4 if not call.owner else 8) + body


def method(api: Api, call: Call) -> str:
    lines = function(api, call).splitlines()
    return "\n" + "".join(
        ("" if line.startswith(" " * 8) else "    ") + line + "\n" for line in lines
    )


def handle_class(api: Api, name: str) -> str:
    base = {"board": "BoardView", "board_view": "Rows"}.get(name, "Handle")
    text = f"class {pascal(name)}({base}):\n{docstring(api.docs[name], 4)}\n    __slots__ = ()\n"
    if closer := api.closer(name):
        text += f"\n    def __exit__(self, *_: object) -> None:\n        self.{closer}()\n"
    return text + "".join(method(api, call) for call in api.calls if call.owner == name)


def record_class(api: Api, name: str, is_input: bool) -> str:
    text = (
        f"@dataclass(frozen=True, slots=True)\nclass {pascal(name)}:\n"
        f"{docstring(api.docs[name], 4)}"
    )
    for each in api.records[name]:
        # A struct that is only ever given may take bytes for text.
        text += comment(each.doc, "# ", 4)
        text += f"    {safe(each.name)}: {annotation(api, each.type, name not in api.outputs())}"
        text += f" = {zero(api, each.type)}\n" if is_input else "\n"
    return text


def batch_class(api: Api) -> str:
    text = "class Batch(Operations):\n"
    text += docstring(
        "Operations on any boards of one store that commit together or not at all.", 4
    )
    text += "\n    __slots__ = ()\n"
    for kind, operation in enumerate(api.operations, 1):
        parameters = api.arguments[operation.type.name]
        text += (
            f"\n    def {operation.name}(self, {', '.join(signature(api, parameters))}) -> None:\n"
        )
        text += docstring(operation.doc, 8)
        text += (
            f"        self._operations.append(({kind}, "
            f"{', '.join(safe(each.name) for each in parameters)}))\n"
        )
    return text


def module(api: Api) -> str:
    parts = []
    for name, constants in api.enums.items():
        parts.append(f"class {pascal(name)}(IntEnum):\n{docstring(api.docs[name], 4)}")
        for value, (constant, doc) in enumerate(constants):
            parts[-1] += (
                comment(doc, "# ", 4) + f"    {constant_suffix(name, constant).upper()} = {value}\n"
            )
    errors = [
        pascal(constant_suffix("code", constant)).removesuffix("Error") + "Error"
        for constant, _ in api.enums["code"][1:]
    ]
    for error, (_, doc) in zip(errors, api.enums["code"][1:], strict=True):
        parts.append(f"class {error}(Error):\n{docstring(doc, 4)}")
    parts += [record_class(api, name, name in api.inputs()) for name in api.records]
    parts.append(batch_class(api))
    parts += [
        handle_class(api, name)
        for name in sorted(api.handles, key=lambda name: name != "board_view")
    ]
    free = [call for call in api.calls if not call.owner]
    parts += [function(api, call) for call in free]
    names = [pascal(name) for name in [*api.enums, *api.records, *api.handles, "batch"]]
    names += errors + ["Error", "Score"]
    exported = sorted(names) + sorted(call.method for call in free)
    return (
        indented(
            [
                f"# {NOTICE}",
                '"""An embedded, persistent leaderboard engine."""',
                "\nfrom __future__ import annotations\n",
                "import os",
                "from collections.abc import Callable, Sequence",
                "from dataclasses import dataclass, field",
                "from datetime import datetime, timedelta",
                "from enum import IntEnum\n",
                "from . import _native",
                "from ._support import Error, Handle, Operations, Path, Rows, Score, bind\n",
                f"__all__ = {exported!r}\n",
            ],
            0,
        )
        + "\n".join(parts)
        + f"\nbind(globals(), [{', '.join(errors)}])\n"
    )


def classes(api: Api) -> list[str]:
    return [*api.records, *api.arguments, *api.enums, *api.handles]


def shape(api: Api, of: Type) -> str:
    """The initializer of a Shape."""
    flags = ["kOptional"] * of.optional + ["kBoxed"] * of.is_boxed
    if of.kind is Kind.LIST:
        of = api.lists[of.name]
        flags += ["kList"] + ["kInline"] * (of.kind is Kind.RECORD and of.pointers == 0)
    kind = pascal(of.name.removesuffix("_t") if of.kind is Kind.NUMBER else of.kind.name)
    if of.kind is Kind.FUNCTION:
        special = {"clock": "Clock", "transaction_body": "Body", "progress_function": "Progress"}
        kind = special.get(of.name, "Listener" if of.name.endswith("listener") else "Visitor")
        of = api.functions[of.name]
    parts = [f"k{kind}", " | ".join(flags) or "0"]
    if of.name in classes(api):
        parts.append(f"k{pascal(of.name)}Class")
    return "{" + ", ".join(parts).removesuffix(", 0") + "}"


def tables(api: Api) -> str:
    text = f"// {NOTICE}\n#pragma once\n\n"
    text += '#include "bindings/python/native/schema.h"\n\nnamespace ladder::python {\n\n'
    text += (
        "enum ClassIndex : uint16_t "
        f"{{{', '.join(f'k{pascal(name)}Class' for name in classes(api))}}};\n\n"
    )
    text += "inline const std::vector<Class> all_classes = {\n"
    for name in classes(api):
        fields = api.records.get(name) or api.arguments.get(name)
        text += '{""' if name in api.arguments else f'{{"{pascal(name)}"'
        if fields:
            rows = [
                f'{{"{safe(each.name)}", offsetof(ladder_{name}, {each.name}), '
                f"{shape(api, each.type)}}}"
                for each in fields
            ]
            text += f", sizeof(ladder_{name}), {{{', '.join(rows)}}}"
        text += "},\n"
    text += "};\n\ninline const std::vector<uint16_t> all_operations = {"
    text += ", ".join(f"k{pascal(each.type.name)}Class" for each in api.operations)
    text += "};\n\ninline const std::vector<Function> all_functions = {\n"
    for call in api.calls:
        own = [] if call.is_static else [Type(Kind.HANDLE, call.owner, 1)]
        shapes = [shape(api, each) for each in own + [each.type for each in call.parameters]]
        text += f'{{"{call.name}", kInvoke<ladder_{call.name}>, {{{", ".join(shapes)}}}'
        text += f", Shape{shape(api, call.result)}}},\n" if call.result else "},\n"
    return text + "};\n\n}  // namespace ladder::python\n"
