"""Fail if installing the project would need a compiler on a platform that we support.

Run it where the project is installed, on the oldest supported Python. Arguments, if there are any,
are requirements to check in place of the project's.

pip judges markers such as `sys_platform == "win32"` by the running interpreter, even when it
downloads for another. So we follow the requirements ourselves, and pip only fetches wheels.
"""

import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import Distribution, PathDistribution, distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


@dataclass(frozen=True)
class Platform:
    system: str
    sys_platform: str
    machine: str
    wheel_tags: tuple[str, ...]


def _linux(machine: str) -> Platform:
    # pip does not take a manylinux tag to include the older ones.
    versions = ["2014", *(f"_2_{glibc}" for glibc in range(5, 29))]
    return Platform("Linux", "linux", machine, tuple(f"manylinux{v}_{machine}" for v in versions))


PYTHONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = (
    _linux("x86_64"),
    _linux("aarch64"),
    Platform("Darwin", "darwin", "arm64", ("macosx_14_0_arm64",)),
    Platform("Windows", "win32", "AMD64", ("win_amd64",)),
)
INSTALLED = {canonicalize_name(found.name): found for found in distributions()}


@dataclass(frozen=True)
class Target:
    python: str
    platform: Platform

    def __str__(self) -> str:
        return f"Python {self.python} on {self.platform.system} {self.platform.machine}"

    def needs(self, lines: Iterable[str], extra: str = "") -> Iterator[Requirement]:
        markers = {
            "extra": extra,
            "os_name": "nt" if self.platform.system == "Windows" else "posix",
            "platform_machine": self.platform.machine,
            "platform_system": self.platform.system,
            "sys_platform": self.platform.sys_platform,
            "python_version": self.python,
            "python_full_version": f"{self.python}.0",
            "implementation_version": f"{self.python}.0",
        }
        for requirement in map(Requirement, lines):
            if requirement.marker is None or requirement.marker.evaluate(markers):
                yield requirement


class NoWheelError(Exception):
    pass


def check(target: Target, requirements: list[str]) -> set[str]:
    """The names of all the packages that `target` installs."""
    found: dict[str, Distribution] = {
        name: package for name, package in INSTALLED.items() if _is_pure_python(package)
    }
    followed: set[tuple[str, str]] = set()
    to_download: list[Requirement] = []

    def follow(requirement: Requirement) -> None:
        name = canonicalize_name(requirement.name)
        if name not in found:
            to_download.append(requirement)
            return
        for extra in ("", *requirement.extras):
            if (name, extra) not in followed:
                followed.add((name, extra))
                for indirect in target.needs(found[name].requires or [], extra):
                    follow(indirect)

    for requirement in target.needs(requirements):
        follow(requirement)
    while to_download:
        batch, to_download = to_download, []
        with TemporaryDirectory() as folder:
            for package in _download(target, batch, Path(folder)):
                found[canonicalize_name(package.name)] = package
            for requirement in batch:
                follow(requirement)
    return {name for name, _ in followed}


def _is_pure_python(package: Distribution) -> bool:
    """Also true of a package that pip built here from source, and found nothing to compile in."""
    return "-none-any" in (package.read_text("WHEEL") or "")


def _download(target: Target, batch: list[Requirement], folder: Path) -> Iterator[Distribution]:
    wanted = [f"{requirement.name}{requirement.specifier}" for requirement in batch]
    # A user's pip would compile the newest release, and not fall back on an older one's wheel.
    names = {canonicalize_name(requirement.name) for requirement in batch}
    wanted += [f"{name}>={INSTALLED[name].version}" for name in names & INSTALLED.keys()]
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    command += ["--only-binary=:all:", "--no-deps", f"--dest={folder}"]
    command += [f"--python-version={target.python}"]
    command += [f"--platform={tag}" for tag in target.platform.wheel_tags]
    result = subprocess.run([*command, *wanted], capture_output=True, text=True, check=False)
    if result.returncode:
        errors = [line for line in result.stderr.splitlines() if line.startswith("ERROR")]
        raise NoWheelError("\n  ".join(errors) or result.stderr)
    for wheel in folder.glob("*.whl"):
        [metadata] = (p for p in zipfile.Path(wheel).iterdir() if p.name.endswith(".dist-info"))
        yield PathDistribution(metadata)


def _project_requirements() -> list[str]:
    file = Path(__file__).parents[1] / "pyproject.toml"
    project = tomllib.loads(file.read_text(encoding="utf-8"))["project"]
    return project["dependencies"] + project["optional-dependencies"]["postgres"]


def main() -> int:
    requirements = sys.argv[1:] or _project_requirements()
    targets = [Target(python, platform) for python in PYTHONS for platform in PLATFORMS]
    failed = False
    with ThreadPoolExecutor(4) as pool:
        for target, outcome in [(one, pool.submit(check, one, requirements)) for one in targets]:
            try:
                print(f"{target}: {len(outcome.result())} packages, none to compile")
            except NoWheelError as error:
                print(f"{target}: FAILED\n  {error}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
