"""`python -m hullfire_cli`."""

import sys

from hullfire_cli.main import main

if __name__ == "__main__":
    sys.exit(main())
