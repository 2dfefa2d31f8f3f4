"""Builds the assets of a release from its wheels, so that all assets of a platform contain the same executable."""

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Platform:
    wheel_tag_pattern: str
    # `$RUNNER_OS-$RUNNER_ARCH` in lower case, by which the GitHub Action selects an archive.
    runner: str
    # The values of the environment markers. VS Code uses `sys_platform` in its target names too.
    sys_platform: str
    platform_machine: str

    @property
    def vscode_target(self) -> str:
        return f"{self.sys_platform}-{self.runner.split('-')[1]}"


PLATFORMS = [
    Platform("(many)?linux.*_x86_64", "linux-x64", "linux", "x86_64"),
    Platform("(many)?linux.*_aarch64", "linux-arm64", "linux", "aarch64"),
    Platform("macosx_.*_x86_64", "macos-x64", "darwin", "x86_64"),
    Platform("macosx_.*_arm64", "macos-arm64", "darwin", "arm64"),
    Platform("win_amd64", "windows-x64", "win32", "AMD64"),
    Platform("win_arm64", "windows-arm64", "win32", "ARM64"),
]


def list_wheels(directory: Path) -> list[Path]:
    return sorted(directory.glob("*.whl")) or sys.exit(f"{directory} contains no wheel")


def find_platform(wheel: Path) -> Platform:
    tag = wheel.stem.rpartition("-")[2]
    matches = (platform for platform in PLATFORMS if re.fullmatch(platform.wheel_tag_pattern, tag))
    return next(matches, None) or sys.exit(f"{wheel.name} has the unsupported platform tag {tag}")


def build_packages(wheel: Path) -> None:
    """Writes the archive and the VS Code package beside `wheel`."""
    platform = find_platform(wheel)
    with tempfile.TemporaryDirectory() as temporary_directory, zipfile.ZipFile(wheel) as wheel_archive:
        [member] = [name for name in wheel_archive.namelist() if ".data/scripts/" in name]
        executable = Path(wheel_archive.extract(member, temporary_directory))
        executable.chmod(0o755)
        with tarfile.open(wheel.with_name(f"ghlint-{platform.runner}.tar.gz"), "w:gz", compresslevel=6) as archive:
            for path in (executable, ROOT / "LICENSE"):
                archive.add(path, path.name)
        output = wheel.with_name(f"ghlint-{platform.vscode_target}.vsix")
        options = ["--binary", str(executable), "--target", platform.vscode_target, "--out", str(output)]
        command = [shutil.which("npm") or "npm", "run", "--silent", "package", "--", *options]
        subprocess.run(command, cwd=ROOT / "lsp/editors/vscode", check=True)


def compute_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def format_requirement(wheel: Path, base_url: str) -> str:
    platform = find_platform(wheel)
    marker = f'sys_platform == "{platform.sys_platform}" and platform_machine == "{platform.platform_machine}"'
    return f"{wheel.name.partition('-')[0]} @ {base_url}/{wheel.name}#sha256={compute_digest(wheel)} ; {marker}\n"


def write_index(directory: Path, base_url: str) -> None:
    """Writes `requirements.txt`, with which pip selects the wheel for its platform, and `SHA256SUMS`."""
    requirements = [format_requirement(wheel, base_url) for wheel in list_wheels(directory)]
    (directory / "requirements.txt").write_text("".join(requirements))
    checksum_file = directory / "SHA256SUMS"
    assets = sorted(path for path in directory.iterdir() if path != checksum_file)
    checksum_file.write_text("".join(f"{compute_digest(path)}  {path.name}\n" for path in assets))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    packages = commands.add_parser("packages", help="add an archive and a VS Code package for each wheel")
    index = commands.add_parser("index", help="add requirements.txt and SHA256SUMS")
    for command in (packages, index):
        command.add_argument("directory", type=Path, help="the directory that contains the wheels")
    index.add_argument("base_url", help="the URL under which the files of the directory will be served")
    args = parser.parse_args()
    if args.command == "index":
        write_index(args.directory, args.base_url)
    else:
        for wheel in list_wheels(args.directory.resolve()):
            build_packages(wheel)


if __name__ == "__main__":
    main()
