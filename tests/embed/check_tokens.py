"""Minifying leaves the token stream as it is.

The tokenizer here follows each language's grammar, longest match first, and shares nothing with the
minifier. It judges real shaders and random runs of tokens. The C preprocessor judges OpenCL C too.

Usage: check_tokens.py FRAGKIT
"""
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
COMMON = "<<= >>= ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ##".split()
OPERATORS = {
    ".glsl": COMMON + ["^^"],
    ".wgsl": COMMON + ["->"],
    ".cl": COMMON + ["->", "...", "::", "<:", ":>", "<%", "%>"],
}
NUMBER = r"\.?\d(?:[eEpP][+-]|[\w.])*"
STRING = r'"(?:\\.|[^"\\\n])*"'
CHARACTER = r"'(?:\\.|[^'\\\n])*'"
LITERALS = {
    ".glsl": f'{STRING}|".*',
    ".wgsl": f'{STRING}|".*',
    ".cl": f"(?:L|u8|u|U)?(?:{STRING}|{CHARACTER})|[\"'].*",
}
PATTERNS = {
    language: re.compile("|".join([LITERALS[language], NUMBER, r"\w+",
                                   *(re.escape(mark) for mark in marks), "."]))
    for language, marks in OPERATORS.items()
}
BLANKS = re.compile(r"[ \t\v\f]+|//.*")
HEADER = re.compile(r"<[^>\n]*>")


def end_of_comment(text: str, start: int, nests: bool) -> int:
    depth = 1
    for mark in re.compile(r"/\*|\*/" if nests else r"\*/").finditer(text, start + 2):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    raise ValueError("a comment has no end")


def tokenize(text: str, language: str) -> list[str]:
    """A directive has a line end on either side, and a " " wherever it has white space."""
    text = re.sub(r"\r\n?", "\n", text) + "\n"
    if language != ".wgsl":
        text = text.replace("\\\n", "")
    tokens: list[str] = []
    line: list[str] = []
    at, spaced = 0, False
    while at < len(text):
        in_directive = line[:1] == ["#"]
        if text[at] == "\n":
            tokens += ["\n", *line, "\n"] if in_directive else line
            at, line = at + 1, []
        elif text.startswith("/*", at):
            at, spaced = end_of_comment(text, at, language == ".wgsl"), True
        elif blanks := BLANKS.match(text, at):
            at, spaced = blanks.end(), True
        else:
            token = line == ["#", "include"] and HEADER.match(text, at)
            token = token or PATTERNS[language].match(text, at)
            assert token
            if spaced and in_directive and line not in (["#"], ["#", "include"]):
                line.append(" ")
            line.append(token[0])
            at, spaced = token.end(), False
    return tokens + line


def random_shader(chance: random.Random, language: str) -> str:
    words = "a e L x1 M 0 1 1. .5 1e3 1e 0xE 0x1p 2u".split() + ['"s  // /*"', r'"\""', "\u00e9"]
    words += [mark for mark in OPERATORS[language] if mark != "##"] + list("+-*/%<>=!&|^~?:;,.(){}")
    gaps = [" ", " ", " ", "\t", "\n", "\r\n", " /* ' \" // */", " /*\n*/ ", " // ' /*\n"]
    gaps += ["\n#define M", "\n # define F(x) ", "\n#if ", "\n#endif\n", "\n#include <a//b>\n"]
    if language == ".wgsl":
        gaps += [" /* /* */ */"]
    else:
        gaps += [" \\\n", " \\\r\n ", " // \\\n a\n", " /\\\n* *\\\n/"]
    if language == ".cl":
        words += ["'\"'", r"'\''", "'/*'"]
    pieces = []
    for _ in range(40):
        pieces.append(chance.choice(words))
        is_tight = pieces[-1] != "/" and chance.random() < 0.3
        pieces.append("" if is_tight else chance.choice(gaps))
    return "".join(pieces)


def minify(shaders: dict[str, str]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in shaders.items():
            (folder / file).write_bytes(text.encode())
        subprocess.run([sys.argv[1], "embed", ".", "-o", "s.c", "--minify", "--dump", "out"],
                       cwd=folder, check=True)
        return {file: (folder / "out" / file).read_bytes().decode() for file in shaders}


def preprocess(text: str, define: str) -> list[str]:
    result = subprocess.run(["cc", "-std=c99", "-E", "-P", "-w", define, "-x", "c", "-"],
                            input=text, stdout=subprocess.PIPE, text=True, check=True)
    return tokenize(result.stdout, ".cl")


def main() -> None:
    written = sorted((HERE / "lexical").iterdir())
    library = sorted((HERE / "../../glsl-lib").rglob("*.glsl"))
    shaders = {f"real{i}{path.suffix}": re.sub(r'(?m)^#include ".*', "", path.read_text("utf-8"))
               for i, path in enumerate(written + library)}
    chance = random.Random(1)
    for language in OPERATORS:
        for _ in range(400):
            shaders[f"random{len(shaders)}{language}"] = random_shader(chance, language)

    results = minify(shaders)
    for file, text in shaders.items():
        language, result = Path(file).suffix, results[file]
        assert tokenize(text, language) == tokenize(result, language), f"{text!r}\n{result!r}"
        if file.startswith("real"):
            assert len(result) < len(text), f"{file} is no smaller"
        if file.startswith("real") and language == ".cl":
            for define in ("-DWIDE", "-UWIDE"):
                assert preprocess(text, define) == preprocess(result, define), result
    unchanged = sum(results[file] == text for file, text in shaders.items())
    assert unchanged < len(shaders) / 20, f"{unchanged} shaders are left as they were"
    assert minify(results) == results, "minifying twice differs from minifying once"
    print(f"{len(shaders)} shaders keep their tokens")


if __name__ == "__main__":
    main()
