import os
import signal
import subprocess
import sys
from importlib.metadata import files

EXECUTABLE_NAME = "ghlint.exe" if sys.platform == "win32" else "ghlint"


def find_executable() -> str:
    """Returns the path that the installer recorded, which depends on the installation scheme."""
    for file in files("ghlint-greyscript") or []:
        if file.name == EXECUTABLE_NAME and os.path.isfile(path := str(file.locate())):
            return os.path.realpath(path)
    sys.exit(f"{EXECUTABLE_NAME} is missing from this Python environment; install the wheel again")


if __name__ == "__main__":
    command = [find_executable(), *sys.argv[1:]]
    if sys.platform == "win32":
        # `exec` on Windows would return before ghlint exits. Ctrl-C reaches ghlint too, which then cleans up.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.run(command, check=False).returncode)
    os.execv(command[0], command)
