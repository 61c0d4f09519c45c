"""Writes the Go binding's types and methods."""

import re

from api import NOTICE, Api, Call, Kind, Named, Type, constant_suffix, pascal
from text import comment

PLAIN = {
    Kind.TEXT: "string",
    Kind.BYTES: "[]byte",
    Kind.TIME: "time.Time",
    Kind.DURATION: "time.Duration",
    Kind.SCORE: "Score",
    Kind.TARGET: "Target",
    Kind.BATCH: "*Batch",
}
KEYWORDS = ("type", "range")


def exported(name: str) -> str:
    acronyms = {"Id": "ID", "Io": "IO", "Ok": "OK", "Tls": "TLS", "Ca": "CA", "Urls": "URLs"}
    return re.sub("[A-Z][a-z]*", lambda word: acronyms.get(word[0], word[0]), pascal(name))


def local(name: str) -> str:
    first, _, rest = name.partition("_")
    return {"range": "scores", "time": "at", "to": "at"}.get(name, first + exported(rest))


def c_field(name: str) -> str:
    return "_" + name if name in KEYWORDS else name


def has_nil(of: Type) -> bool:
    """Whether Go needs a pointer to tell that it is absent."""
    return of.optional and (of.pointers > 0 or of.kind is Kind.TEXT)


def go_type(api: Api, of: Type) -> str:
    if has_nil(of):
        return "*" + go_type(api, of.unboxed())
    if of.kind is Kind.NUMBER:
        return {"size_t": "int", "double": "float64"}.get(of.name, of.name.removesuffix("_t"))
    if of.kind is Kind.LIST:
        return "[]" + go_type(api, api.lists[of.name])
    if of.name == "clock":
        return "func() time.Time"
    if of.kind is Kind.FUNCTION:
        answer = (
            "error"
            if of.name == "transaction_body"
            else ""
            if of.name.endswith("listener")
            else "bool"
        )
        return f"func({go_type(api, api.functions[of.name])}) {answer}".strip()
    return PLAIN.get(of.kind, "*" * (of.kind is Kind.HANDLE) + exported(of.name))


def to_c(api: Api, of: Type, value: str) -> str:
    """An expression, which may use the arena `a`."""
    if of.is_boxed:
        plain = of.unboxed()
        return (
            f"box(a, {value}, func(v {go_type(api, plain)}) C.{of.c_name} {{ return "
            f"{to_c(api, plain, 'v')} }})"
        )
    if of.kind is Kind.RECORD:
        return f"{value}.pack(a)" if of.pointers else f"*{value}.pack(a)"
    if of.kind is Kind.LIST:
        return f"pack{exported(of.name)}(a, {value})"
    if of.kind is Kind.FUNCTION:
        return f"*(*C.{of.c_name})(a.function({adapter(api, of, value)}))"
    if of.kind is Kind.HANDLE:
        return f"(*C.{of.c_name})(a.hold({value}.handle))"
    return {
        Kind.TEXT: f"a.{'optionalText' if of.optional else 'text'}({value})",
        Kind.BYTES: f"a.bytes({value})",
        Kind.TIME: f"C.ladder_time({value}.UnixMilli())",
        Kind.DURATION: f"C.ladder_duration({value}.Milliseconds())",
        Kind.SCORE: f"{value}.raw",
        Kind.TARGET: f"a.target({value})",
        Kind.BATCH: f"a.batch({value})",
    }.get(of.kind, f"C.{of.c_name}({value})")


def adapter(api: Api, of: Type, value: str) -> str:
    if of.name in ("clock", "transaction_body"):
        return f"adapt{exported(of.name)}({value})"
    argument = api.functions[of.name].name
    kind = "Listener" if of.name.endswith("listener") else "Visitor"
    if of.name == "progress_function":
        value = f"watch(ctx, {value})"
    return f"adapt{kind}({value}, unpack{exported(argument)})"


def from_c(api: Api, of: Type, value: str) -> str:
    if of.kind is Kind.HANDLE:
        handle = f"newHandle(unsafe.Pointer({value}))"
        return (
            f"&Board{{BoardView{{{handle}}}}}"
            if of.name == "board"
            else f"&{exported(of.name)}{{{handle}}}"
        )
    if of.kind is Kind.RECORD:
        return (
            f"unbox({value}, unpack{exported(of.name)})"
            if of.optional
            else f"unpack{exported(of.name)}({value})"
        )
    if of.is_boxed and of.optional:
        plain = of.unboxed()
        return (
            f"unbox({value}, func(v *C.{of.c_name}) {go_type(api, plain)} {{ return "
            f"{from_c(api, plain, '*v')} }})"
        )
    if of.is_boxed:
        return from_c(api, of.unboxed(), "*" + value)
    return {
        Kind.TEXT: f"unpack{'Optional' * of.optional}Text({value})",
        Kind.BYTES: f"unpackBytes({value})",
        Kind.TIME: f"time.UnixMilli(int64({value})).UTC()",
        Kind.DURATION: f"time.Duration({value}) * time.Millisecond",
        Kind.SCORE: f"Score{{{value}}}",
        Kind.LIST: f"unpack{exported(of.name)}({value})",
    }.get(of.kind, f"{go_type(api, of)}({value})")


def doc(name: str, text: str) -> str:
    return comment(f"{name}: {text}" if text else "", "// ")


def signature(api: Api, parameters: list[Named]) -> list[str]:
    return [f"{local(each.name)} {go_type(api, each.type)}" for each in parameters]


def assignments(api: Api, fields: list[Named], values: list[str]) -> str:
    return "".join(
        f"to.{c_field(each.name)} = {to_c(api, each.type, value)}\n"
        for each, value in zip(fields, values, strict=True)
    )


def record(api: Api, name: str) -> str:
    own, fields = exported(name), api.records[name]
    text = doc(own, api.docs[name]) + f"type {own} struct {{\n"
    for each in fields:
        text += (
            f"{exported(each.name)} {go_type(api, each.type)}"
            f"{' // ' + each.doc if each.doc else ''}\n"
        )
    text += "}\n\n"
    if name in api.inputs():
        text += (
            f"func (v *{own}) pack(a *arena) *C.ladder_{name} {{\nif v == nil {{\nreturn nil\n}}\n"
        )
        text += f"to := take[C.ladder_{name}](a)\nto.struct_size = C.sizeof_ladder_{name}\n"
        text += (
            assignments(api, fields, ["v." + exported(each.name) for each in fields])
            + "return to\n}\n\n"
        )
    if name in api.outputs():
        text += f"func unpack{own}(from *C.ladder_{name}) {own} {{\nreturn {own}{{\n"
        for each in fields:
            text += (
                f"{exported(each.name)}: {from_c(api, each.type, 'from.' + c_field(each.name))},\n"
            )
        text += "}\n}\n\n"
    return text


def converters(api: Api, name: str) -> str:
    item, own, text = api.lists[name], exported(name), ""
    plain = go_type(api, item)
    if name in api.inputs():
        text += f"func pack{own}(a *arena, from []{plain}) C.ladder_{name} {{\n"
        text += f"items := takeMany[{'*' * item.pointers}C.{item.c_name}](a, len(from))\n"
        text += f"for i := range from {{\nitems[i] = {to_c(api, item, 'from[i]')}\n}}\n"
        text += (
            f"return C.ladder_{name}{{items: unsafe.SliceData(items), count: "
            f"C.size_t(len(from))}}\n}}\n\n"
        )
    if name in api.outputs():
        text += (
            f"func unpack{own}(from C.ladder_{name}) []{plain} {{\nitems := make([]{plain}, "
            "from.count)\n"
        )
        text += (
            f"for i, item := range unsafe.Slice(from.items, from.count) {{\n"
            f"items[i] = {from_c(api, item, 'item')}\n}}\nreturn items\n}}\n\n"
        )
    return text


def method(api: Api, call: Call) -> str:
    name = exported(call.method) + (exported(call.owner) if call.is_static else "")
    receiver = "" if call.is_static else f"(h *{exported(call.owner)}) "
    parameters = ["ctx context.Context"] * call.is_long + signature(api, call.parameters)
    arguments = [] if call.is_static else [to_c(api, Type(Kind.HANDLE, call.owner, 1), "h")]
    arguments += [to_c(api, each.type, local(each.name)) for each in call.parameters]
    result = call.result
    text = doc(name, call.doc) + f"func {receiver}{name}({', '.join(parameters)}) "
    text += f"(result {go_type(api, result)}, err error) {{\n" if result else "error {\n"
    text += f"a := begin({'ctx' if call.is_long else 'context.Background()'})\ndefer a.end()\n"
    if result:
        is_block = result.pointers > 0 and result.kind is not Kind.HANDLE
        text += (
            f"out := {'takeResult[' if is_block else 'take[' + '*' * result.pointers}C."
            f"{result.c_name}](a)\n"
        )
    invoked = (
        f"a.check(C.ladder_{call.name}("
        f"{', '.join(arguments + ['out'] * bool(result) + ['a.message'])}))"
    )
    if not result:
        return text + f"return {invoked}\n}}\n\n"
    return (
        text + f"if err = {invoked}; err == nil {{\nresult = {from_c(api, result, '*out')}\n}}\n"
        f"return\n}}\n\n"
    )


def operation(api: Api, of: Named) -> str:
    fields = api.arguments[of.type.name]
    text = doc(exported(of.name), of.doc)
    text += f"func (b *Batch) {exported(of.name)}({', '.join(signature(api, fields))}) {{\n"
    if any(each.type.kind is not Kind.NUMBER for each in fields):
        text += "a := &b.arena\n"
    text += f"to := (*C.{of.type.c_name})(b.add(C.LADDER_DO_{of.name.upper()}))\n"
    return text + assignments(api, fields, [local(each.name) for each in fields]) + "}\n\n"


def package(api: Api) -> str:
    text = f"// {NOTICE}\n\npackage ladder\n\n// #include <ladder/c.h>\n"
    text += 'import "C"\n\nimport (\n"context"\n"time"\n"unsafe"\n)\n\n'
    for name, constants in api.enums.items():
        own = exported(name)
        text += doc(own, api.docs[name]) + f"type {own} int32\n\nconst (\n"
        for value, (constant, remark) in enumerate(constants):
            text += (
                f"{own}{exported(constant_suffix(name, constant))} {own} = "
                f"{value}{' // ' + remark if remark else ''}\n"
            )
        text += ")\n\n"
    for name in api.handles:
        text += doc(exported(name), api.docs[name])
        text += (
            f"type {exported(name)} struct{{ {'BoardView' if name == 'board' else '*handle'} }}\n\n"
        )
    text += "".join(method(api, call) for call in api.calls)
    text += "".join(operation(api, each) for each in api.operations)
    text += "".join(record(api, name) for name in api.records)
    return text + "".join(converters(api, name) for name in api.lists)
