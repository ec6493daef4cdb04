"""Where the bundle starts."""

import sys

if sys.argv[1:] == [
    "-P",
    "-m",
    "explorer.data.readers.isolated",
]:  # the bundle stands in for Python here
    from explorer.data.readers.isolated import main
else:
    from explorer.cli import main

sys.exit(main())
