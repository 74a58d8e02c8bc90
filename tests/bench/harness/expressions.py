# SPDX-License-Identifier: LGPL-2.1-or-later
"""The fused expressions, written once for every side.

Each entry takes a module with NumPy's names and returns the function. A compiler of single elements
also gives `number`, which sets a constant's precision, and `inner`, which compiles a helper.
"""

RATE, VOLATILITY = 0.02, 0.3


def as_is(value):
    return value


def normal_cdf(xp, number):
    half, one, slope, cubic = map(number, (0.5, 1, 0.79788, 0.044715))
    return lambda d: half * (one + xp.tanh(slope * (d + cubic * d * d * d)))


def polynomial(xp, number=as_is, inner=as_is):
    two, three = number(2), number(3)
    return lambda x, y, z: two * x + three * y * z - x * z


def gelu(xp, number=as_is, inner=as_is):
    cdf = inner(normal_cdf(xp, number))
    return lambda x: x * cdf(x)


def call_price(xp, number=as_is, inner=as_is):
    cdf = inner(normal_cdf(xp, number))
    drift, loss, volatility = map(number, (RATE + VOLATILITY**2 / 2, -RATE, VOLATILITY))

    def price(stock, strike, years):
        spread = volatility * xp.sqrt(years)
        d = (xp.log(stock / strike) + drift * years) / spread
        return stock * cdf(d) - strike * xp.exp(loss * years) * cdf(d - spread)

    return price


EXPRESSIONS = {
    "polynomial": polynomial,
    "gelu": gelu,
    "call_price": call_price,
    "row_squares": lambda xp: lambda x, c: xp.sum((x - c) ** 2, axis=1),
    "column_squares": lambda xp: lambda x, c: xp.sum((x - c) ** 2, axis=0),
    "short": lambda xp: lambda x, y, z: x * y + z - x,
}
