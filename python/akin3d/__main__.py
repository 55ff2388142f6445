"""The `akin3d` command."""

import signal
import sys

from akin3d._native import main as run


def main() -> int:
    # Python's own handler would only set a flag, which the command never looks at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
