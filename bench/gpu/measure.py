"""Checks strew on each workload, and times it with CUDA events beside PyTorch and a copy."""

import argparse
import itertools
import re
import statistics
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from native import DeviceJob, create_job, list_jobs
from peers import torch_eager
from peers.driver import is_right
from peers.job import Way
from peers.torch_job import to_array

ROUNDS = 7
TURN_SECONDS = 0.003
JOBS_DRAWN_TOGETHER = 12
LEGEND = """\
Microseconds per call. strew has a status word, so that like PyTorch it does not wait; "waits" is its default.
torch is PyTorch's own op, and best its fastest way; x/ is x's time over strew's. /copy is strew's time over
that of a copy of the bytes that the job must move. ~ marks a PyTorch result that is not the reference's."""


def seconds(way: Way, calls: int, device: torch.device) -> float:
    """Per call."""
    call, selectors = way.call, list(itertools.islice(itertools.cycle(way.selectors), calls))
    if device.type == "cpu":
        began = time.perf_counter()
        for selector in selectors:
            call(selector)
        return (time.perf_counter() - began) / calls
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    for selector in selectors:
        call(selector)
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) / 1000 / calls


def race(ways: Sequence[Way], device: torch.device) -> dict[str, float]:
    """The ways take turns, and each gets its median."""
    turns = [max(int(TURN_SECONDS / min(seconds(way, 2, device) for _ in range(2))), 2) for way in ways]
    rounds = [[seconds(w, n, device) for w, n in zip(ways, turns, strict=True)] for _ in range(ROUNDS)]
    return {way.name: statistics.median(times) for way, *times in zip(ways, *rounds, strict=True)}


def gives_reference(on_device: DeviceJob, way: Way) -> bool:
    on_device.reset()
    returned = way.call(way.selectors[0])
    result = returned if way.read else on_device.view(on_device.job.out)
    return bool(is_right(on_device.job, to_array(result.cpu())))


@dataclass
class Row:
    name: str
    target: float
    times: dict[str, float] = field(default_factory=dict)
    own: str = ""
    torch_ways: list[str] = field(default_factory=list)

    def speedup(self, way: str) -> float:
        return self.times[way] / self.times["strew"]

    def best(self) -> str:
        return min(self.torch_ways, key=self.speedup)

    def is_met(self) -> bool:
        return self.speedup(self.own) >= self.target and self.speedup(self.best()) >= 1

    def __str__(self) -> str:
        micros = "".join(f"{self.times[way] * 1e6:9.1f}" for way in ["strew", "waits", self.own])
        ratios = [self.speedup(self.own), self.speedup(self.best()), 1 / self.speedup("copy"), self.target]
        verdict = "met" if self.is_met() else "SHORT"
        return f"{self.name:45}{micros}{''.join(f'{r:7.2f}' for r in ratios)}  {verdict:6}{self.best()}"


def measure(entry: dict[str, Any], on_device: DeviceJob) -> Row:
    job, device = on_device.job, on_device.device
    ways = [
        Way(name, on_device.strew(name == "waits"), range(len(job.selectors))) for name in ["strew", "waits"]
    ]
    for way in ways:
        if not gives_reference(on_device, way) or (
            job.op == "masked_select" and on_device.count != job.trues
        ):
            raise RuntimeError(f"{way.name} differs from the reference")

    # The ways wrap the job's arrays, and so get the device's copies instead.
    with mock.patch.object(torch, "from_numpy", on_device.view), device:
        rivals = list(torch_eager.ways(job))
    # On a GPU, PyTorch leaves the winner among duplicates open. Such a way still counts.
    for way in rivals:
        way.name += "" if gives_reference(on_device, way) else "~"
    source, target = torch.randint(
        256, (2, -(-entry["bytes"] // 1024) * 512), dtype=torch.uint8, device=device
    )
    times = race([*ways, Way("copy", target.copy_, [source]), *rivals], device)
    if on_device.status != 0:
        raise RuntimeError(f"the status word is {on_device.status.item()}")
    own = next((way for way in rivals if way.is_torch_op), rivals[0]).name
    return Row(entry["name"], entry["torch_speedup"], times, own, [way.name for way in rivals])


def draw_jobs(entries: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """In batches, so that nothing else runs while a job is timed."""
    with ThreadPoolExecutor(JOBS_DRAWN_TOGETHER) as pool:
        for first in range(0, len(entries), JOBS_DRAWN_TOGETHER):
            batch = entries[first : first + JOBS_DRAWN_TOGETHER]
            jobs = list(pool.map(lambda entry: create_job(entry["file"], entry["position"]), batch))
            yield from zip(batch, jobs, strict=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", help="workload files whose targets are for a GPU")
    parser.add_argument("--plain", type=Path, help="a workload file whose only target is to be level")
    parser.add_argument("--filter", type=re.compile, default="", help="runs the workloads whose names match")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda", help="cpu is a dry run")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    device = torch.device(options.device)
    if device.type == "cuda":
        torch.cuda.set_stream(torch.cuda.Stream())
    card = torch.cuda.get_device_name() if device.type == "cuda" else "the CPU, as a dry run"
    print(f"PyTorch {torch.__version__} on {card}\n{LEGEND}\n")

    entries = [
        entry | {"file": file, "position": position} | ({"torch_speedup": 1} if file is options.plain else {})
        for file in filter(None, [options.plain, *options.files])
        for position, entry in enumerate(list_jobs(file))
        if options.filter.search(entry["name"])
    ]
    print(f"{'workload':45}    strew    waits    torch torch/  best/  /copy target        best")
    rows = []
    for entry, description in draw_jobs(entries):
        on_device = DeviceJob(description, device)
        try:
            rows.append(measure(entry, on_device))
            print(rows[-1])
        except RuntimeError as error:
            print(f"{entry['name']:45}FAILED: {error}")
        on_device.close()
    met = sum(row.is_met() for row in rows)
    print(f"\n{met} met, {len(rows) - met} short, {len(entries) - len(rows)} failed.")
    return 0 if 0 < len(rows) == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main())
