"""jobs.cpp from Python: workloads with their data, copies of that data on a device, and strew's calls."""

import ctypes
import json
from collections.abc import Callable
from ctypes import c_char_p, c_int64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peers.job import Array, Job, wrap
from torch import Tensor

LIBRARY = ctypes.CDLL(str(Path(__file__).with_name("libstrew_gpu_jobs.so")))
for name, result, arguments in [
    ("list_jobs", c_char_p, [c_char_p]),
    ("create_job", c_char_p, [c_char_p, c_int64]),
    ("destroy_job", None, [c_void_p]),
    ("create_runner", c_void_p, [c_void_p] * 4),
    ("destroy_runner", None, [c_void_p]),
    ("run", c_char_p, [c_void_p, c_int64]),
]:
    getattr(LIBRARY, name).restype, getattr(LIBRARY, name).argtypes = result, arguments


def parse(reply: bytes) -> Any:
    value = json.loads(reply)
    if isinstance(value, dict) and "error" in value:
        raise RuntimeError(value["error"])
    return value


def list_jobs(file: Path) -> Any:
    return parse(LIBRARY.list_jobs(bytes(file)))


def create_job(file: Path, position: int) -> Any:
    """Draws the data and runs the reference, without the GIL."""
    return parse(LIBRARY.create_job(bytes(file), position))


def memory_of(array: Array) -> Tensor:
    """The bytes from an array's first element to the end of its last."""
    low, high = np.lib.array_utils.byte_bounds(array)
    return torch.frombuffer((ctypes.c_char * (high - low)).from_address(low), dtype=torch.uint8)


class DeviceJob:
    """A job with a copy of each tensor on the device. Scalars stay on the CPU, where PyTorch wants them."""

    def __init__(self, description: dict[str, Any], device: torch.device) -> None:
        self.handle, self.device = description["handle"], device
        self.job = Job(description, 1, Path())
        self.out = wrap(description["out"])
        self.copies = {
            array.ctypes.data: memory_of(array).to(device, copy=True)
            for array in [self.job.self, self.job.source, self.out, *self.job.selectors]
        }
        self.count = torch.zeros((), dtype=torch.int64, device=device)
        self.status = torch.zeros((), dtype=torch.int32, device=device)
        self.runners: list[int] = []

    def close(self) -> None:
        for runner in self.runners:
            LIBRARY.destroy_runner(runner)
        LIBRARY.destroy_job(self.handle)

    def view(self, array: Array) -> Tensor:
        """The device's counterpart of any view of the job's arrays."""
        like = torch.as_tensor(array, device="cpu")
        if array.ndim == 0:
            return like
        start = max(address for address in self.copies if address <= array.ctypes.data)
        offset = (array.ctypes.data - start) // array.itemsize
        return self.copies[start].view(like.dtype).as_strided(like.shape, like.stride(), offset)

    def reset(self) -> None:
        self.copies[self.out.ctypes.data].copy_(memory_of(self.out))
        self.count.fill_(-1)

    def strew(self, waits: bool) -> Callable[[int], None]:
        """Calls strew on the mask or index with that number."""
        job = self.job
        data = [self.view(a).data_ptr() if a.ndim else None for a in [job.self, job.source, self.out]]
        copies = [*data, self.count.data_ptr(), *(self.view(a).data_ptr() for a in job.selectors)]
        runner = LIBRARY.create_runner(
            self.handle,
            (c_void_p * len(copies))(*copies),
            torch.cuda.current_stream().cuda_stream if self.device.type == "cuda" else None,
            None if waits else self.status.data_ptr(),
        )
        self.runners.append(runner)
        run = LIBRARY.run

        def call(selector: int) -> None:
            if error := run(runner, selector):
                raise RuntimeError(error.decode())

        return call
