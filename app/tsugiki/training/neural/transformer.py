"""The Transformer (Vaswani et al. 2017) that is trained, with its norms before each block.

Parameters are named as CTranslate2 names them, and positions are encoded as it encodes them.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from tsugiki.backends.neural.word_pieces import MOST_PIECES

_HEAD_WIDTH = 64
_FEED_FORWARD = 4  # times the width
NORM_EPSILON = 1e-5


class Shape(NamedTuple):
    source_pieces: int  # its own. The ids after them are the target's pieces, with the same embeddings.
    target_pieces: int
    width: int
    encoder_layers: int
    decoder_layers: int

    @property
    def heads(self) -> int:
        return max(2, self.width // _HEAD_WIDTH)


class _Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        """On a CPU, adding the bias afterwards is faster than having the product add it."""
        product = functional.linear(input, self.weight)
        return product.add_(self.bias.to(product.dtype))


def _silent(inputs: int, outputs: int) -> _Linear:
    """A block's last matrix starts at zero, so that the network starts shallow and can take a high rate."""
    linear = _Linear(inputs, outputs)
    nn.init.zeros_(linear.weight)
    nn.init.zeros_(linear.bias)
    return linear


class _FeedForward(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer_norm = nn.LayerNorm(width, NORM_EPSILON)
        self.linear_0 = _Linear(width, _FEED_FORWARD * width)
        self.linear_1 = _silent(_FEED_FORWARD * width, width)

    def forward(self, states: Tensor) -> Tensor:
        return self.linear_1(torch.relu_(self.linear_0(self.layer_norm(states))))


def _by_head(states: Tensor, parts: int, heads: int) -> tuple[Tensor, ...]:
    """Cut states into parts of [sentence, head, piece, unit]. One copy spares each product its own."""
    return states.unflatten(2, (parts, heads, -1)).permute(2, 0, 3, 1, 4).contiguous().unbind()


def _attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Return the mixed values, and the first head's weights."""
    weights = (queries @ keys.transpose(2, 3) / math.sqrt(keys.shape[3]) + mask).softmax(3)
    return (weights @ values).transpose(1, 2).flatten(2), weights[:, 0]


class _SelfAttention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.layer_norm = shape.heads, nn.LayerNorm(shape.width, NORM_EPSILON)
        self.linear_0, self.linear_1 = (
            _Linear(shape.width, 3 * shape.width),
            _silent(shape.width, shape.width),
        )

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        queries, keys, values = _by_head(self.linear_0(self.layer_norm(states)), 3, self.heads)
        return self.linear_1(_attend(queries, keys, values, mask)[0])


class _SourceAttention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.width
        self.heads, self.layer_norm = shape.heads, nn.LayerNorm(width, NORM_EPSILON)
        self.linear_0, self.linear_1 = _Linear(width, width), _Linear(width, 2 * width)
        self.linear_2 = _silent(width, width)

    def forward(self, states: Tensor, source: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        (queries,) = _by_head(self.linear_0(self.layer_norm(states)), 1, self.heads)
        keys, values = _by_head(self.linear_1(source), 2, self.heads)
        mixed, weights = _attend(queries, keys, values, mask)
        return self.linear_2(mixed), weights


def _stack(shape: Shape, pieces: int, layers: int, reads_source: bool) -> nn.ModuleDict:
    embeddings = nn.Embedding(pieces, shape.width)
    nn.init.normal_(embeddings.weight, std=shape.width**-0.5)
    stack = nn.ModuleDict({"embeddings": embeddings, "layer_norm": nn.LayerNorm(shape.width, NORM_EPSILON)})
    for number in range(layers):
        layer = nn.ModuleDict({"self_attention": _SelfAttention(shape), "ffn": _FeedForward(shape.width)})
        stack[f"layer_{number}"] = layer
        if reads_source:
            layer["attention"] = _SourceAttention(shape)
    return stack


class Transformer(nn.Module):
    positions: Tensor

    def __init__(self, shape: Shape, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape, self.dropout = shape, nn.Dropout(dropout)
        self.encoder = _stack(shape, shape.source_pieces, shape.encoder_layers, reads_source=False)
        self.decoder = _stack(shape, shape.target_pieces, shape.decoder_layers, reads_source=True)
        half = shape.width // 2
        angles = torch.arange(1, MOST_PIECES + 4)[:, None] * 10_000 ** (-torch.arange(half) / (half - 1))
        self.register_buffer("positions", torch.cat([angles.sin(), angles.cos()], 1), persistent=False)

    def _placed(self, embedded: Tensor) -> Tensor:
        return embedded * math.sqrt(self.shape.width) + self.positions[: embedded.shape[1]]

    def forward(self, source: Tensor, is_source: Tensor, earlier: Tensor) -> tuple[Tensor, Tensor]:
        """Return the state that predicts each next piece, and the attention that is its alignment."""
        padding = torch.where(is_source, 0.0, -math.inf)[:, None, None, :]
        encoded = self._placed(functional.embedding(source, self.input_weights))
        for number in range(self.shape.encoder_layers):
            layer = self.encoder.get_submodule(f"layer_{number}").get_submodule
            encoded = encoded + self.dropout(layer("self_attention")(encoded, padding))
            encoded = encoded + self.dropout(layer("ffn")(encoded))
        encoded = self.encoder["layer_norm"](encoded)
        future = torch.full((earlier.shape[1],) * 2, -math.inf, device=earlier.device).triu(1)
        states = self._placed(functional.embedding(earlier, self.output_weights))
        for number in range(self.shape.decoder_layers):
            layer = self.decoder.get_submodule(f"layer_{number}").get_submodule
            states = states + self.dropout(layer("self_attention")(states, future))
            mixed, alignment = layer("attention")(states, encoded, padding)
            states = states + self.dropout(mixed)
            states = states + self.dropout(layer("ffn")(states))
        return self.decoder["layer_norm"](states), alignment

    @property
    def input_weights(self) -> Tensor:
        return torch.cat([self.encoder.get_parameter("embeddings.weight"), self.output_weights])

    @property
    def output_weights(self) -> Tensor:
        return self.decoder.get_parameter("embeddings.weight")
