# SPDX-License-Identifier: LGPL-2.1-or-later
"""A row of results, and how it is judged."""

import dataclasses
from statistics import median, quantiles


class Failure(Exception):
    """A side gave a wrong result, or none."""


class Skip(Exception):
    """This machine or this build cannot run the row."""


@dataclasses.dataclass
class Row:
    name: str

    # What is judged: the median of the rounds, and their quartiles. Its unit is "×" for a ratio.
    figure: float | None = None
    low: float | None = None
    high: float | None = None
    unit: str = "×"
    at_least: float | None = None
    at_most: float | None = None

    seconds: float | None = None
    peer: str | None = None
    peer_seconds: float | None = None
    ceiling: str | None = None
    share: float | None = None

    # Why there is no figure.
    failure: str | None = None
    skipped: str | None = None

    @classmethod
    def of(cls, name, samples, **fields):
        samples = list(samples)
        low, _, high = quantiles(samples, method="inclusive") if samples[1:] else samples * 3
        return cls(name, median(samples), low, high, **fields)

    @classmethod
    def versus(cls, name, ours, peers, **fields):
        """How many times as fast as the fastest of the peers we were, round by round."""
        peer = min(peers, key=lambda name: median(peers[name]))
        return cls.of(
            name,
            (theirs / mine for theirs, mine in zip(peers[peer], ours, strict=True)),
            seconds=median(ours),
            peer=peer,
            peer_seconds=median(peers[peer]),
            **fields,
        )

    def attainment(self, figure=None):
        """Returns how much of its target the row reaches, where 1 is all. None without a target."""
        figure = self.figure if figure is None else figure
        if self.at_least is not None:
            return figure / self.at_least
        if self.at_most is not None:
            return self.at_most / figure if figure > 0 else float("inf")
        return None

    @property
    def verdict(self):
        if self.figure is None:
            return "failed" if self.failure else "skipped"
        if self.attainment() is None:
            return ""
        if self.attainment() >= 1:
            return "met"
        return "near" if max(map(self.attainment, (self.low, self.high))) >= 1 else "missed"
