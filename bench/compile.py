"""Prints the CPU time and peak memory of a first `fragkit run` of kernels that are hard to compile.

Shader caches are off. Each kernel runs under layout auto, and under unpacked for comparison.
"""
import argparse
import os
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy


def steps(step: str, count: int, prelude: str = "") -> str:
    """Takes x through the step so many times, with # standing for the step's number."""
    body = "".join(step.replace("#", str(i)) + "\n" for i in range(count))
    return f"{prelude}\nfloat process(int idx[2]) {{ float x = A();\n{body}return x; }}"


def local_table(filling: str) -> str:
    function = f"float table(int k) {{ float t[64]; {filling} return t[k % 64]; }}"
    return steps("if (x < 0.#5) return table(int(x * 50.0) + #);", 6, function)


def box_filter(size: int, read: str = "A_wrap(idx[0] + y, idx[1] + x)") -> str:
    return f"""float process(int idx[2]) {{ float sum = 0.0;
        @unroll for (int y = -{size // 2}; y <= {size // 2}; y++)
            @unroll for (int x = -{size // 2}; x <= {size // 2}; x++) sum += {read};
        return sum; }}"""


def call_tree(depth: int) -> str:
    levels = (f"float f{i + 1}(float x) {{ return f{i}(f{i}(x)); }}\n" for i in range(depth))
    leaf = "float f0(float x) { return 0.3 * x * x + 0.1; }\n"
    return steps(f"x = f{depth}(x);", 1, leaf + "".join(levels))


def histogram(size: int) -> str:
    return steps(f"float t[{size}]; t[int(x * 9.0)] += x; x = t[int(x * 5.0)];", 1)


CURL = """
float hash(vec3 p) { return fract(sin(dot(p, vec3(12.9, 78.2, 37.7))) * 437.5); }
float edge(vec3 p, float f) { return mix(hash(p), hash(p + vec3(1, 0, 0)), f); }
float face(vec3 p, vec2 f) { return mix(edge(p, f.x), edge(p + vec3(0, 1, 0), f.x), f.y); }
float noise(vec3 p) {
    vec3 f = smoothstep(0.0, 1.0, fract(p));
    return mix(face(floor(p), f.xy), face(floor(p) + vec3(0, 0, 1), f.xy), f.z);
}
float field(vec3 p) { return noise(p) + 0.5 * noise(2.0 * p) + 0.25 * noise(4.0 * p); }
float slope(vec3 p, vec3 e) { return field(p + e) - field(p - e); }
float process(int idx[2]) {
    vec3 p = 0.1 * vec3(idx[0], idx[1], A());
    return slope(p, vec3(0.01, 0, 0)) - slope(p + 9.0, vec3(0, 0.01, 0));
}"""

SORT = """float process(int idx[2]) {
    float v[9];
    for (int i = 0; i < 9; i++) v[i] = A_clamp(idx[0] + i / 3, idx[1] + i % 3);
    for (int i = 1; i < 9; i++) {
        float key = v[i];
        int j = i - 1;
        while (j >= 0 && v[j] > key) { v[j + 1] = v[j]; j--; }
        v[j + 1] = key;
    }
    return v[4];
}"""

TABLE = steps("x = t[int(x * 1000.0)];", 1, "const float t[1024] = float[](%s);"
              % ", ".join(f"{i * 37 % 1021}.5" for i in range(1024)))

# A name that ends in "es100" is run on that target.
KERNELS = {
    "small": steps("x *= 2.0;", 1),
    "local table": local_table("".join(f"t[{i}] = {i * 7 % 31}.5;" for i in range(64))),
    "local table with gaps": local_table("".join(f"t[{i}] = {i}.5;" for i in range(0, 64, 2))),
    "local table from a loop": local_table("for (int i = 0; i < 64; i++) t[i] = float(i * k);"),
    "local array of zeros": local_table("t[k / 2] = 1.0;"),
    "192 calls": steps("x = f(x);", 192, "float f(float x) { return 0.9 * sin(x) + 0.1; }"),
    "curl noise": CURL,
    "300 branches": steps("if (x > 0.#) x *= 0.5; else x += 0.3;", 300),
    "unrolled box 15": box_filter(15),
    "unrolled box 31": box_filter(31),
    "unrolled box 15, zero edges": box_filter(15, "A_zero(idx[0] + y, idx[1] + x)"),
    "unrolled box 9, checked": box_filter(9, "A(int(A()) + (idx[0] + y + 24) % 24, (x + 9) % 40)"),
    "225 taps written out": steps("x += 0.# * A_wrap(idx[0] + # / 15, idx[1] + # % 15);", 225),
    "constant table es100": TABLE,
    "insertion sort es100": SORT,
    "20 loops": steps("for (int i = 0; i < 100; i++) { if (x > 9#.0) break; x += 0.1; }", 20),
    "20 loops that read": steps("for (int i = 0; i < 40; i++) x = sin(x) + A_wrap(#, i);", 20),
    "20 short loops": steps("for (int i = 64; i > 0; i /= 2) x = x * x + 0.#;", 20),
    "array passed 8 times": steps(
        "float t[128];" + "count(t, x); x += t[int(x * 5.0)];" * 8, 1,
        "void count(inout float t[128], float x) { t[int(x * 9.0)] += 0.1; }"),
    "call tree 12": call_tree(12),
    "call tree 30": call_tree(30),
    "array of 2048": histogram(2048),
    "array of 65536": histogram(65536),
}


def measure(command: list[str], most_seconds: int) -> str:
    def set_limits() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (most_seconds, most_seconds))
        resource.setrlimit(resource.RLIMIT_AS, (6 << 30, 6 << 30))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    environment = {**os.environ, "MESA_SHADER_CACHE_DISABLE": "true", "FRAGKIT_CACHE": "off"}
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                             env=environment, preexec_fn=set_limits)
    _, status, usage = os.wait4(child.pid, 0)
    outcome = "stopped" if os.WIFSIGNALED(status) else "refused" if status else ""
    return f"{usage.ru_utime + usage.ru_stime:6.2f} s {usage.ru_maxrss >> 10:5} MB {outcome:8}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fragkit", help="the command")
    parser.add_argument("names", nargs="*", help="only the kernels whose names contain one")
    parser.add_argument("--seconds", type=int, default=30, help="of CPU time for one run, at most")
    options = parser.parse_intermixed_args()

    print(f"{'':30}{'auto':>17}{'unpacked':>26}")
    with tempfile.TemporaryDirectory() as folder:
        kernel, tensor = Path(folder, "kernel.glsl"), Path(folder, "a.npy")
        numpy.save(tensor, numpy.random.default_rng(1).random((24, 40), numpy.float32))
        for name, source in KERNELS.items():
            if options.names and not any(part in name for part in options.names):
                continue
            kernel.write_text(source)
            command = [options.fragkit, "run", str(kernel), "--in", f"A={tensor}", "--target",
                       "es100" if name.endswith("es100") else "es300", "--layout"]
            figures = (measure([*command, each], options.seconds) for each in ("auto", "unpacked"))
            print(f"{name:30}{''.join(figures)}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
