import sys

from rocanalysis.cli import main

sys.exit(main())
