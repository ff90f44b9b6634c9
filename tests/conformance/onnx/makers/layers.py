"""Recurrent layers, attention and Einsum."""
from typing import Any

import numpy as np
from graphs import Graph, maker, onnx_type

# With how many parameters each takes. The second kind leave a state unbounded.
BOUNDED = {"Sigmoid": 0, "Tanh": 0, "Softsign": 0, "HardSigmoid": 2, "ScaledTanh": 2}
UNBOUNDED = {"Relu": 0, "Softplus": 0, "Elu": 1, "LeakyRelu": 1, "ThresholdedRelu": 1, "Affine": 2}


def perhaps(g: Graph, shape: list[int]) -> str:
    return g.value(shape) if g.chance() else ""


def activations(g: Graph, count: int, steps: int, is_rnn: bool) -> dict[str, Any]:
    choices = BOUNDED | UNBOUNDED if steps < 4 else BOUNDED
    names = [g.choose(*choices) for _ in range(count)]
    if is_rnn:  # ONNX Runtime gives each direction a parameter, whether or not it takes one.
        names.sort(key=lambda name: -choices[name])
    alphas, betas = ([g.random.uniform(0.2, 1) for name in names if choices[name] > place]
                     for place in (0, 1))
    if is_rnn:
        alphas, betas = ((numbers + [1.0, 1.0])[:count] for numbers in (alphas, betas))
    return {"activations": names, "activation_alpha": alphas or None,
            "activation_beta": betas or None}


def recurrent(g: Graph, kind: str, gates: int, functions: int, **attributes: Any) -> None:
    direction = g.choose(None, "forward", "reverse", "bidirectional", "bidirectional")
    directions = 2 if direction == "bidirectional" else 1
    steps, batch, features = g.choose(1, 2, 3, 9, 19), g.integer(1, 5), g.choose(1, 3, 8, 33)
    units = g.choose(1, 3, 4, 8, 13, 67, 80)
    states = 2 if kind == "LSTM" else 1
    x = g.value([steps, batch, features])
    weights = [g.given(g.array([directions, gates * units, size]) / np.float32(size ** 0.5))
               for size in (features, units)]
    bias = perhaps(g, [directions, 2 * gates * units])
    # For a length of 0, ONNX Runtime's RNN leaves the last state unwritten.
    lengths = g.random.integers(int(kind == "RNN"), steps + 1, size=batch).astype(np.int32)
    rest = [g.given(lengths) if g.chance() else ""]
    rest += [perhaps(g, [directions, batch, units]) for _ in range(states)]
    if kind == "LSTM":
        rest.append(perhaps(g, [directions, 3 * units]))
    if g.chance():
        attributes |= activations(g, functions * directions, steps, kind == "RNN")
    outputs = g.many(kind, 1 + states, x, *weights, bias, *rest, hidden_size=units,
                     direction=direction, clip=g.choose(None, None, 0.7), **attributes)
    kept = g.integer(0, states)
    for index, name in enumerate(outputs):
        if index == kept or g.chance(0.7):
            g.output(name)
        else:
            g.nodes[-1].output[index] = ""


@maker(7)
def rnn(g: Graph) -> None:
    recurrent(g, "RNN", 1, 1)


@maker(7)
def gru(g: Graph) -> None:
    recurrent(g, "GRU", 3, 2, linear_before_reset=g.choose(None, 1))


@maker(7)
def lstm(g: Graph) -> None:
    recurrent(g, "LSTM", 4, 3, input_forget=g.choose(None, None, 1))


@maker(14)
def recurrent_batch_first(g: Graph) -> None:
    """ONNX's evaluator mixes up the axes of the states, so only Y of a square X is compared."""
    kind, gates = g.choose(("RNN", 1), ("GRU", 3), ("LSTM", 4))
    steps, features, units = g.shape(3)
    x = g.value([steps, steps, features])
    weights = [g.given(g.array([1, gates * units, size]) / 2) for size in (features, units)]
    g.output(g.op(kind, x, *weights, hidden_size=units, layout=1))
    g.by_reference = True  # ONNX Runtime lacks layout 1.


def attention_operands(g: Graph, dtype: Any,
                       is_grouped: bool) -> tuple[list[str], list[int], dict[str, Any]]:
    """Gives Q, K, V, past_key and past_value, the shape of the scores, and attributes."""
    batch, key_heads, group = g.integer(1, 2), g.integer(1, 3), g.integer(2, 3) if is_grouped else 1
    queries, keys, size, value_size = g.shape(4, g.choose(6, 40))
    shapes = [[batch, key_heads * group, queries, size], [batch, key_heads, keys, size],
              [batch, key_heads, keys, value_size]]
    past = g.choose(0, g.integer(1, 9))
    pasts = [g.value([batch, key_heads, past, last], dtype) if past else ""
             for last in (size, value_size)]
    attributes = {"scale": g.choose(None, 0.3), "softcap": g.choose(None, None, 2.5)}
    if g.chance():
        shapes = [[batch, length, heads * last] for _, heads, length, last in shapes]
        attributes |= {"q_num_heads": key_heads * group, "kv_num_heads": key_heads}
    operands = [g.value(shape, dtype) for shape in shapes]
    return operands + pasts, [batch, key_heads * group, queries, past + keys], attributes


def mask_shape(g: Graph, scores: list[int]) -> list[int]:
    return [g.choose(1, size) for size in scores[g.integer(0, 2):2]] + scores[2:]


@maker(23)
def attention(g: Graph) -> None:
    is_grouped = g.chance()
    operands, scores, attributes = attention_operands(g, np.float32, is_grouped)
    dtype = g.choose(None, bool, np.float32)
    shape = mask_shape(g, scores)
    if len(shape) > 2 and is_grouped:  # ONNX Runtime then refuses a mask for each head.
        shape[-3] = 1
    mask = g.given(g.array(shape, dtype)) if dtype else ""
    count = 3 if operands[3] else 1
    g.output(*g.many("Attention", count, *operands[:3], mask, *operands[3:],
                     is_causal=g.choose(None, 1), **attributes))


@maker(23)
def attention_scores(g: Graph) -> None:
    dtype = g.choose(np.float32, np.float32, np.float64)
    operands, scores, attributes = attention_operands(g, dtype, g.chance())
    mask = g.given(g.array(mask_shape(g, scores), dtype)) if g.chance() else ""
    g.output(*g.many("Attention", 4, *operands[:3], mask, *operands[3:],
                     is_causal=g.choose(None, 1), qk_matmul_output_mode=g.integer(0, 3),
                     softmax_precision=g.choose(None, onnx_type(dtype)), **attributes))
    g.by_reference = True  # ONNX Runtime refuses float64, and a mask for each of grouped heads.


@maker(24)
def attention_padded(g: Graph) -> None:
    batch, heads, queries, keys, size = g.shape(5)
    operands = [g.value([batch, heads, length, size]) for length in (queries, keys, keys)]
    mask = perhaps(g, [batch, 1, queries, g.integer(1, keys)])
    counts = g.given(g.random.integers(1, keys + 1, size=batch)) if mask else ""
    g.output(g.op("Attention", *operands, mask, "", "", counts))
    g.by_reference = True  # ONNX Runtime refuses a mask that ends early.


@maker(23)
def rotary_embedding(g: Graph) -> None:
    batch, heads, length, pairs = g.shape(4)
    size = 2 * pairs + g.choose(0, 0, 2, 6)
    is_joined = g.chance()
    x = g.value([batch, length, heads * size] if is_joined else [batch, heads, length, size])
    cached = length + g.integer(0, 9)
    ids = g.given(g.random.integers(cached, size=[batch, length])) if g.chance() else ""
    tables = [g.value([cached, pairs] if ids else [batch, length, pairs]) for _ in range(2)]
    g.output(g.op("RotaryEmbedding", x, *tables, ids, interleaved=g.choose(None, 1),
                  num_heads=heads if is_joined else None,
                  rotary_embedding_dim=2 * pairs if size > 2 * pairs else None))


@maker(12)
def einsum(g: Graph) -> None:
    sizes = dict(zip("abcXY", g.shape(5, 4)))
    batch = g.shape(g.choose(0, 0, 1, 2), 3)
    dtype = g.choose(np.float32, np.float32, np.float64, np.int32, np.int64)
    terms, operands = [], []
    for _ in range(g.integer(1, 4)):
        letters = [g.choose(*sizes) for _ in range(g.integer(0, 3))]
        own = {letter: 1 if g.chance(0.1) else size for letter, size in sizes.items()}
        shape = [own[letter] for letter in letters]
        if batch and g.chance(0.8):
            at = g.integer(0, len(letters))
            letters.insert(at, "...")
            shape[at:at] = [g.choose(1, size, size) for size in batch[g.integer(0, 1):]]
        terms.append(letters)
        operands.append(g.value(shape, dtype))
    equation = g.choose(",", " , ").join(map("".join, terms))
    if g.chance(0.7) or not equation:
        used = sorted({letter for letters in terms for letter in letters})
        kept = [letter for letter in g.random.permutation(used) if letter == "..." or g.chance()]
        equation += g.choose("->", " -> ") + "".join(kept)
    g.output(g.op("Einsum", *operands, equation=equation))
    g.by_reference = True  # ONNX Runtime crashes on some of these equations.


@maker(12)
def einsum_of_layers(g: Graph) -> None:
    equation = g.choose("bhqd,bhkd->bhqk", "bqhd,bkhd->bhqk", "bhqk,bkhd->bqhd", "bqd,dhk->bqhk",
                        "bqhd,hdk->bqk", "bhd,hqd,qk->bk", "qd,qd->q", "q,k->kq", "qd,dk,k")
    sizes = dict(zip("bhqkd", g.shape(2, 3) + [g.integer(9, 40) for _ in range(3)]))
    operands = [g.value([sizes[letter] for letter in term])
                for term in equation.split("->")[0].split(",")]
    g.output(g.op("Einsum", *operands, equation=equation))
