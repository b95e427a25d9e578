"""The `neroli` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would wait until the program returns.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `native-messaging --install` tells browsers how to start this.
    os.environ["NEROLI_PYTHON"] = sys.executable
    return _native.run(["neroli", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
