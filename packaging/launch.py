"""The entry point of the bundled program."""

import sys

# Some files are read in a child process, which is started as `sys.executable -P -m MODULE`. In the
# bundle, sys.executable is this program.
if sys.argv[1:] == ["-P", "-m", "explorer.data.readers.isolated"]:
    from explorer.data.readers.isolated import main
else:
    from explorer.cli import main

sys.exit(main())
