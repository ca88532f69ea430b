"""The machine under test, and how a contender is confined to a part of it."""

import contextlib
import os
import platform
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from . import ROOT


def processor_name() -> str:
    text = Path("/proc/cpuinfo").read_text()
    facts = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)$", text, re.MULTILINE))
    if len(facts) < 3:
        return platform.machine()
    # A virtual machine's name leaves the generation out.
    return f"{facts['model name']}, family {facts['cpu family']} model {facts['model']}"


def cores() -> list[int]:
    """One hardware thread of each core that this process may use."""
    by_core = {
        Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text(): cpu
        for cpu in sorted(os.sched_getaffinity(0))
    }
    return list(by_core.values())


@dataclass(frozen=True)
class Process:
    status: int
    output: str
    errors: str
    seconds: float
    peak_bytes: int


def launch(
    command: list[str], core_count: int | None = None, variables: dict[str, str] | None = None
) -> Process:
    """Runs a command to its end, pinned to `core_count` cores if that is given."""
    # These two hold OpenBLAS to an older processor's kernels, which would slow a peer.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    } | (variables or {})
    if core_count:
        command = ["taskset", "-c", ",".join(map(str, cores()[-core_count:])), *command]
    # A child's peak memory starts at its parent's, which must first be reset to what is in use.
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=errors, env=environment, cwd=ROOT)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        peak_bytes = usage.ru_maxrss * 1024
        return Process(child.returncode, output.read(), errors.read(), seconds, peak_bytes)
