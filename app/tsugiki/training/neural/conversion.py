"""Between the Transformer that is trained and the 8-bit files that CTranslate2 runs."""

import io
import math
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ctranslate2.specs import TransformerSpec
from ctranslate2.specs.model_spec import index_spec
from numpy.typing import NDArray

from tsugiki.training.neural.transformer import NORM_EPSILON, Shape, Transformer

WEIGHTS_FILE = "model.bin"
_INPUT_WEIGHTS = "encoder/embeddings_0/weight"
_TYPES = ("float32", "int8", "int16", "int32", "float16")  # by their numbers in that file


def _variable(parameter: str) -> str:
    """Return CTranslate2's name for a parameter."""
    name = parameter.replace(".", "/").replace("encoder/embeddings", "encoder/embeddings_0")
    return name.replace("norm/weight", "norm/gamma").replace("norm/bias", "norm/beta")


def export(network: Transformer, source_pieces: list[str], target_pieces: list[str]) -> dict[str, bytes]:
    """Return the files of a CTranslate2 model, whose attention is the head that learnt the alignment."""
    shape = network.shape
    layers = shape.encoder_layers, shape.decoder_layers
    spec = TransformerSpec.from_config(layers, shape.heads, alignment_layer=-1, alignment_heads=1)
    values = {_variable(name): value for name, value in network.named_parameters()}
    shared = {_INPUT_WEIGHTS: network.input_weights, "decoder/projection/weight": network.output_weights}
    for name, value in (values | shared).items():
        owner, _, field = name.rpartition("/")
        setattr(index_spec(spec, owner), field, value.detach().cpu().numpy().copy())
    spec.config.layer_norm_epsilon = NORM_EPSILON
    spec.register_source_vocabulary(source_pieces)
    spec.register_target_vocabulary(target_pieces)
    spec.validate()
    spec.optimize("int8")
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def _variables(content: bytes) -> Iterator[tuple[str, NDArray[Any]]]:
    """Read the weights file, for which CTranslate2 has no reader in Python."""
    file = io.BytesIO(content)

    def number(kind: str) -> int:
        return struct.unpack(kind, file.read(struct.calcsize(kind)))[0]

    def string() -> str:
        return file.read(number("H"))[:-1].decode()

    _version, _kind, _revision = number("I"), string(), number("I")
    arrays = {}
    for _ in range(number("I")):
        name, dimensions = string(), [number("I") for _ in range(number("B"))]
        kind = _TYPES[number("B")]
        arrays[name] = np.frombuffer(file.read(number("I")), kind, math.prod(dimensions)).reshape(dimensions)
    yield from arrays.items()
    for _ in range(number("I")):  # equal variables are stored once
        alias = string()
        yield alias, arrays[string()]


def restore(content: bytes, dropout: float) -> Transformer:
    """Return the network that `export` wrote, to within its rounding, so that training can go on from it."""
    variables = dict(_variables(content))
    target_pieces, width = variables["decoder/embeddings/weight"].shape
    source_pieces = len(variables[_INPUT_WEIGHTS]) - target_pieces
    layers = [
        sum(name.startswith(side) and name.endswith("ffn/linear_0/weight") for name in variables)
        for side in ("encoder", "decoder")
    ]
    network = Transformer(Shape(source_pieces, target_pieces, width, *layers), dropout)
    for name, parameter in network.named_parameters():
        value = variables[_variable(name)].astype(np.float32)
        if (scales := variables.get(_variable(name) + "_scale")) is not None:
            value /= scales[:, np.newaxis]
        parameter.data = torch.from_numpy(value[: len(parameter)])
    return network
