"""Compile the solver's search, for wheels and for editable installs alike."""

import os
import platform
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

SOURCE = "compressor/solvers/native/module.cpp"
LIBRARY = "compressor/solvers/_search.abi3.so"
REMEDY = "Install one (Debian: `apt install g++ python3-dev`; macOS: `xcode-select --install`), or name it in CXX."


class SearchBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_search(Path(self.root))
        if version != "editable":
            # A library that was built here promises nothing about other Linux systems.
            here = next(tag for tag in platform_tags() if not tag.startswith(("manylinux", "musllinux")))
            build_data.update(pure_python=False, tag=f"cp311-abi3-{here}")
            build_data["artifacts"].append(LIBRARY)


def compile_search(root: Path) -> None:
    # Build beside the library and rename, since a running process may have the old one mapped.
    partial = root / f"{LIBRARY}.{os.getpid()}"
    command = [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++17", "-O3", "-shared", "-fPIC"]
    command += ["-fvisibility=hidden", "-I", sysconfig.get_path("include"), str(root / SOURCE), "-o", str(partial)]
    if sys.platform == "darwin":
        command += ["-undefined", "dynamic_lookup", "-arch", platform.machine()]
    try:
        subprocess.run(command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"Tersely needs a C++17 compiler and Python's headers. {REMEDY}") from error
    partial.replace(root / LIBRARY)
