# SPDX-License-Identifier: LGPL-2.1-or-later
"""One module for each engine of each adopted domain, since importing one defines its engine."""
