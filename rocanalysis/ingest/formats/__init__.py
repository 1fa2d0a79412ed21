"""Opens a file of any format as a `Table`. A format's library is imported only when it is needed."""

from collections.abc import Sequence
from pathlib import Path

from rocanalysis.config.data import DataKeys
from rocanalysis.errors import InputError, suggestion
from rocanalysis.ingest.limits import MAX_BYTES, check_limit
from rocanalysis.ingest.table import Table

_STATISTICAL = {".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"}
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".ods"}
_OTHER_FORMATS = {
    **dict.fromkeys((".zip", ".7z", ".rar", ".bz2", ".xz"), "Unpack it, and name the data file in it."),
    **dict.fromkeys((".numbers", ".rds", ".rdata", ".rda", ".omv", ".jasp"), "Export the table as CSV."),
    **dict.fromkeys((".pdf", ".docx", ".doc", ".json"), "Put the table in a spreadsheet."),
}
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP_SIGNATURES = (b"<htm", b"<!do", b"<tab", b"<?xm")


def check_file(path: Path, advice: str = " A path in a config is relative to the config file.") -> None:
    if path.is_dir():
        raise InputError(f"{path.name} is a folder. Name the data file in it.")
    if not path.is_file():
        neighbours = [file.name for file in path.parent.iterdir()] if path.parent.is_dir() else []
        raise InputError(f"{path.name}: there is no such file.{suggestion(path.name, neighbours) or advice}")
    check_limit(path.stat().st_size, MAX_BYTES, "bytes", path.name)


def open_table(path: Path, keys: DataKeys, wanted: Sequence[str], base_dir: Path) -> Table:
    """`wanted` is the column names that the study expects: they locate the sheet and the header."""
    try:
        check_file(path)
        catalog = base_dir / keys.catalog if keys.catalog else None
        if catalog:
            check_file(catalog)
        return _open(path, keys, wanted, catalog)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or 'it is damaged'}.") from None


def _open(path: Path, keys: DataKeys, wanted: Sequence[str], catalog: Path | None) -> Table:
    with path.open("rb") as file:
        signature = file.read(4)
    suffix = path.suffix.lower()
    if fix := _OTHER_FORMATS.get(suffix):
        raise InputError(f"{path.name} is in a format that is not read. {fix}")
    if signature.lower() in _MARKUP_SIGNATURES:
        raise InputError(f"{path.name} is a web page or XML. Open it in a spreadsheet program and save it as .xlsx.")
    # Laboratory systems give text files the name .xls, so the contents decide where they can.
    if suffix in _WORKBOOKS or signature in _WORKBOOK_SIGNATURES:
        from rocanalysis.ingest.formats.workbook import read_workbook

        return read_workbook(path, keys, wanted)
    if keys.sheet:
        raise InputError(f"{path.name} is not a workbook. Remove `sheet`.")
    if suffix in _STATISTICAL:
        from rocanalysis.ingest.formats.statistical import read_statistical

        return read_statistical(path, keys, catalog)
    if suffix == ".parquet" or signature == b"PAR1":
        from rocanalysis.ingest.formats.typed import read_parquet

        return read_parquet(path)
    from rocanalysis.ingest.formats.delimited import read_delimited

    return read_delimited(path, keys, wanted)
