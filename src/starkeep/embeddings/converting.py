"""Making an int8 ONNX graph from a BERT's or XLM-RoBERTa's weights, without PyTorch.

Most sentence models are one of these two, and many are published with no int8 graph. Theirs in
32 bits is four times the size, and too slow to load on every prompt.
"""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from starkeep.embeddings import extra

_HEAD = """
<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>
encoder (int64[1, tokens] input_ids) => (float[1, tokens, {hidden_size}] x{num_hidden_layers}) {{
    count = Shape<start = 1>(input_ids)
    zero = Constant<value_ints = [0]>()
    places = Slice(positions, zero, count)
    words = Gather(word_embeddings_weight, input_ids)
    placed = Add(words, places)
    x0 = LayerNormalization<epsilon = {epsilon}>(placed, LayerNorm_weight, LayerNorm_bias)
"""
_LAYER = """
    a{n} = com.microsoft.Attention<num_heads = {num_attention_heads}>(
        x{n}, l{n}_attention_weight, l{n}_attention_bias)
    b{n} = MatMul(a{n}, l{n}_attention_output_dense_weight)
    c{n} = com.microsoft.SkipLayerNormalization<epsilon = {epsilon}>(
        b{n}, x{n}, l{n}_attention_output_LayerNorm_weight, l{n}_attention_output_LayerNorm_bias,
        l{n}_attention_output_dense_bias)
    d{n} = MatMul(c{n}, l{n}_intermediate_dense_weight)
    e{n} = com.microsoft.BiasGelu(d{n}, l{n}_intermediate_dense_bias)
    f{n} = MatMul(e{n}, l{n}_output_dense_weight)
    x{next} = com.microsoft.SkipLayerNormalization<epsilon = {epsilon}>(
        f{n}, c{n}, l{n}_output_LayerNorm_weight, l{n}_output_LayerNorm_bias,
        l{n}_output_dense_bias)
"""


def can_convert(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def convert(weights_file: Path, config: dict[str, Any], graph_file: Path) -> None:
    onnx = extra.load("onnx")
    values = config | {"epsilon": f"{config['layer_norm_eps']:e}"}
    layers = [_LAYER.format(**values, n=n, next=n + 1) for n in range(config["num_hidden_layers"])]
    model = onnx.parser.parse_model("".join([_HEAD.format(**values), *layers, "}"]))
    used = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(weight, name)
        for name, weight in _weights(weights_file, config).items()
        if name in used
    )
    # It would advise, on the root logger, a step that this graph does not need.
    logging.disable(logging.WARNING)
    try:
        extra.load("onnxruntime.quantization").quantize_dynamic(
            *(model, graph_file),
            per_channel=True,
            # Without it, sums overflow on processors that have AVX2 and no VNNI.
            reduce_range=True,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    finally:
        logging.disable(logging.NOTSET)


def _weights(file: Path, config: dict[str, Any]) -> dict[str, Any]:
    """Under the names, and in the shapes, that the graph has for them."""
    found = {}
    for name, weight in extra.load("safetensors.numpy").load_file(file).items():
        own = name.removeprefix("bert.").removeprefix("roberta.").removeprefix("embeddings.")
        own = own.replace("encoder.layer.", "l").replace(".", "_")
        found[own] = (weight.T if own.startswith("l") else weight).astype(np.float32)
    for n in range(config["num_hidden_layers"]):
        for kind in ("weight", "bias"):
            parts = [found[f"l{n}_attention_self_{p}_{kind}"] for p in ("query", "key", "value")]
            found[f"l{n}_attention_{kind}"] = np.concatenate(parts, axis=-1)
    # RoBERTa numbers positions from just past its padding token.
    first = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0
    positions = found["position_embeddings_weight"][first:]
    return found | {"positions": positions + found["token_type_embeddings_weight"][0]}
