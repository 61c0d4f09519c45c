"""Writes the C# binding's types and methods."""

from api import NOTICE, Api, Call, Kind, Named, Type, constant_suffix, first_with_default, pascal
from text import comment, indented, listed

NUMBERS = {
    "bool": "bool",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "long",
    "double": "double",
}
PLAIN = {
    Kind.TEXT: "string",
    Kind.BYTES: "byte[]",
    Kind.TIME: "DateTimeOffset",
    Kind.DURATION: "TimeSpan",
    Kind.SCORE: "Score",
    Kind.TARGET: "Target",
    Kind.BATCH: "Batch",
}
NATIVE = {
    Kind.TEXT: "NativeBytes",
    Kind.BYTES: "NativeBytes",
    Kind.TIME: "long",
    Kind.DURATION: "long",
    Kind.SCORE: "Score",
    Kind.TARGET: "NativeTarget",
    Kind.BATCH: "NativeList",
    Kind.LIST: "NativeList",
    Kind.FUNCTION: "NativeFunction",
}
# The name with Async is that of the method which gives a Task.
RENAMED = {"write_async": "queue_write"}


def local(name: str) -> str:
    first, _, rest = name.partition("_")
    return first + pascal(rest)


def summary(text: str, indent: int = 0) -> str:
    return comment(f"<summary>{text}</summary>" if text else "", "/// ", indent)


def managed(api: Api, of: Type, is_parameter: bool = False) -> str:
    if is_parameter and of.kind in (Kind.TEXT, Kind.BYTES):
        return "Bytes"
    if of.kind is Kind.NUMBER:
        text = NUMBERS[of.name]
    elif of.kind is Kind.LIST:
        text = f"IReadOnlyList<{managed(api, api.lists[of.name])}>"
    elif of.name == "clock":
        text = "Func<DateTimeOffset>"
    elif of.kind is Kind.FUNCTION:
        argument = managed(api, api.functions[of.name])
        text = (
            f"Action<{argument}>"
            if of.name.endswith(("listener", "body"))
            else f"Func<{argument}, bool>"
        )
    else:
        text = PLAIN.get(of.kind, pascal(of.name))
    return text + "?" * (of.optional or (of.or_default and of.kind is Kind.LIST))


def native(of: Type) -> str:
    if of.kind is Kind.HANDLE:
        return "nint"
    plain = {Kind.ENUM: pascal(of.name), Kind.RECORD: "Native" + pascal(of.name)}
    text = (
        "byte"
        if of.name == "bool"
        else NUMBERS.get(of.name) or NATIVE.get(of.kind) or plain[of.kind]
    )
    return text + "*" * of.pointers


def to_c(api: Api, of: Type, value: str) -> str:
    """An expression, which may use the Arena `a`."""
    if of.is_boxed:
        return f"{value} is null ? null : a.Copy({to_c(api, of.unboxed(), value + '.Value')})"
    if of.kind in (Kind.RECORD, Kind.LIST):
        return f"{'*' * (of.kind is Kind.RECORD and of.pointers == 0)}Pack(a, {value})"
    if of.kind in (Kind.TEXT, Kind.BYTES):
        return f"a.{'OptionalText' if of.optional or of.or_default else 'Text'}({value})"
    if of.kind is Kind.FUNCTION:
        if of.name in ("clock", "transaction_body"):
            return f"a.{pascal(of.name)}({value})"
        argument = api.functions[of.name]
        kind = "Listener" if of.name.endswith("listener") else "Visitor"
        value = f"a.Watch({value}, cancellationToken)" if of.name == "progress_function" else value
        return f"a.{kind}({value}, p => Unpack(({native(argument)})p))"
    if of.name == "bool":
        return f"Convert.ToByte({value})"
    if of.optional:
        return f"{value}.GetValueOrDefault()"
    return {
        Kind.TIME: f"{value}.ToUnixTimeMilliseconds()",
        Kind.DURATION: f"{value}.Ticks / TimeSpan.TicksPerMillisecond",
        Kind.TARGET: f"a.Target({value})",
        Kind.BATCH: f"a.Operations({value})",
        Kind.HANDLE: f"a.Hold({value})",
    }.get(of.kind, value)


def from_c(of: Type, value: str) -> str:
    if of.kind is Kind.HANDLE:
        return f"new {pascal(of.name)}({value})"
    if of.optional:
        absent = {Kind.TEXT: f"{value}.Data == null", Kind.SCORE: f"{value}.Count == 0"}
        test = f"{value} == null" if of.pointers else absent.get(of.kind, f"{value} == 0")
        return f"{test} ? null : {from_c(Type(of.kind, of.name, of.pointers), value)}"
    if of.is_boxed:
        return from_c(of.unboxed(), f"(*{value})")
    return {
        Kind.RECORD: f"Unpack({value})",
        Kind.LIST: f"Unpack{pascal(of.name)}({value})",
        Kind.TEXT: f"Bytes.Decode({value}.Span)",
        Kind.BYTES: f"{value}.Span.ToArray()",
        Kind.TIME: f"DateTimeOffset.FromUnixTimeMilliseconds({value})",
        Kind.DURATION: f"TimeSpan.FromMilliseconds({value})",
    }.get(of.kind, f"{value} != 0" if of.name == "bool" else value)


def signature(api: Api, parameters: list[Named]) -> list[str]:
    first = first_with_default(parameters)
    return [
        f"{managed(api, each.type, True)} {local(each.name)}{' = default' * (index >= first)}"
        for index, each in enumerate(parameters)
    ]


def block(head: str, body: list[str], indent: int) -> str:
    return indented([head, "{"], indent) + indented(body, indent + 4) + indented(["}"], indent)


def type_with(head: str, doc: str, members: list[str]) -> str:
    return summary(doc) + head + "\n{\n" + "\n".join(members) + "}\n"


def method(api: Api, call: Call) -> str:
    result = call.result
    parameters = (
        signature(api, call.parameters)
        + ["CancellationToken cancellationToken = default"] * call.is_long
    )
    opening = (
        f"public {'static ' * call.is_static}{managed(api, result) if result else 'void'} "
        f"{pascal(RENAMED.get(call.method, call.method))}("
    )
    body = ["using var a = Arena.Begin();"]
    if result:
        is_block = result.pointers > 0 and result.kind is not Kind.HANDLE
        body.append(
            f"var result = a.TakeResult<{native(result)[:-1]}>();"
            if is_block
            else f"var result = a.Take<{native(result)}>();"
        )
    arguments = ["a.Hold(this)"] * (not call.is_static) + [
        to_c(api, each.type, local(each.name)) for each in call.parameters
    ]
    body.append(
        listed(
            f"a.Check(ladder_{call.name}(",
            arguments + ["result"] * bool(result) + ["a.Message"],
            "));",
            8,
        )
    )
    body += [f"return {from_c(result, 'result[0]')};"] if result else []
    return summary(call.doc, 4) + block(listed(opening, parameters, ")", 4), body, 4)


def handle_class(api: Api, name: str) -> str:
    own = pascal(name)
    members = [f"    internal {own}(nint handle) : base(handle) {{ }}\n"]
    if closer := api.closer(name):
        members.append(f"    private protected override void End() => {pascal(closer)}();\n")
    members += [method(api, call) for call in api.calls if call.owner == name]
    head = (
        f"public {'sealed ' * (name != 'board_view')}unsafe partial class {own} : "
        f"{'BoardView' if name == 'board' else 'Resource'}"
    )
    return type_with(head, api.docs[name], members)


def operation(api: Api, kind: int, of: Named) -> str:
    fields = api.arguments[of.type.name]
    # The operation is added last, so that one whose argument throws is not.
    body = [f"Native{pascal(of.type.name)} added;"]
    body += [
        f"added.{pascal(each.name)} = {to_c(api, each.type, local(each.name))};" for each in fields
    ]
    head = listed(f"public void {pascal(of.name)}(", signature(api, fields), ")", 4)
    return summary(of.doc, 4) + block(head, [*body, f"Append({kind}, added);"], 4)


def record(api: Api, name: str) -> str:
    members = []
    for each in api.records[name]:
        starts = {Kind.TEXT: '""', Kind.BYTES: "[]", Kind.LIST: "[]", Kind.RECORD: "new()"}
        start = (
            f" = {starts[each.type.kind]};"
            if each.type.kind in starts and not each.type.optional
            else ""
        )
        members.append(
            summary(each.doc, 4)
            + f"    public {managed(api, each.type)} {pascal(each.name)} {{ get; init; }}{start}\n"
        )
    return type_with(f"public sealed record {pascal(name)}", api.docs[name], ["".join(members)])


def converters(api: Api) -> list[str]:
    members = []
    for name, fields in api.records.items():
        own = pascal(name)
        if name in api.inputs():
            body = [
                "if (from is null) return null;",
                f"var to = a.Take<Native{own}>();",
                f"to->StructSize = sizeof(Native{own});",
            ]
            body += [
                f"to->{pascal(each.name)} = {to_c(api, each.type, 'from.' + pascal(each.name))};"
                for each in fields
            ]
            members.append(
                block(
                    f"internal static Native{own}* Pack(Arena a, {own}? from)",
                    [*body, "return to;"],
                    4,
                )
            )
        if name in api.outputs():
            body = [
                f"{pascal(each.name)} = {from_c(each.type, 'from->' + pascal(each.name))},"
                for each in fields
            ]
            members.append(
                block(f"internal static {own} Unpack(Native{own}* from) => new()", body, 4)[:-1]
                + ";\n"
            )
    for name, item in api.lists.items():
        plain, items = managed(api, item), f"(({native(item)}*)list.Items)[i]"
        if name in api.inputs():
            body = [
                f"var list = a.List(from?.Count ?? 0, sizeof({native(item)}));",
                f"for (var i = 0; i < list.Count; ++i) {items} = {to_c(api, item, 'from![i]')};",
                "return list;",
            ]
            members.append(
                block(
                    f"internal static NativeList Pack(Arena a, IReadOnlyList<{plain}>? from)",
                    body,
                    4,
                )
            )
        if name in api.outputs():
            body = [
                f"var to = new {plain}[list.Count];",
                f"for (var i = 0; i < to.Length; ++i) to[i] = {from_c(item, items)};",
                "return to;",
            ]
            members.append(
                block(f"internal static {plain}[] Unpack{pascal(name)}(NativeList list)", body, 4)
            )
    return members


def native_class(api: Api) -> str:
    members = []
    for call in api.calls:
        parameters = ["nint self"] * (not call.is_static) + [
            f"{native(each.type)} {local(each.name)}" for each in call.parameters
        ]
        parameters += [f"{native(call.result)}* result"] if call.result else []
        declaration = listed(
            f"internal static extern Code ladder_{call.name}(",
            [*parameters, "byte** error"],
            ");",
            4,
        )
        members.append(indented(["[DllImport(LibraryName)]", declaration], 4))
    return type_with("internal static unsafe partial class Native", "", members + converters(api))


def source(api: Api) -> str:
    parts = [
        f"// <auto-generated>{NOTICE}</auto-generated>\n#nullable enable\n"
        "using System.Runtime.InteropServices;\nusing static Ladder.Native;\n\n"
        "namespace Ladder;\n"
    ]
    for name, constants in api.enums.items():
        lines = [
            summary(doc, 4) + f"    {pascal(constant_suffix(name, constant))},\n"
            for constant, doc in constants
        ]
        parts.append(type_with(f"public enum {pascal(name)}", api.docs[name], ["".join(lines)]))
    parts += [handle_class(api, name) for name in api.handles]
    parts.append(
        type_with(
            "public static unsafe class Library",
            "The calls that need no handle.",
            [method(api, call) for call in api.calls if not call.owner],
        )
    )
    parts.append(
        type_with(
            "public sealed unsafe partial class Batch",
            "",
            [operation(api, kind, each) for kind, each in enumerate(api.operations, 1)],
        )
    )
    parts += [record(api, name) for name in api.records]
    for name, fields in (api.records | api.arguments).items():
        lines = ["public long StructSize;"] * (name in api.records) + [
            f"public {native(each.type)} {pascal(each.name)};" for each in fields
        ]
        parts.append(
            "[StructLayout(LayoutKind.Sequential)]\n"
            + block(f"internal unsafe struct Native{pascal(name)}", lines, 0)
        )
    union = [
        f"[FieldOffset(0)] public Native{pascal(name)} {pascal(name)};" for name in api.arguments
    ]
    parts.append(
        "[StructLayout(LayoutKind.Explicit)]\n" + block("internal struct NativeArguments", union, 0)
    )
    return "\n".join([*parts, native_class(api)])
