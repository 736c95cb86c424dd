"""The edges that an interpreter reaches, if it was built with AFL++'s compiler.

Such a program counts its edges in the System V segment that __AFL_SHM_ID names, even with no fork server.
"""

import ctypes
import os

_SIZE = 1 << 20
_IPC_PRIVATE, _IPC_RMID, _OWNER_ONLY = 0, 0, 0o600
_REACHED, _NONE_REACHED = bytes([0] + [1] * 255), bytes(_SIZE)


class Coverage:
    def __init__(self) -> None:
        libc = ctypes.CDLL(None, use_errno=True)
        libc.shmat.restype = ctypes.c_void_p
        if (segment := libc.shmget(_IPC_PRIVATE, ctypes.c_size_t(_SIZE), _OWNER_ONLY)) < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        self._address = libc.shmat(segment, None, 0)
        # The segment goes with this process. Until then Linux lets others attach.
        libc.shmctl(segment, _IPC_RMID, None)
        self.settings = {"__AFL_SHM_ID": str(segment), "AFL_MAP_SIZE": str(_SIZE)}

    def take(self) -> int:
        """A bit for each edge that was reached since the last call."""
        if (counts := ctypes.string_at(self._address, _SIZE)) == _NONE_REACHED:
            return 0
        counts = counts.rstrip(b"\0")
        ctypes.memset(self._address, 0, len(counts))
        return int.from_bytes(counts.translate(_REACHED), "little")
