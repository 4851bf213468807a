"""Runs the window and then removes its temporary folder, even if the Python that asked for it has long gone."""
import shutil
import signal
import subprocess
import sys

if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        sys.exit(subprocess.call(sys.argv[2:]))  # Leaving it early kills the window.
    finally:
        shutil.rmtree(sys.argv[1], ignore_errors=True)
