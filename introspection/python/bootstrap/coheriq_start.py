# SPDX-License-Identifier: LGPL-2.1-or-later
"""An empty libpeas plugin. Loading it makes libpeas start an interpreter."""
