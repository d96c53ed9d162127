import sys
from pathlib import Path

# Run as a folder, Python puts this package's inside on the path, and not the package.
if not __package__:
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from limits.report import main

sys.exit(main())
