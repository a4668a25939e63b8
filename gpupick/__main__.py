import sys

from gpupick.cli import main

sys.exit(main())
