"""Writes model.pte, with the inputs and PyTorch's output for each of its methods, for compare_kernels.

`forward` is a small model, and each other method is one op. Nothing here depends on strew.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import torch
from executorch.exir import EdgeCompileConfig, ExecutorchBackendConfig, to_edge
from executorch.exir.passes import MemoryPlanningPass
from torch import Tensor

TOKENS, WIDTH = 512, 512

Method = tuple[Callable[..., Tensor], tuple[Tensor, ...]]


def merge_and_cache(text: Tensor, is_image: Tensor, image: Tensor, cache: Tensor, slots: Tensor) -> Tensor:
    """Merges image embeddings into a token sequence, and writes that into rows of a cache."""
    merged = text.masked_scatter(is_image, image)
    return cache.scatter(0, slots.expand(TOKENS, WIDTH), merged)


def methods() -> dict[str, Method]:
    torch.manual_seed(0)
    data, other, cache = (
        torch.randn(TOKENS, WIDTH),
        torch.randn(TOKENS, WIDTH),
        torch.randn(2 * TOKENS, WIDTH),
    )
    mask, row_mask = torch.rand(TOKENS, WIDTH) < 0.5, torch.rand(TOKENS, 1) < 0.5
    index, slots = torch.randint(WIDTH, (TOKENS, WIDTH)), torch.randperm(2 * TOKENS)[:TOKENS, None]
    rows = slots.expand(TOKENS, WIDTH).contiguous()
    return {
        "forward": (merge_and_cache, (data, row_mask, other, cache, slots)),
        "masked_scatter": (torch.masked_scatter, (data, mask, other)),
        "masked_scatter_rows": (torch.masked_scatter, (data, row_mask, other)),
        "masked_select": (torch.masked_select, (data, mask)),
        "masked_fill": (lambda x, m: x.masked_fill(m, -1.5), (data, mask)),
        "where": (torch.where, (mask, data, other)),
        "constant_pad_nd": (lambda x: torch.constant_pad_nd(x, (2, 3, 1, 0), 1.5), (data,)),
        "scatter_src": (lambda x, i, src: x.scatter(1, i, src), (data, index, other)),
        "scatter_src_rows": (lambda x, i, src: x.scatter(0, i, src), (cache, rows, data)),
        "scatter_value": (lambda x, i: x.scatter(1, i, 1.5), (data, index)),
        "scatter_add": (lambda x, i, src: x.scatter_add(1, i, src), (data, index, other)),
        "gather": (lambda x, i: x.gather(1, i), (data, index)),
    }


class Model(torch.nn.Module):
    def __init__(self, function: Callable[..., Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.function(*inputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    programs = {}
    for name, (function, inputs) in methods().items():
        programs[name] = torch.export.export(Model(function), inputs)
        for position, tensor in enumerate(inputs):
            tensor.numpy().tofile(folder / f"{name}.input{position}")
        function(*inputs).numpy().tofile(folder / f"{name}.output")

    # masked_scatter and masked_select have kernels, but are outside the core op set.
    # masked_fill would be decomposed into where.
    edge = EdgeCompileConfig(_check_ir_validity=False, preserve_ops=[torch.ops.aten.masked_fill.Scalar])
    inputs_in_place = ExecutorchBackendConfig(
        memory_planning_pass=MemoryPlanningPass(alloc_graph_input=False)
    )
    program = to_edge(programs, compile_config=edge).to_executorch(inputs_in_place)
    (folder / "model.pte").write_bytes(program.buffer)


if __name__ == "__main__":
    main()
