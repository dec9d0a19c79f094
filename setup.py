"""Puts the binary in the wheel, as tools/package.sh packs it. pyproject.toml has the rest.

$HLOCHECK_ARCHIVE names an archive that it has already made.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
# The glibc of the toolchain in environment.yml.
PLATFORM = "manylinux_2_28_x86_64"


def version() -> str:
    [text] = re.findall(r'kVersion\[\] = "(.*)"', (ROOT / "base/version.h").read_text())
    return str(text).replace("-dev", ".dev0")


class BuildWithBinary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        package = Path(self.build_lib, "hlocheck")
        shutil.rmtree(package, ignore_errors=True)  # An earlier build's.
        super().run()
        if self.editable_mode:  # $HLOCHECK_BINARY then names the binary.
            return
        with tempfile.TemporaryDirectory() as scratch:
            archive = os.environ.get("HLOCHECK_ARCHIVE")
            if not archive:
                archive = f"{scratch}/hlocheck.tar.gz"
                subprocess.run([ROOT / "tools/package.sh", archive], check=True)
            subprocess.run(["tar", "-C", scratch, "-xzf", archive], check=True)
            for folder in ("bin", "lib", "licences"):
                shutil.copytree(Path(scratch, "hlocheck", folder), package / "_bundle" / folder)


setup(
    version=version(),
    cmdclass={"build_py": BuildWithBinary},
    options={"bdist_wheel": {"plat_name": PLATFORM}},
)
