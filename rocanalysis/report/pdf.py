"""The HTML report, printed."""

import os
import re
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import patch

_INSTALL_PANGO = """\
The PDF was not made, because the system's Pango library is missing. The HTML report is complete.
To get the PDF too, install Pango and run again:
  Debian, Ubuntu:  sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  macOS:           brew install pango
  Windows:         install MSYS2, then in its shell: pacman -S mingw-w64-x86_64-pango"""


class PangoMissingError(RuntimeError):
    """WeasyPrint cannot load its system libraries. The message says how to install them."""


def print_pdf(html: str, path: Path) -> None:
    """Nothing is fetched from the disk or the network: only `data:` addresses are followed."""
    try:
        # WeasyPrint prints advice of its own before it fails.
        with redirect_stdout(StringIO()):
            from weasyprint import HTML
            from weasyprint.urls import URLFetcher
    except OSError as error:
        raise PangoMissingError(_INSTALL_PANGO) from error
    # If only the space before a tag overflows a line, WeasyPrint ends that line after its first word.
    html = re.sub(" (?=<(?:strong|code)>)", "<span> </span>", html)
    # Embedded fonts are stamped with this time, or else with the clock's.
    with patch.dict(os.environ, SOURCE_DATE_EPOCH="0"):
        HTML(string=html, url_fetcher=URLFetcher(allowed_protocols={"data"})).write_pdf(path)
