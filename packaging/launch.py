"""The entry point of the bundled programs."""

import ctypes
import io
import sys

ERROR_ICON = 0x10

# Some files are read in a child process, which is started as `sys.executable -P -m MODULE`. In the
# bundle, sys.executable is this program.
if sys.argv[1:] == ["-P", "-m", "explorer.data.readers.isolated"]:
    from explorer.data.readers.isolated import main
else:
    from explorer.cli import main

if sys.platform == "win32" and sys.stderr is None:
    # This program has no console, so the reason that it could not start goes in a message box.
    sys.stderr = messages = io.StringIO()
    if (status := main()) and messages.getvalue():
        ctypes.windll.user32.MessageBoxW(None, messages.getvalue(), "ML Explorer", ERROR_ICON)
    sys.exit(status)
sys.exit(main())
