"""Usage: headers.py GENERATOR_LIBRARY RUNTIME_LIBRARY ONNX_LIBRARY COMPILER [FLAG]...

Holds the headers to record/headers.txt. Their names are compared with it. Then the compiler, the
linker and a run check each item in a program that includes only the item's own header.
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from record import ROOT, Item, Record, found, output_of, run

RUNTIME_HEADERS = ("runtime.h", "graph.h", "transfer.h")


def declared_name(declaration: str) -> str:
    match = re.search(r"\(\*(\w+)\)|(\w+)(?:\(|\[|$)", declaration)
    assert match, declaration
    return match[1] or match[2]


def fields(struct: str, body: str) -> Iterator[Item]:
    for member in body.split(";")[:-1]:
        first, *others = [member] if "(" in member else member.split(",")
        first = first.strip()
        base = first.partition(declared_name(first))[0].rstrip(" *") if others else ""
        for declaration in [first] + [base + other for other in others]:
            yield found(f"{struct}.{declared_name(declaration)}", declaration)


def constants(enum: str, body: str) -> Iterator[Item]:
    value = -1
    for name, given in re.findall(r"(\w+)(?: = (\w+))?", body):
        value = int(given, 0) if given else value + 1
        yield found(f"{enum}::{name}", str(value))


def declarations(header: Path) -> Iterator[Item]:
    text = re.sub(r"/\*.*?\*/|\\\n", "", header.read_text(), flags=re.S)
    # A final underscore marks a macro as fragkit's own.
    for macro in re.findall(r"^# *define +(?!FRAGKIT_\w+_H$)(\w*[^\W_])\b", text, flags=re.M):
        yield found(f"#{macro}", "A TRUE EXPRESSION THAT USES IT")
    text = re.sub(r"#ifdef __cplusplus.*?#endif|#[^\n]*", "", text, flags=re.S)
    for statement in re.findall(r" ?((?:[^;{]|\{.*?\})+);", " ".join(text.split())):
        if match := re.fullmatch(r"typedef (struct|enum) (\w+) \{(.*)\} \2", statement):
            yield from (fields if match[1] == "struct" else constants)(match[2], match[3])
        elif match := re.fullmatch(r"typedef ([^{]*)", statement):
            yield found(declared_name(match[1]), statement)
        elif match := re.fullmatch(r"FK_API ([^{]*\))", statement):
            yield found(declared_name(match[1]) + "()", match[1])
        else:
            sys.exit(f"{header}: this is no exported function and no typedef: {statement}")


def check_of(item: Item, earlier_fields: dict[str, list[str]]) -> str:
    """C that compiles, links and prints nothing only if the item is as recorded."""
    name, detail = item.name, item.detail
    if name.startswith("#"):
        return f"if (!({detail})) puts(\"{item.line}\");"
    if "::" in name:
        enum, constant = name.split("::")
        return f"_Static_assert(({enum}){constant} == {detail}, \"its value\");"
    if "." in name:
        struct, field = name.split(".")
        members = earlier_fields.setdefault(struct, [])
        members.append(detail)
        return (f"struct was {{ {'; '.join(members)}; }} *was; {struct} *is; "
                f"SAME(&was->{field}, &is->{field}); _Static_assert("
                f"offsetof(struct was, {field}) == offsetof({struct}, {field}), \"its place\");")
    bare = name.removesuffix("()")
    was = re.sub(rf"\b{bare}\b(?!.*\b{bare}\b)", "was", detail)
    if bare == name:
        return f"{was}; SAME((was *)0, ({bare} *)0);"
    return f"typedef {was}; SAME((was *)0, &{bare}); linked = (void (*)(void)){bare};"


def program(header: str, items: list[Item]) -> str:
    earlier_fields: dict[str, list[str]] = {}
    checks = "".join(f'#line {item.line} "record"\n{{ {check_of(item, earlier_fields)} }}\n'
                     for item in items)
    return (f"#include <fragkit/{header}>\n#include <stdio.h>\n#include <string.h>\n"
            "#define SAME(a, b) _Static_assert("
            '_Generic(b, __typeof__(a): 1, default: 0), "its type")\n'
            f"void (*volatile linked)(void);\nint main(void) {{\n{checks}}}\n")


def exercise(record: Record, header: str, compiler: list[str], libraries: list[str]) -> None:
    items = record.sections[header]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "use.c").write_text(program(header, items))
        built = run([*compiler, "-std=c11", "-w", f"-I{ROOT / 'include'}", "use.c", *libraries,
                     "-lm", "-ldl", "-o", "use"], folder)
        if built.returncode:
            lines = re.findall(r"^record:(\d+):", built.stderr, flags=re.M)
            for item in items:
                if str(item.line) in lines:
                    record.broken(item, f"it is no longer `{item.detail}` in this place")
            sys.exit(built.stderr)
        lines = output_of(["./use"], folder).split()
        for item in items:
            if str(item.line) in lines:
                record.broken(item, f"{item.detail} is false")


def main() -> None:
    generator, runtime, onnx, *compiler = sys.argv[1:]
    record = Record("headers.txt")
    headers = {path.name: path for path in (ROOT / "include" / "fragkit").iterdir()}
    for name in sorted(headers.keys() | record.sections.keys()):
        record.compare(name, declarations(headers[name]) if name in headers else [])
    for name in record.sections:
        needs = [onnx, runtime] if name == "onnx.h" else [runtime] * (name in RUNTIME_HEADERS)
        exercise(record, name, compiler, [*needs, generator])
    record.finish()


if __name__ == "__main__":
    main()
