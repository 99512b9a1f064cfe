"""The `gridproof` command."""

import signal
import sys
from pathlib import Path

from . import _native

# An experiment starts a process for each run, so that one imports nothing but the native module.
BARE = "import sys; sys.path.insert(0, sys.argv[1]); import _native; sys.exit(_native.main(sys.argv[1:], []))"


def main() -> None:
    # The command handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    itself = [sys.executable, "-I", "-S", "-c", BARE, str(Path(__file__).parent)]
    sys.exit(_native.main(["gridproof", *sys.argv[1:]], itself))


if __name__ == "__main__":
    main()
