# SPDX-License-Identifier: LGPL-2.1-or-later
"""The libraries that the GPU benchmark times beside the engine."""

import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

PEERS = ["torch", "cupy"]


@dataclass
class Peer:
    library: ModuleType
    upload: Callable  # copies a NumPy array to the device
    fetch: Callable
    random: Callable  # makes float32 numbers in [0, 1) on the device, given their shape
    wait: Callable


def open_torch(torch, device):
    torch.backends.cuda.matmul.allow_tf32 = False
    return Peer(
        torch,
        upload=lambda array: torch.from_numpy(array).to(device, copy=True),
        fetch=lambda tensor: tensor.cpu().numpy(),
        random=lambda shape: torch.rand(shape, device=device),
        wait=getattr(torch, device).synchronize,
    )


def open_cupy(cupy):
    return Peer(
        cupy,
        upload=cupy.asarray,
        fetch=cupy.asnumpy,
        random=lambda shape: cupy.random.random(shape, cupy.float32),
        wait=cupy.cuda.runtime.deviceSynchronize,
    )


def find_peers(torch_device):
    """Gives each peer that is installed and finds its device."""
    peers = {}
    for name in PEERS:
        try:
            library = importlib.import_module(name)
            peer = open_torch(library, torch_device) if name == "torch" else open_cupy(library)
            peer.wait()
        except Exception as error:  # Each has its own errors for a missing driver.
            print(f"Leaving out {name}: {error}", file=sys.stderr)
        else:
            print(f"Using {name} {library.__version__}", file=sys.stderr)
            peers[name] = peer
    return peers
