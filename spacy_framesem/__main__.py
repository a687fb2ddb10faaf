"""The `framesem` process."""

import atexit
import os
import sys


def run() -> None:
    """Run the command. If it succeeds, leave without taking torch's modules apart, which is a twentieth of a short run."""
    succeeded = False

    @atexit.register  # Before any library's, so that it runs after them all.
    def leave() -> None:
        if succeeded:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)

    from .cli import main

    try:
        main()
    except SystemExit as end:
        succeeded = not end.code
        raise


if __name__ == "__main__":
    run()
