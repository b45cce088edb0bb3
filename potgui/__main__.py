import sys

from potgui.cli import main

sys.exit(main())
