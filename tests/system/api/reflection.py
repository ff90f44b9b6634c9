"""Usage: reflection.py FRAGKIT

Holds the JSON of `gen --reflect` to record/reflection.txt.
"""

import json
import sys
from collections.abc import Iterator

from record import Record, found, output_of

# ES 1.00 takes two draws for it, so every list has an item and the draws have a uniform.
KERNEL = "uniform vec2 k[2]; void process(out float x, out float y) { x = A(); y = k[1].y; }"
TYPE_NAMES = {str: "string", int: "integer", bool: "boolean", list: "array", dict: "object",
              type(None): "null", float: "number"}


def members(value: object, path: str) -> Iterator[tuple[str, object]]:
    if path:
        yield path.removeprefix("."), value
    if isinstance(value, dict):
        for key, member in value.items():
            yield from members(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from members(item, f"{path}[]")


def main() -> None:
    record = Record("reflection.txt")
    text = output_of([sys.argv[1], "gen", "-", "--in", "A=2,3", "--target", "es100", "--reflect"],
                     given=KERNEL)
    values = dict(members(json.loads(text), ""))
    record.compare("members", (found(path, TYPE_NAMES[type(values[path])]) for path in values))
    for item in record.sections["members"]:
        value = values.get(item.name)
        if not {TYPE_NAMES[type(value)], json.dumps(value)} & set(item.detail.split(" or ")):
            record.broken(item, f"{json.dumps(value)} is not {item.detail}")
    record.finish()


if __name__ == "__main__":
    main()
