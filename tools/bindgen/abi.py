"""The C API as a compiled program depends on it: one line for each call, field and constant."""

import subprocess
import tempfile
from pathlib import Path

from pycparser import c_ast, c_generator

from api import header_text, parse


def spelled(node: c_ast.Node) -> str:
    """A declaration's type, without the names in it and without the marks for the bindings."""

    class Unnamer(c_ast.NodeVisitor):  # type: ignore[misc]
        def visit_TypeDecl(self, found: c_ast.Node) -> None:
            found.declname = None
            found.quals = [each for each in found.quals if each == "const"]

        def visit_Decl(self, found: c_ast.Node) -> None:
            self.visit(found.type)

    Unnamer().visit(node)
    return " ".join(c_generator.CGenerator().visit(node).split())


def field_lines(struct: str, fields: list[c_ast.Node], path: str = "") -> list[str]:
    lines = []
    for field in fields:
        inner = field.type.type if isinstance(field.type, c_ast.ArrayDecl) else field.type
        if isinstance(inner.type, c_ast.Union):
            lines += field_lines(
                struct, inner.type.decls, field.name + ("." if inner is field.type else "[0].")
            )
        else:
            name = path + field.name
            lines.append(
                f'printf("field {struct} {name} %zu {spelled(field.type)}\\n", '
                f"offsetof({struct}, {name}));"
            )
    return lines


def listing(root: Path) -> list[str]:
    lines = []
    for node in parse(header_text(root)):
        body = node.type.type if isinstance(node, c_ast.Typedef) else None
        if isinstance(node, c_ast.Decl):
            lines.append(f'puts("call {node.name} {spelled(node.type)}");')
        elif isinstance(body, c_ast.Enum):
            lines += [
                f'printf("constant {each.name} %d\\n", {each.name});'
                for each in body.values.enumerators
            ]
        elif isinstance(body, c_ast.Struct) and body.decls:
            lines.append(f'printf("struct {node.name} %zu\\n", sizeof({node.name}));')
            lines += field_lines(node.name, body.decls)
        elif isinstance(body, c_ast.IdentifierType):
            lines.append(f'puts("alias {node.name} {body.names[0]}");')
    program = "#include <ladder/c.h>\n#include <stdio.h>\nint main(void) {\n"
    program += 'printf("version %d\\n", LADDER_ABI_VERSION);\n' + "\n".join(lines) + "\n}\n"
    with tempfile.TemporaryDirectory() as folder:
        compiler = ["cc", "-std=c99", "-Wpedantic", "-Werror", f"-I{root}/include", "-xc", "-"]
        subprocess.run([*compiler, "-o", f"{folder}/abi"], input=program, text=True, check=True)
        return subprocess.check_output([f"{folder}/abi"], text=True).splitlines()


def breaks(released: list[str], now: list[str]) -> list[str]:
    """What a program that was compiled against the first listing would find changed."""
    sizes = {
        line.split()[1]: int(line.split()[2]) for line in released if line.startswith("struct")
    }
    growing = {line.split()[1] for line in released if line.split()[2:3] == ["struct_size"]}
    found = [
        "gone or changed: " + line
        for line in released[1:]
        if line not in now and not (line.startswith("struct") and line.split()[1] in growing)
    ]
    for line in now:
        kind, struct, *rest = line.split()
        # Not even in the padding, which an older program may leave dirty.
        if (
            kind == "field"
            and line not in released
            and "." not in rest[0]
            and int(rest[1]) < sizes.get(struct, 0)
        ):
            found.append("added within the released size: " + line)
    if now != released and now[0] == released[0]:
        found.append("it differs, and LADDER_ABI_VERSION is the same")
    return found
