"""Where the bundle starts."""

import sys

if sys.argv[1:] == ["-P", "-m", "explorer.data.apart"]:  # the bundle stands in for Python here
    from explorer.data.apart import main
else:
    from explorer.cli import main

sys.exit(main())
