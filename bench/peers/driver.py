"""What strew_bench calls: it checks the peers' ways of doing a job, and times the fastest."""

import gc
import importlib
import importlib.metadata
import itertools
import json
import logging
import os
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from .job import Array, Job, Way

# Each peer's module here, and the packages that it needs.
PEERS = {
    "torch": ("torch_eager", ["torch"]),
    "numpy": ("numpy_ways", ["numpy"]),
    "onnxruntime": ("onnx_runtime", ["onnxruntime", "onnx"]),
    "compile": ("torch_compile", ["torch"]),
    "executorch": ("executorch_kernels", ["executorch", "torch"]),
}
# A peer may round at every step and in any order, so float reductions are held only to this.
TOLERANCES = {"f16": 2e-2, "bf16": 1e-1, "f32": 1e-3, "f64": 1e-9}
SCREENING_SECONDS = 0.003
SLOW_CALL_SECONDS = 0.2
MOST_FINALISTS = 3
FINALIST_MARGIN = 1.5
LONGEST_REASON = 100


@dataclass
class Entrant:
    way: Way
    rotation: Iterator[Any]
    screened: float = 0

    def seconds(self, calls: int) -> float:
        call, selectors = self.way.call, itertools.islice(self.rotation, calls)
        start = time.perf_counter()
        for selector in selectors:
            call(selector)
        return time.perf_counter() - start


def as_numbers(job: Job, array: Array) -> Array:
    return (array.astype(np.uint32) << 16).view(np.float32) if job.dtype == "bf16" else array


def is_right(job: Job, result: Array) -> bool:
    if result.shape != job.expected.shape:
        return False
    result = result.view(job.expected.dtype)
    if np.array_equal(result, job.expected):
        return True
    if job.reduce not in ("sum", "prod", "mean") or job.dtype not in TOLERANCES:
        return False
    tolerance = TOLERANCES[job.dtype]
    return np.allclose(as_numbers(job, result), as_numbers(job, job.expected), tolerance, tolerance)


def screen(job: Job, way: Way) -> Entrant | None:
    """Checks a way and times it roughly. None if it is wrong."""
    start = time.perf_counter()
    returned = way.call(way.selectors[0])
    entrant = Entrant(way, itertools.cycle(way.selectors), time.perf_counter() - start)
    if not is_right(job, way.read(returned) if way.read else job.out):
        return None
    if entrant.screened < SLOW_CALL_SECONDS:
        calls = max(int(SCREENING_SECONDS / entrant.seconds(1)), 1)
        entrant.screened = min(entrant.seconds(calls) for _ in range(2)) / calls
    return entrant


class Driver:
    def __init__(self) -> None:
        self.modules: dict[str, ModuleType] = {}
        self.cache = Path()
        self.finalists: list[Entrant] = []

    def start(self, names: str, cache: str) -> str:
        self.cache = Path(cache)
        os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(self.cache / "inductor"))
        os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
        # OpenMP's threads stay awake between one contender's calls, but not for 200 ms after its turn.
        os.environ.setdefault("KMP_BLOCKTIME", "1")
        warnings.simplefilter("ignore")
        logging.disable(logging.WARNING)
        wanted = names.split(",")
        if unknown := set(wanted) - set(PEERS):
            raise ValueError(f"--peers has {', '.join(sorted(unknown))}, but takes {', '.join(PEERS)}")
        ran, left_out = [], []
        for name, (module, packages) in PEERS.items():
            if name not in wanted:
                left_out.append(name)
                continue
            try:
                versions = [importlib.metadata.version(package) for package in packages]
            except importlib.metadata.PackageNotFoundError:
                left_out.append(f"{name} (not installed)")
                continue
            self.modules[name] = importlib.import_module(f".{module}", __package__)
            ran.append(f"{name} {versions[0]}")
        # A collection would be charged to whichever peer was running.
        gc.freeze()
        gc.disable()
        return f"Peers: {', '.join(ran) or 'none'}. Left out: {', '.join(left_out) or 'none'}."

    def enter(self, description: dict[str, Any], threads: int) -> dict[str, Any]:
        job = Job(description, threads, self.cache)
        initial = job.out.copy(order="K")
        entrants: list[Entrant] = []
        not_counted: list[str] = []

        def attempt(name: str, step: Callable[..., None], *arguments: Any) -> None:
            try:
                step(name, *arguments)
            except Exception as error:  # Each framework has its own ways to refuse a dtype or a layout.
                not_counted.append(f"{name} ({' '.join(str(error).split())[:LONGEST_REASON]})")

        def enter_way(name: str, way: Way) -> None:
            np.copyto(job.out, initial)
            way.name = name
            if entrant := screen(job, way):
                entrants.append(entrant)
            else:
                not_counted.append(f"{name} (wrong)")

        def enter_peer(name: str) -> None:
            for way in self.modules[name].ways(job):
                attempt(f"{name} {way.name}".strip(), enter_way, way)

        for name in self.modules:
            attempt(name, enter_peer)
        entrants.sort(key=lambda entrant: entrant.screened)
        self.finalists = [
            entrant
            for place, entrant in enumerate(entrants)
            if entrant.way.is_torch_op
            or (place < MOST_FINALISTS and entrant.screened <= FINALIST_MARGIN * entrants[0].screened)
        ]
        return {
            "finalists": [{"name": e.way.name, "is_torch_op": e.way.is_torch_op} for e in self.finalists],
            "not_counted": "not counted: " + ", ".join(not_counted) if not_counted else "",
        }

    def seconds(self, position: int, calls: int) -> float:
        return self.finalists[position].seconds(calls)

    def release(self) -> None:
        self.finalists = []
        gc.collect()


DRIVER = Driver()


def call(function: str, arguments: str) -> str:
    return json.dumps(getattr(DRIVER, function)(*json.loads(arguments)))
