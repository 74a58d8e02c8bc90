# SPDX-License-Identifier: LGPL-2.1-or-later
"""The results as tables, for a terminal or in Markdown."""

from collections import Counter

HEADING = ["row", "ours", "peer", "result", "spread", "target", "of ceiling", ""]


def number(value):
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def duration(seconds):
    if seconds is None:
        return ""
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
    unit, size = next((pair for pair in units if seconds >= pair[1]), units[-1])
    return f"{number(seconds / size)} {unit}"


def result(row):
    return number(row.figure) + (row.unit if row.unit.startswith("×") else f" {row.unit}")


def cells(row):
    if row.figure is None:
        return [row.name, *[""] * 6, f"{row.verdict}: {row.failure or row.skipped}"]

    bounds = (("≥", row.at_least), ("≤", row.at_most))
    return [
        row.name,
        duration(row.seconds),
        f"{row.peer or ''} {duration(row.peer_seconds)}".strip(),
        result(row),
        f"{number(row.low)} to {number(row.high)}" if row.low != row.high else "",
        " ".join(f"{sign} {number(bound)}" for sign, bound in bounds if bound is not None),
        f"{row.share:.0%} {row.ceiling}" if row.ceiling else "",
        row.verdict,
    ]


def table(lines, markdown):
    if markdown:
        lines = [lines[0], ["---"] * len(lines[0]), *lines[1:]]
        cleaned = ([" ".join(c.split()).replace("|", r"\|") for c in line] for line in lines)
        return "\n".join(f"| {' | '.join(line)} |" for line in cleaned)

    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def grid(rows):
    """Lays rows named sizes/KERNEL/TYPE/SIZE out with a line for each kernel and type."""
    found = {}
    for row in rows:
        _, kernel, dtype, size, *_ = row.name.split("/")
        found[f"{kernel} {dtype}", size] = number(row.figure) + "!" * (row.verdict == "missed")

    sizes = sorted({size for _, size in found}, key=lambda size: int(size[2:]))
    labels = dict.fromkeys(label for label, _ in found)
    return [["elements", *sizes]] + [
        [label, *(found.get((label, size), "") for size in sizes)] for label in labels
    ]


def describe(machine):
    ceilings, others = machine["ceilings"], machine["cores_used_by_others"]
    warning = (
        " That is too busy to trust these figures." if others > 0.1 * machine["threads"] else ""
    )
    versions = ", ".join(f"{name} {version}" for name, version in machine["versions"].items())
    return (
        f"{machine['cpu']}, {machine['threads']} threads. The run took {machine['seconds']:.0f} s,"
        f" while other processes used {others:.2f} cores.{warning}\n"
        f"Ceilings: read {ceilings['read'] / 1e9:.1f} GB/s, copy {ceilings['copy'] / 1e9:.1f} GB/s,"
        f" arithmetic {ceilings['arithmetic'] / 1e9:.0f} GFLOP/s in float32.\n"
        f"Versions: {versions}."
    )


def render(machine, rows, markdown=False):
    sizes = [row for row in rows if row.name.startswith("sizes/") and row.figure is not None]
    others = [row for row in rows if row not in sizes]
    parts = [describe(machine)]

    if others:
        parts.append(table([HEADING, *map(cells, others)], markdown))
    if sizes:
        parts += [
            "Times as fast as `reference`, by size (! marks a miss):",
            table(grid(row for row in sizes if row.peer == "reference"), markdown),
            "Times as fast as the fastest peer, by size:",
            table(grid(row for row in sizes if row.peer != "reference"), markdown),
        ]

    counts = Counter(row.verdict for row in rows)
    verdicts = ("met", "near", "missed", "failed", "skipped")
    parts.append("Targets: " + ", ".join(f"{counts[v]} {v}" for v in verdicts) + ".")

    missed = sorted((row for row in rows if row.verdict == "missed"), key=lambda r: r.attainment())
    if missed:
        worst = ", ".join(f"{row.name} ({row.attainment():.0%})" for row in missed[:20])
        parts.append(f"Furthest from their targets: {worst}.")
    return "\n\n".join(parts)
