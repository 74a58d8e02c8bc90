# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes the same seeded writes to an Array and to an ndarray, and compares them after each.

It runs under any engine, and on every rank of a job. Its argument is the number of seeds.
"""

import random
import sys
import warnings

import numpy

from coheriq import kernels

# Each is run with the array as `a`. `i` is any index, and `j` is an index of the view a[v].
# `x` and `y` are values for a[i] and a[v][j], which now and then have the wrong shape or type.
WRITES = [
    "a[i] = x",
    "a[i] = x",
    "a[i] += x",
    "a[i] -= x",
    "a[i] *= 2",
    "a[i] /= 2",
    "a[i] = a[i] + x",
    "a[i] = -a[i]",
    "a[0] = a[-1]",
    "a[n] = a[-n]",
    "a[-2:] = a[:2][::-1]",
    "a[...] = a[n]",
    "a[:, 0] = a[-1, -1]",
    "a[0, 0], a[-1, n] = a[-1, n], a[0, 0]",
    "a[v][j] = y",
    "a[v][j] += y",
    "b = a[v]; b += 1",
    "b = a[v]; a[...] = 3; b *= 2",
    "b = a[v]; kernels.axpb(1, a, 1, out=a) if is_ours else numpy.add(a, 1, out=a); b[j] = y",
    "b = a[v].copy() if is_whole else numpy.zeros(1); b += 1",
    "b = numpy.array(a); b += 1",
    "a[v].fill(7)",
    "a[v].sort(axis=0)",
    "a[v].T[0] = 4",
    "a[v].real = 1",
    "a[v].flat[::2] = 6",
    "numpy.negative(a[v], out=a[v])",
    "a[a.local_rows if is_ours else ...] += 1",
    "a[a.real > 2] = 0",
    "a[1:] = a[...][:-1]",
    "a += a[...][::-1]",
    "for row in a: row *= 2",
    "a.fill(n)",
    "a.sort(axis=0)",
    "a.partition(0, axis=0); a.sort(axis=0)",
    "a.put([0, -1], [n, 2])",
    "a.flat[n] = 9",
    "a.flat = [1, 2, 3]",
    "a.real += 1",
    "a.imag = n",
    "a.T[-1] = n",
    "a.reshape(-1)[n::2] += 1",
    "a.byteswap(True); a[...].byteswap(inplace=True)",
    "a.clip(1, 3, out=a)",
    "a.cumsum(axis=0, out=a)",
    "a[...].round(-1, out=a[...])",
    "numpy.apply_along_axis(lambda line: line.fill(n) or 0, 0, a)",
    "numpy.add.at(a, [0, 0], 1)",
    "numpy.add(a, 1, out=a, where=a.real > 1)",
    "numpy.cumsum(numpy.ones(a.shape, a.dtype), axis=0, out=a)",
    "numpy.take(numpy.array(a), range(-1, len(a) - 1), axis=0, out=a)",
    "numpy.copyto(a, n)",
    "numpy.copyto(a[...][::2], n)",
    "numpy.putmask(a, a.real > 2, n)",
    "numpy.place(a, a.real < 2, [n, 1])",
    "numpy.fill_diagonal(a, n)",
    "a[0] = numpy.nan; numpy.nan_to_num(a, copy=False, nan=n)",
    "a[0] = numpy.nan; numpy.nan_to_num(a)",
    "numpy.ravel(a)[n] = 7",
    "numpy.flipud(a)[0] = n",
    "numpy.atleast_2d(a)[0, 0] = n",
    "numpy.array_split(a, 1)[0][...] = n",
]


def pick_slice(rng, length):
    ends = [None, *range(-length - 1, length + 2)]
    return slice(rng.choice(ends), rng.choice(ends), rng.choice([None, None, 1, 2, -1, -3]))


def pick_part(rng, length, is_basic):
    number = rng.randint(-length - 1, length)
    parts = [number, number, pick_slice(rng, length), pick_slice(rng, length), slice(None)]
    if not is_basic:
        numbers = [rng.randrange(-length, length) for _ in range(3 * bool(length))]
        mask = numpy.array([rng.random() < 0.5 for _ in range(length)], bool)
        parts += [numpy.int64(number), numbers, numpy.array(numbers, int), mask, True]
    return rng.choice(parts)


def pick_index(rng, shape, is_basic=False):
    parts = [pick_part(rng, length, is_basic) for length in shape[: rng.randint(1, 2)]]
    if rng.random() < 0.25:
        parts.insert(rng.randint(0, len(parts)), rng.choice([..., None]))
    return parts[0] if len(parts) == 1 and rng.random() < 0.8 else tuple(parts)


def shape_of(array, index):
    try:
        return array[index].shape
    except IndexError:
        return ()


def pick_value(rng, shape):
    shape = rng.choice([shape, shape, shape[1:], (), (), (*shape, 2)])
    values = numpy.arange(numpy.prod(shape, dtype=int)).reshape(shape) + rng.randrange(4)
    return rng.choice([values, values.tolist(), values * 0.5, values * 0.5, values * 1j])


def attempt(statement, names):
    try:
        exec(statement, {"numpy": numpy, "kernels": kernels, **names})
    except (IndexError, TypeError, ValueError) as error:
        return error
    return None


def compare(seed):
    """Returns the statements that changed the array."""
    rng = random.Random(seed)
    shape = (rng.choice([0, 1, 2, 3, 5, 7, 8]), rng.choice([0, 1, 3, 4, 4]))[: rng.randint(1, 2)]
    dtype = rng.choice(["f4", "f8", "c8", "c16"])
    wanted = numpy.arange(numpy.prod(shape), dtype=dtype).reshape(shape)
    array = kernels.axpb(1, wanted, 0)
    effective = set()

    for statement in rng.sample(WRITES, len(WRITES)):
        i, v = pick_index(rng, shape), pick_index(rng, shape, is_basic=True)
        if not shape_of(wanted, v):
            v = slice(None)
        j = pick_index(rng, wanted[v].shape)
        names = {"i": i, "v": v, "j": j, "n": rng.randrange(4), "is_whole": v == slice(None)}
        names["x"] = pick_value(rng, shape_of(wanted, i))
        names["y"] = pick_value(rng, shape_of(wanted[v], j))

        before = wanted.copy()
        expected = attempt(statement, {**names, "a": wanted, "is_ours": False})
        error = attempt(statement, {**names, "a": array, "is_ours": True})
        story = f"seed {seed}, {shape} {dtype}: {statement} with {names}: {error!r}, {expected!r}"
        assert type(error) is type(expected), story
        numpy.testing.assert_array_equal(numpy.asarray(array), wanted, story)

        if not numpy.array_equal(before, wanted, equal_nan=True):
            effective.add(statement)
        if not numpy.all(abs(wanted) < 1e4):
            array[...] = wanted[...] = 1

    return effective


if __name__ == "__main__":
    # Complex values lose their imaginary parts, and NumPy 1 deprecates some of the indices.
    warnings.simplefilter("ignore")
    effective = set().union(*map(compare, range(int(sys.argv[1]))))
    print(f"{kernels.Array(2).location} {len(set(WRITES) - effective)}\n", end="")
