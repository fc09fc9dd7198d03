"""`python -m starkeep` is the `starkeep` command."""

import sys

from starkeep.cli import main

sys.exit(main())
