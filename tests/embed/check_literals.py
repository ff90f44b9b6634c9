"""A template's values are read and printed as this Python reads and prints them.

Usage: check_literals.py FRAGKIT
"""
import ast
import random
import struct
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

SPELLINGS = [
    "0", "-0", "00", "0_0", "+7", "- 7", "1_000", "0xFF", "0X_f_f", "0xE", "0o17", "0b101",
    "9" * 40, "0x" + "f" * 40, "0.0", "-0.0", "1.", ".5", "01.5", "1_0.0_1e1_0", "1E3",
    "1e15", "1e16", "123456789012345678.0", "1e-4", "1e-5", "1e22", "1e23", "1e999", "-1e999",
    "1e-999", "True", "False", "None", "(1)", "()", "(1,)", "[]", "[1, [2.50, (3, None)],]",
    "''", '""""a"b"""',
    r"'\a\b\f\n\r\t\v\\\'\"'", r"'\1\12\123\1234\8\377'", r"'\x41\xe9\u20ac\U0001F600'",
    r"'\d\ '", r"r'\n\''", r"R'\\' u'b' U'c'", "'a\\\nb'", "r'a\\\nb'", "'''a\n'b'\\\nc'''",
    "('a' # b\n 'c')", "'a' \\\n 'b'", "'caf\u00e9'",
]
MALFORMED = ["01", "1_", "1__0", "1._5", "1_e5", "0x", "0b2", "0o8", "1e", "1e+", "1.2.3", ".", "-",
             "--1", "-True", "-inf", "nan", "0x1p3", "1u", r"'\u12'", r"'\U00110000'", "'a' 1"]


def floats() -> list[str]:
    """Every power of two, where the shortest digits are hardest to find, and random bits."""
    chance = random.Random(1)
    values = [2.0 ** exponent for exponent in range(-1074, 1024)]
    values += [struct.unpack("d", struct.pack("Q", chance.randrange(0x7FF << 52)))[0]
               for _ in range(500)]
    values += [round(chance.uniform(-9, 9), chance.randrange(9)) * 10.0 ** chance.randrange(-7, 18)
               for _ in range(500)]
    return [f"{value:.20e}" for value in values]


def expand(folder: Path, spellings: list[str]) -> list[str] | None:
    """What each spelling becomes in a shader; None if the command refuses one."""
    entries = ",\n".join(f"'K{i}': {spelling}" for i, spelling in enumerate(spellings))
    shader = "|".join(f"{{{{K{i}}}}}" for i in range(len(spellings)))
    (folder / "a.cl").write_text(f"#define(VARIANTS)[{{'REPLS': {{{entries}}}}}]#end(VARIANTS)\n"
                                 f"#define(SHADER){shader}#end(SHADER)", encoding="utf-8")
    result = subprocess.run([sys.argv[1], "embed", ".", "-o", "s.c", "--dump", "out"], cwd=folder,
                            capture_output=True, text=True, check=False)
    if result.returncode == 1 and result.stderr.startswith("./a.cl:1:"):
        return None
    assert result.returncode == 0, result.stderr
    return (folder / "out/a.cl").read_bytes().decode().split("|")


def python_prints(spelling: str) -> str | None:
    try:
        return str(ast.literal_eval(spelling))
    except (SyntaxError, ValueError):
        return None


def main() -> None:
    warnings.simplefilter("ignore")  # about escapes that mean nothing
    spellings = SPELLINGS + floats()
    with tempfile.TemporaryDirectory() as folder:
        for start in range(0, len(spellings), 200):
            batch = spellings[start:start + 200]
            for spelling, text in zip(batch, expand(Path(folder), batch) or [], strict=True):
                assert text == python_prints(spelling), f"{spelling} became {text!r}"
        for spelling in MALFORMED:
            assert python_prints(spelling) is None, f"Python takes {spelling}"
            assert expand(Path(folder), [spelling]) is None, f"{spelling} is taken"
    print(f"{len(spellings)} literals agree, and {len(MALFORMED)} are refused")


if __name__ == "__main__":
    main()
