import sys

from bathyscope.cli import main

sys.exit(main())
