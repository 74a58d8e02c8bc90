# SPDX-License-Identifier: LGPL-2.1-or-later
"""The kernels library through ctypes, for machines that have a bundle but no PyGObject."""

import ctypes
import shutil
import sys
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

try:
    import numpy as np
except ModuleNotFoundError:
    sys.exit(f"This needs NumPy. Install it for {sys.executable}, or use a Python that has it.")

LIBRARY = "libcoheriq-kernels-1.so.0"
DTYPES = [np.float32, np.float64, np.complex64, np.complex128]
READ, OVERWRITE = 0, 2
SOFTWARE = 2


class GError(ctypes.Structure):
    _fields_ = [("domain", c_uint), ("code", c_int), ("message", c_char_p)]


class KernelsError(Exception):
    pass


def find_library():
    """Prefers the library that belongs to the `coheriq` on the path, as a bundle's does."""
    command = shutil.which("coheriq")
    prefix = Path(command).resolve().parent.parent if command else None
    patterns = [f"lib*/{LIBRARY}", f"lib/*/{LIBRARY}"] if prefix else []
    return next((str(path) for pattern in patterns for path in prefix.glob(pattern)), LIBRARY)


class Kernels:
    """Enables an engine. Arguments are ctypes values, and arrays are handles."""

    def __init__(self, engine):
        self.library = ctypes.CDLL(find_library())
        self.arrays = []
        self.bind("coheriq_enable_engine", b"kernels", engine.encode())()
        self.wait = self.bind("coheriq_kernels_synchronize")

    def function(self, name, result):
        function = self.library[name]
        function.restype = result
        return function

    def bind(self, name, *arguments, result=c_int):
        """Prepares a fallible call, so that making it costs as little as ctypes allows."""
        function = self.function(name, result)
        error = POINTER(GError)()
        arguments = (*arguments, byref(error))

        def call():
            value = function(*arguments)
            if not value:
                raise KernelsError(error.contents.message.decode())
            return value

        return call

    def describe_device(self):
        """Gives the circuit's name and driver, and whether it is software."""
        head = self.bind("coheriq_settle_domain", b"kernels", result=c_void_p)()
        circuit = self.bind("coheriq_engine_select_circuit", c_void_p(head), result=c_void_p)()
        name, driver, kind = (
            self.function(f"coheriq_circuit_get_{fact}", result)(c_void_p(circuit))
            for fact, result in [("name", c_char_p), ("driver", c_char_p), ("kind", c_int)]
        )
        return name.decode(), (driver or b"").decode(), kind == SOFTWARE

    def empty(self, shape, dtype):
        lengths = (c_size_t * len(shape))(*shape)
        arguments = DTYPES.index(np.dtype(dtype).type), lengths, c_size_t(len(shape))
        array = c_void_p(self.bind("coheriq_kernels_array_new_nd", *arguments, result=c_void_p)())
        self.arrays.append(array)
        return array

    def copy(self, array, access, data):
        mapping = (c_void_p * 6)()
        self.bind("coheriq_kernels_array_map_all", array, access, mapping)()
        ends = (data.ctypes.data, mapping[0]) if access == READ else (mapping[0], data.ctypes.data)
        ctypes.memmove(*ends, data.nbytes)
        self.function("coheriq_kernels_mapping_clear", None)(mapping)

    def upload(self, data):
        array = self.empty(data.shape, data.dtype)
        self.copy(array, OVERWRITE, data)
        return array

    def download(self, array, shape, dtype):
        data = np.empty(shape, dtype)
        self.copy(array, READ, data)
        return data

    def release_arrays(self):
        while self.arrays:
            self.function("g_object_unref", None)(self.arrays.pop())

    def convert(self, argument):
        if isinstance(argument, np.ndarray):
            return self.upload(argument)
        return c_double(argument) if isinstance(argument, float) else argument

    def array_kernel(self, name, arguments, shape, dtype):
        """Gives a function that runs the kernel, and one that fetches its result."""
        out = self.empty(shape, dtype)
        # The invoker takes no reference to its output, which a loop would have to drop.
        head = c_void_p(self.bind("coheriq_settle_domain", b"kernels", result=c_void_p)())
        run = self.bind(f"coheriq_kernels_domain_{name}", head, *map(self.convert, arguments), out)

        return run, lambda: self.download(out, shape, dtype)

    def formula(self, text, arrays, shape):
        """As array_kernel, for a formula of x, y and z that gives float32."""
        names = (c_char_p * 4)(*[b"x", b"y", b"z"][: len(arrays)])
        new = self.bind("coheriq_kernels_formula_new", text.encode(), names, None, result=c_void_p)
        self.arrays.append(formula := c_void_p(new()))
        inputs = (c_void_p * len(arrays))(*map(self.upload, arrays))
        out = self.empty(shape, np.float32)
        arguments = inputs, c_size_t(len(arrays)), None, c_size_t(0), byref(out), c_size_t(1)
        call = self.bind("coheriq_kernels_formula_evaluate", formula, *arguments, result=c_void_p)
        release = self.function("g_ptr_array_unref", None)
        return lambda: release(c_void_p(call())), lambda: self.download(out, shape, np.float32)

    def number_kernel(self, name, arguments, after=()):
        number = c_uint64() if name == "ball_hits" else c_double()
        arguments = *map(self.convert, arguments), byref(number), *after
        return self.bind(f"coheriq_kernels_{name}", *arguments), lambda: number.value
