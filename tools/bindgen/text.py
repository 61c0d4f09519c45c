"""What the writers of all languages share."""

import textwrap


def comment(text: str, mark: str, indent: int = 0) -> str:
    """Wrapped lines, each with its end. There are none for no text."""
    prefix = " " * indent + mark
    return "".join(
        line + "\n"
        for line in textwrap.wrap(text, 100, initial_indent=prefix, subsequent_indent=prefix)
    )


def indented(lines: list[str], indent: int) -> str:
    return textwrap.indent("".join(line + "\n" for line in lines), " " * indent)


def listed(opening: str, items: list[str], closing: str, indent: int) -> str:
    """On one line if that fits at this indentation, and otherwise with a line for each item."""
    line = opening + ", ".join(items) + closing
    if indent + len(line) <= 100:
        return line
    return opening + "\n    " + ",\n    ".join(items) + closing
