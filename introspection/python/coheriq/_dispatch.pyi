# SPDX-License-Identifier: LGPL-2.1-or-later

from collections.abc import Callable
from typing import Any, NoReturn

class Forwarder:
    _target: Callable[..., Any] | None
    __name__: str
    __qualname__: str
    def __init__(
        self, resolve: Callable[[], Callable[..., Any]], describe: Callable[[], object]
    ) -> None: ...
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...

def active_lineage(domain: str) -> list[str]: ...
def stop() -> NoReturn: ...
