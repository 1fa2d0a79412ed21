"""The author's logo."""

from io import BytesIO
from pathlib import Path

from rocanalysis.errors import InputError

_LARGEST = (1200, 400)
"""Pixels: more than 300 dpi at the size that it is shown."""


def read_logo(name: str, base_dir: Path) -> bytes:
    """The image as a PNG of modest size, which HTML, PDF and Word all take."""
    from PIL import Image, ImageOps

    try:
        with Image.open(base_dir / name, formats=("PNG", "JPEG", "GIF", "TIFF", "WEBP")) as image:
            logo = ImageOps.exif_transpose(image).convert("RGBA")
    except FileNotFoundError:
        raise InputError(f"logo: there is no file '{name}' beside the config file.") from None
    except (OSError, Image.DecompressionBombError):
        raise InputError(f"logo: '{name}' cannot be read as an image. Save it as PNG or JPEG.") from None
    logo.thumbnail(_LARGEST)
    logo.save(content := BytesIO(), "PNG")
    return content.getvalue()
