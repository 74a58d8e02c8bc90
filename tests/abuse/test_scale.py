# SPDX-License-Identifier: LGPL-2.1-or-later
"""Ten times the candidates or plugins cost about ten times the instructions."""

import pytest


@pytest.mark.parametrize(("kind", "count"), [("candidates", 10_000), ("plugins", 1_000)])
def test_cost_is_linear(build_dir, tmp_path, count_instructions, kind, count):
    def measure(n):
        folder = tmp_path / str(n) / "scale"
        folder.mkdir(parents=True)
        for i in range(n if kind == "plugins" else 0):
            base = f"e{i // 2}" if i else "root"
            keys = f"X-Coheriq-Engine=e{i}\nX-Coheriq-Bases={base}\nX-Coheriq-Hybrid=true\n"
            (folder / f"e{i}.plugin").write_text(f"[Plugin]\n{keys}")
        program = build_dir / "tests/abuse/scale"
        return count_instructions(program, kind, str(n), COHERIQ_PLUGIN_PATH=str(folder.parent))

    start_up = measure(1)
    assert 8 < (measure(count) - start_up) / (measure(count // 10) - start_up) < 12
