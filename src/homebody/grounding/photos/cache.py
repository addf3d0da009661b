"""What the backbones saw in recent photos, kept so that another sentence about one costs only its words."""

import hashlib
import os
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from homebody.core.arrays import Floats
from homebody.core.files import atomic_path

FORMAT = 1
MEMORY_BYTES, DISK_BYTES = 64 * 2**20, 256 * 2**20
_SMALL = 16 * 2**10
"""No file counts as less, which bounds their number too."""


class FeatureCache:
    """Arrays by what they were computed from, in memory and, if there is a folder, on disk.

    The least recently used go first. A damaged or unwritable folder costs time, and never an answer.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._memory: OrderedDict[str, Floats] = OrderedDict()
        self._memory_bytes, self._grew = 0, False

    def get(self, source: tuple[object, ...], compute: Callable[[], Floats]) -> Floats:
        """Values are stored in half precision, and a fresh one is rounded too, to give the same answer."""
        key = hashlib.sha256(repr((FORMAT, source)).encode()).hexdigest()[:32]
        if key not in self._memory:
            stored = self._load(key)
            if stored is None:
                stored = compute().astype(np.float16)
                self._save(key, stored)
            self._memory[key] = stored.astype(np.float32)
            self._memory_bytes += self._memory[key].nbytes
        self._memory.move_to_end(key)
        while self._memory_bytes > MEMORY_BYTES and len(self._memory) > 1:
            self._memory_bytes -= self._memory.popitem(last=False)[1].nbytes
        return self._memory[key]

    def trim(self) -> None:
        """Bring the folder back within its bound, if it has grown."""
        if not (self.folder and self._grew):
            return
        self._grew, used = False, 0
        with suppress(OSError):
            files = [(path.stat(), path) for path in self.folder.glob("*.npy")]
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
                used += max(status.st_size, _SMALL)
                if used > DISK_BYTES:
                    path.unlink()

    def _load(self, key: str) -> np.ndarray | None:
        if self.folder is None:
            return None
        path = self.folder / f"{key}.npy"
        try:
            stored: np.ndarray = np.load(path, allow_pickle=False)
        except (OSError, ValueError, EOFError):
            return None
        with suppress(OSError):
            os.utime(path)
        return stored

    def _save(self, key: str, value: np.ndarray) -> None:
        if self.folder:
            # Listing the folder would slow every sentence down, so only one small file in 256 calls for it.
            self._grew |= value.nbytes > _SMALL or key.startswith("00")
            with suppress(OSError), atomic_path(self.folder / f"{key}.npy") as draft:
                np.save(draft, value)
