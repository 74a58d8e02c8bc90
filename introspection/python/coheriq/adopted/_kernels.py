# SPDX-License-Identifier: LGPL-2.1-or-later
"""The backends of the engines `cpu` and `vulkan`: those engines of the `kernels` domain."""

import functools
import os

from .. import kernels
from .._core import _, native
from .._errors import CoheriqError
from .._native import Decline
from ._backend import Backend

# Engines that compute on this process's own data. `mpi` is not one, and an unknown one may not be.
_HARMLESS = {"reference", "trace", "simd", "blas", "fftw", "cpu"}
# Below this many elements, the trip to a device and back takes longer than the library.
_MIN_REMOTE_SIZE = 2**14


class KernelsBackend(Backend):
    is_ready = False

    def __init__(self, engine: str) -> None:
        super().__init__(kernels.transform)
        self._engine = engine
        self._refusal = ""
        self._expect(engine)

    def _expect(self, engine: str) -> None:
        self.is_remote = engine == "vulkan"
        self.min_size = _MIN_REMOTE_SIZE if self.is_remote else 1

    def _enable(self) -> list[str]:
        """Returns the lineage of `kernels`, which is settled now if it is not yet."""
        request = os.environ.get("COHERIQ_KERNELS_ENGINE") or self._engine
        if native.active_engine("kernels") is None:
            # Starting it is collective, and this call may be one rank's alone.
            if "mpi" in request.split("+"):
                return ["mpi"]
            native.enable_engine("kernels", request)
        return native.active_lineage("kernels")

    def _find_refusal(self) -> str:
        try:
            lineage = self._enable()
        except CoheriqError as error:
            # Another thread may have settled it meanwhile.
            if native.active_engine("kernels") is None:
                return str(error)
            lineage = native.active_lineage("kernels")

        # A hybrid that is asked for as “a+b” is only its bases.
        names = {name.partition("@")[0] for name in lineage if "+" not in name}
        if names <= {*_HARMLESS, self._engine} and names & {"fftw", "vulkan"}:
            self._expect("vulkan" if "vulkan" in names else "cpu")
            return ""
        return _("the kernels domain runs on “{}”").format(lineage[0])

    def start(self) -> None:
        self._refusal = self._refusal or self._find_refusal()
        if self._refusal:
            raise Decline(self._refusal)
        self.is_ready = True


get_backend = functools.cache(KernelsBackend)
