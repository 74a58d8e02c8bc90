# SPDX-License-Identifier: LGPL-2.1-or-later

VERSION: str
LIBRARY_DIR: str
TYPELIB_DIR: str
