# SPDX-License-Identifier: LGPL-2.1-or-later
"""Domains for NumPy, SciPy and librosa, and their engines. docs/adopted.md describes them.

Loading a domain or an engine imports none of those libraries. The modules whose names start with
an underscore do, but for `_definition` and `_workloads`, and wait for the first call.
"""
