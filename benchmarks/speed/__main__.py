import argparse
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import commands, functions

PARTS = {
    "peers": functions.against_peers,
    "functions": functions.each_feature,
    "reports": commands.against_peer,
    "scale": commands.at_scale,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description="Prints Markdown tables of timings.")
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument(
    "--seed", type=int, default=secrets.randbelow(10**6), help="by default new, so no input is tuned to"
)
arguments = parser.parse_args()
print(f"Seed {arguments.seed}")
for part in arguments.only:
    with TemporaryDirectory() as folder:
        PARTS[part](Path(folder), arguments.seed)
