"""A document as one HTML file that needs nothing beside it."""

import base64
import dataclasses
import re
from pathlib import Path
from urllib.parse import quote

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from rocanalysis.errors import InputError
from rocanalysis.report.document import Document, Section
from rocanalysis.report.logo import read_logo
from rocanalysis.report.text import plain, printable, sentence, spans
from rocanalysis.resources import TEMPLATES


def render_html(document: Document, figures_folder: Path, base_dir: Path) -> str:
    """`figures_folder` holds what `draw_figures` drew. The document's own paths are under `base_dir`."""
    own = base_dir / document.templates if document.templates else None
    if own and not own.is_dir():
        raise InputError(f"templates: there is no folder '{document.templates}' beside the config file.")
    environment = SandboxedEnvironment(
        loader=FileSystemLoader([own, TEMPLATES] if own else [TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        spans=spans,
        plain=plain,
        sentence=sentence,
        url=quote,
        breakable=_breakable,
        fields=dataclasses.asdict,
        kind=_kind,
    )
    images = {
        figure: _data_url("image/svg+xml", (figures_folder / f"{stem}.svg").read_bytes())
        for figure, stem in document.figures.items()
    }
    logo = _data_url("image/png", read_logo(document.logo, base_dir)) if document.logo else None

    def section_template(section: Section) -> str:
        name = f"{section.name}.html"
        return name if own and (own / name).is_file() else "section.html"

    environment.globals.update(document=document, images=images, logo=logo, section_template=section_template)
    try:
        return printable(environment.get_template("document.html").render())
    except UnicodeDecodeError as error:
        raise InputError(f"Save the templates in '{document.templates}' as UTF-8.") from error
    except TemplateError as error:
        if not own:
            raise
        place = f"{error.name}, line {error.lineno}: " if isinstance(error, TemplateSyntaxError) else ""
        raise InputError(f"A template in '{document.templates}' has a mistake. {place}{error}") from error


def _kind(value: object) -> str:
    """The name of a block's or span's class, or of the one that it extends."""
    return type(value).__mro__[-2].__name__


def _breakable(text: str) -> Markup:
    """Lets a very long word break, so that it cannot push a table off the page."""
    return Markup("<wbr>").join(re.findall(r"(?s).*?[^ ]{18}(?=[^ ]{6})|.+", text))


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
