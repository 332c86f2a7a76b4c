"""Write out the files that a pin names, from a git clone of its repository."""

import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from accuracy.corpora import NotMeasuredError, Pin

# Larger files are left out, so that a clone which was made without them gives the same figures.
SIZE_LIMIT = 4 * 2**20
_FETCHING = threading.Lock()  # Several corpora may need one repository at once.


def _git(clone: Path, *arguments: str, given: bytes = b"") -> bytes:
    done = subprocess.run(
        ["git", "-C", clone, *arguments],
        input=given,
        capture_output=True,
        env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
        check=False,
    )
    if done.returncode:
        reason = " ".join(done.stderr.decode(errors="replace").split())
        raise NotMeasuredError(f"git {arguments[0]} failed in {clone}: {reason}")
    return done.stdout


def _fetch(clone: Path, address: str, commit: str) -> None:
    """Only the one commit, and only once: a tag marks it."""
    with _FETCHING:
        clone.mkdir(parents=True, exist_ok=True)
        _git(clone, "init", "--bare", "--quiet")
        if not _git(clone, "tag", "--list", f"pin-{commit}"):
            _git(clone, "fetch", "--depth=1", address, f"{commit}:refs/tags/pin-{commit}")


def _blobs(clone: Path, commit: str, path: str) -> dict[str, bytes]:
    """The id of each file's content, by the file's name."""
    listing = _git(clone, "ls-tree", "-rz", commit, "--", path)
    if not listing:
        raise NotMeasuredError(f"{clone} has no {path} at {commit}")
    blobs = {}
    for entry in listing.rstrip(b"\0").split(b"\0"):
        description, name = entry.split(b"\t", 1)
        _mode, kind, blob = description.split()
        if kind == b"blob":
            blobs[os.fsdecode(name)] = blob
    return blobs


@dataclass(frozen=True)
class Clones:
    folder: Path  # It holds a clone of each repository, bare or not, named owner+name.
    origin: str | None = None  # The address to fetch from. With None, the folder is only read.

    def _clone_of(self, pin: Pin) -> Path:
        clone = self.folder / pin.folder_name
        if self.origin:
            _fetch(clone, f"{self.origin}/{pin.repository}", pin.commit)
        if not clone.is_dir():
            raise NotMeasuredError(f"there is no clone of {pin.repository} at {clone}")
        # A mirror may keep the clone one level down.
        return clone / "repo" if [*clone.iterdir()] == [clone / "repo"] else clone

    def export(self, pin: Pin, out: Path) -> None:
        clone = self._clone_of(pin)
        blobs: dict[str, bytes] = {}
        for path in pin.paths:
            blobs |= _blobs(clone, pin.commit, path)
        contents = _git(clone, "cat-file", "--batch", given=b"\n".join(blobs.values()) + b"\n")
        start, left_out = 0, []
        for name in blobs:
            # Each answer is a line that ends in the size, then the content and a line feed.
            end_of_line = contents.index(b"\n", start)
            size = contents[start:end_of_line].split()[-1]
            start = end_of_line + 1
            if size == b"missing" or int(size) >= SIZE_LIMIT:
                left_out.append(name)
            else:
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (out / name).write_bytes(contents[start : start + int(size)])
            if size != b"missing":
                start += int(size) + 1
        if left_out:
            print(
                f"  Left out of {pin.repository}, since they have 4 MiB or more or the clone"
                f" lacks them: {', '.join(left_out)}",
                file=sys.stderr,
            )
