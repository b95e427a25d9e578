"""The encoder and one decoder step of `base_model`, as ONNX graphs with ONNX Runtime's own fused operators."""

from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper
from scripts.speed.base_model import DECODER_DEPTH, ENCODER_DEPTH, HEADS, WIDTH, Weights, layers

FUSED = "com.microsoft"
DECODER_LAYERS = layers("decoder", DECODER_DEPTH)


class Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: dict[str, Any] = {}

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, name: str, values: Any) -> str:
        self.constants[name] = numpy_helper.from_array(np.ascontiguousarray(values), name)
        return name

    def vector(self, name: str) -> str:
        return self.constant(name, self.weights[name][0])

    def linear(self, rows: str, block: str, name: str) -> str:
        matrix = f"{block}_W{name}"
        product = self.node("MatMul", rows, self.constant(matrix, self.weights[matrix]))
        return self.node("Add", product, self.vector(f"{block}_b{name}")) if name else product

    def add_and_normalize(self, rows: str, update: str, name: str) -> str:
        scale, bias = self.vector(f"{name}_ln_scale"), self.vector(f"{name}_ln_bias")
        return self.node("SkipLayerNormalization", rows, update, scale, bias, domain=FUSED, epsilon=1e-6)

    def attend(self, rows: str, keys: str, values: str, block: str) -> str:
        queries = self.linear(rows, block, "q")
        mixed = self.node("MultiHeadAttention", queries, keys, values, domain=FUSED, num_heads=HEADS)
        return self.add_and_normalize(rows, self.linear(mixed, block, "o"), f"{block}_Wo")

    def feed_forward(self, rows: str, layer: str) -> str:
        hidden = self.node("Relu", self.linear(rows, f"{layer}_ffn", "1"))
        return self.add_and_normalize(rows, self.linear(hidden, f"{layer}_ffn", "2"), f"{layer}_ffn_ffn")

    def model(self, inputs: dict[str, int], outputs: dict[str, int]) -> ModelProto:
        """Each input and output is given with its number of dimensions."""

        def describe(name: str, rank: int) -> Any:
            kind = TensorProto.INT64 if name == "tokens" else TensorProto.FLOAT
            return helper.make_tensor_value_info(name, kind, [None] * rank)

        described = [[describe(name, rank) for name, rank in own.items()] for own in (inputs, outputs)]
        graph = helper.make_graph(self.nodes, "marian", described[0], described[1], list(self.constants.values()))
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)


def memories() -> dict[str, int]:
    """The keys and values of the source, head by head."""
    return {f"{layer}_{name}": 4 for layer in DECODER_LAYERS for name in "kv"}


def encoder(weights: Weights) -> ModelProto:
    graph, rows = Graph(weights), "embedded"
    for layer in layers("encoder", ENCODER_DEPTH):
        keys, values = (graph.linear(rows, f"{layer}_self", name) for name in "kv")
        rows = graph.feed_forward(graph.attend(rows, keys, values, f"{layer}_self"), layer)
    by_head = graph.constant("by_head", np.array([0, 0, HEADS, WIDTH // HEADS]))
    for layer in DECODER_LAYERS:
        for name in "kv":
            heads = graph.node("Reshape", graph.linear(rows, f"{layer}_context", name), by_head)
            graph.node("Transpose", heads, perm=[0, 2, 1, 3], output=f"{layer}_{name}")
    return graph.model({"embedded": 3}, memories())


def decoder_step(weights: Weights) -> ModelProto:
    graph, rows = Graph(weights), "embedded"
    for layer in DECODER_LAYERS:
        value = graph.linear(rows, f"{layer}_rnn", "")
        gate = graph.node("Sigmoid", graph.linear(rows, f"{layer}_rnn", "f"))
        kept = graph.node("Mul", gate, graph.node("Sub", f"{layer}_cell", value))
        cell = graph.node("Add", kept, value, output=f"{layer}_next_cell")
        rows = graph.add_and_normalize(rows, graph.node("Relu", cell), f"{layer}_rnn_ffn")
        rows = graph.feed_forward(graph.attend(rows, f"{layer}_k", f"{layer}_v", f"{layer}_context"), layer)
    logits = graph.node("MatMul", rows, graph.constant("output_layer", weights["Wemb"].T))
    logits = graph.node("Add", logits, graph.vector("decoder_ff_logit_out_b"))
    graph.node("ArgMax", logits, axis=2, keepdims=0, output="tokens")
    cells = {f"{layer}_cell": 3 for layer in DECODER_LAYERS}
    next_cells = {f"{layer}_next_cell": 3 for layer in DECODER_LAYERS}
    return graph.model({"embedded": 3} | cells | memories(), {"tokens": 2} | next_cells)
