"""Stanza's compact tagger and parser as ONNX graphs, for batches of sentences of one length.

The weights keep Stanza's names and shapes, in 16 bits, so that one file serves both routes. ONNX Runtime
works out their conversion and rearrangement once, when it loads the graph.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, checker, helper, numpy_helper

from tsugiki.analysis.parsing.vocabulary import RESERVED, ROOT_ID

Weights = dict[str, NDArray[np.float32]]

_END = np.iinfo(np.int64).max
_GATE_ORDER = [0, 3, 1, 2]  # PyTorch's input, forget, cell, output as ONNX's input, output, forget, cell


class _Graph:
    """Values are named by strings. Any other argument of an operator is a constant."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._nodes: list[NodeProto] = []
        self._initializers: list[TensorProto] = []

    def __call__(self, operator: str, *arguments: Any, **attributes: Any) -> str:
        names = [
            value
            if isinstance(value, str)
            else self("Constant", value=numpy_helper.from_array(np.asarray(value)))
            for value in arguments
        ]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def weight(self, name: str) -> str:
        self._initializers.append(numpy_helper.from_array(self.weights[name].astype(np.float16), name))
        return self("Cast", name, to=TensorProto.FLOAT)

    def swap(self, value: str) -> str:
        """Swap the axes of sentences and positions."""
        return self("Transpose", value, perm=[1, 0, 2])

    def linear(self, value: str, layer: str) -> str:
        product = self("MatMul", value, self("Transpose", self.weight(f"{layer}.weight")))
        return self("Add", product, self.weight(f"{layer}.bias"))

    def finish(
        self, inputs: Mapping[str, tuple[int, int]], outputs: Mapping[str, tuple[str, int, int]]
    ) -> bytes:
        """Inputs are given by element type and rank, outputs by value, element type and rank."""
        self._nodes += [
            helper.make_node("Identity", [value], [name]) for name, (value, _, _) in outputs.items()
        ]
        graph = helper.make_graph(
            self._nodes,
            "tsugiki",
            [
                helper.make_tensor_value_info(name, kind, [None] * rank)
                for name, (kind, rank) in inputs.items()
            ],
            [helper.make_tensor_value_info(n, kind, [None] * rank) for n, (_, kind, rank) in outputs.items()],
            self._initializers,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
        checker.check_model(model)
        return model.SerializeToString()


def _both_directions(graph: _Graph, name: str, hidden: int) -> str:
    rows = np.arange(4 * hidden).reshape(4, hidden)[_GATE_ORDER].ravel()
    sides = [graph("Gather", graph.weight(name + side), rows[None]) for side in ("", "_reverse")]
    return graph("Concat", *sides, axis=0)


def _highway_lstm(graph: _Graph, states: str, stack: str) -> str:
    """States go by position, then sentence."""
    directions, _, hidden = graph.weights[f"{stack}_h_init"].shape
    batch = graph("Concat", [1], graph("Shape", states, start=1, end=2), [1], axis=0)
    initial = [graph.weight(f"{stack}_{part}_init") for part in "hc"]
    for layer in range(directions // 2):
        prefix = f"{stack}.lstm.{layer}.lstm"
        matrices = [_both_directions(graph, f"{prefix}.weight_{part}_l0", hidden) for part in ("ih", "hh")]
        biases = [_both_directions(graph, f"{prefix}.bias_{part}_l0", hidden) for part in ("ih", "hh")]
        starts = [
            graph("Expand", graph("Gather", part, [2 * layer, 2 * layer + 1]), batch) for part in initial
        ]
        arguments = [states, *matrices, graph("Concat", *biases, axis=1), "", *starts]
        sides = graph("LSTM", *arguments, direction="bidirectional", hidden_size=hidden)
        recurrent = graph("Reshape", graph("Transpose", sides, perm=[0, 2, 1, 3]), [0, 0, 2 * hidden])
        gate = graph("Sigmoid", graph.linear(states, f"{stack}.gate.{layer}"))
        highway = graph("Tanh", graph.linear(states, f"{stack}.highway.{layer}"))
        states = graph("Add", recurrent, graph("Mul", gate, highway))
    return states


def _tagger(weights: Weights) -> bytes:
    graph = _Graph(weights)
    words = graph("Gather", graph.weight("word_emb.weight"), graph("Transpose", "words"))
    hidden = graph("Relu", graph.linear(_highway_lstm(graph, words, "taggerlstm"), "upos_hid"))
    outputs = {}
    for name, layer in (("upos", "upos_clf"), ("xpos", "tag_clf.xpos")):
        scores = graph("Slice", graph.linear(hidden, layer), [len(RESERVED)], [_END], [2])
        outputs[name] = (
            graph("Transpose", graph("ArgMax", scores, axis=2, keepdims=0)),
            TensorProto.INT64,
            2,
        )
    return graph.finish({"words": (TensorProto.INT64, 2)}, outputs)


def _parser(weights: Weights) -> bytes:
    """Gives the arcs' log probabilities, and the vectors from which any arc's relation follows."""
    graph = _Graph(weights)
    tables = {"words": "word_emb", "details": "lemma_emb", "upos": "upos_emb", "xpos": "xpos_emb"}
    tables = {name: table for name, table in tables.items() if f"{table}.weight" in weights}
    words, details, *tags = (
        graph(
            "Gather",
            graph.weight(f"{table}.weight"),
            graph("Pad", graph("Transpose", name), [1, 0, 0, 0], ROOT_ID),
        )
        for name, table in tables.items()
    )
    embedded = graph("Concat", words, details, graph("Sum", *tags), axis=2)
    states = _highway_lstm(graph, embedded, "parserlstm")
    with_root = graph.swap(states)
    without_root = graph.swap(graph("Slice", states, [1], [_END], [0]))

    def vectors(states: str, layer: str) -> str:
        return graph("Pad", graph("Relu", graph.linear(states, layer)), [0, 0, 0, 0, 0, 1], np.float32(1))

    bilinear = graph("Squeeze", graph.weight("unlabeled.scorer.W_bilin.weight"), [2])
    wanted = graph("MatMul", vectors(without_root, "unlabeled.W1"), bilinear)
    scores = graph("MatMul", wanted, graph("Transpose", vectors(with_root, "unlabeled.W2"), perm=[0, 2, 1]))
    square = graph("ConstantOfShape", graph("Shape", scores, start=1))
    to_itself = graph("Cast", graph("EyeLike", square, k=1), to=TensorProto.BOOL)
    arcs = graph("LogSoftmax", graph("Where", to_itself, np.float32(-np.inf), scores), axis=2)
    outputs = {
        "arcs": arcs,
        "dependents": vectors(without_root, "deprel.W1"),
        "governors": vectors(with_root, "deprel.W2"),
    }
    return graph.finish(
        dict.fromkeys(tables, (TensorProto.INT64, 2)),
        {name: (value, TensorProto.FLOAT, 3) for name, value in outputs.items()},
    )


def _labeller(weights: Weights) -> bytes:
    """Gives the relation of each dependent to the governor in the same place."""
    graph = _Graph(weights)
    size, _, relations = weights["deprel.scorer.W_bilin.weight"].shape
    bilinear = graph("Reshape", graph.weight("deprel.scorer.W_bilin.weight"), [size, size * relations])
    maps = graph("Reshape", graph("MatMul", "dependents", bilinear), [0, 0, size, relations])
    products = graph("Squeeze", graph("MatMul", graph("Unsqueeze", "governors", [2]), maps), [2])
    best = graph(
        "ArgMax", graph("Add", products, graph.weight("deprel.scorer.W_bilin.bias")), axis=2, keepdims=0
    )
    inputs = dict.fromkeys(("dependents", "governors"), (TensorProto.FLOAT, 3))
    return graph.finish(inputs, {"relations": (best, TensorProto.INT64, 2)})


def export_graphs(networks: dict[str, Weights]) -> dict[str, bytes]:
    """Return the graphs' files by name."""
    graphs = {"parser.onnx": _parser(networks["parser"]), "labeller.onnx": _labeller(networks["parser"])}
    return graphs | ({"tagger.onnx": _tagger(networks["tagger"])} if "tagger" in networks else {})
