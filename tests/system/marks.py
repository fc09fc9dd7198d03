"""For tests whose means only some systems have."""

import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs ps, sh, signals or modes")
