"""The helper that steps are forked from."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rocanalysis.resources import BUNDLED

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the helper runs on Linux only")

RUN = """
import os, subprocess, sys, time
from rocanalysis.warm import helper

prepared = []

def main(arguments):
    os.write(1, f"{prepared} {os.environ['OF_JOB']} {os.path.basename(os.getcwd())}\\n".encode())
    time.sleep(600 if arguments[0] == "slow" else 0)
    return 7

def job(step):
    code = f"import sys; from rocanalysis.warm import hand_over; sys.exit(hand_over([{step!r}]))"
    options = {"env": os.environ | {"OF_JOB": step}, "cwd": "inner", "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", code], **options)

preparations = {step: [lambda step=step: prepared.append(step)] for step in ("unused", "quick")}
with helper(main, preparations, ahead=False):
    for _ in range(2):
        quick = job("quick")
        print(quick.communicate()[0].strip(), quick.returncode)
    slow = job("slow")
    slow.stdout.readline()
    slow.kill()
    # The pipe ends only when the forked step has gone too.
    slow.stdout.read()
"""


def test_a_step_is_prepared_once_has_its_jobs_surroundings_and_ends_with_it(tmp_path):
    (tmp_path / "inner").mkdir()
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(BUNDLED)}, "text": True, "timeout": 120}
    assert subprocess.check_output([sys.executable, "-c", RUN], **options) == "['quick'] quick inner 7\n" * 2


APART = """
import os, sys, time
from rocanalysis.warm import start_apart

start_apart([sys.executable, *sys.argv[1:], "helper", "1"])
print(os.environ["ROCANALYSIS_HELPER"], flush=True)
time.sleep(600)
"""


def test_a_helper_started_apart_ends_with_a_run_that_is_killed():
    command = [sys.executable, "-c", APART, BUNDLED / "workflow" / "step.py", BUNDLED]
    with subprocess.Popen(command, cwd=BUNDLED, stdout=subprocess.PIPE, text=True) as run:
        address = Path(run.stdout.readline().strip())
        listening = address.is_socket()
        run.kill()
    assert listening
    deadline = time.monotonic() + 60
    while address.parent.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not address.parent.exists()
