"""Which reader a file goes to. Its first bytes decide, since extensions often mislead."""

import re

from statspec.data.readers.delimited import read_delimited
from statspec.data.readers.r_files import read_r
from statspec.data.readers.typed_files import read_parquet, read_spss, read_stata
from statspec.data.readers.workbook import read_workbook
from statspec.data.request import Request
from statspec.data.source import Source
from statspec.data.table import Table
from statspec.problems import InputError

_READERS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": read_workbook,
    rb"RD[XAB][23]\r?\n|X\n\0\0\0[\x02\x03]|A\r?\n[23]\r?\n\d{6}\r?\n": read_r,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0": read_stata,
    rb"\$FL[23]": read_spss,
    rb"PAR1[\0-\x1f]": read_parquet,
}
_NOT_TABLES = {
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML. Get the raw data file",
    rb"version https://git-lfs": 'a Git LFS pointer. Run "git lfs pull" to get the data',
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"': "JSON. Save the data as CSV",
    rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a": "a PDF or a picture. Save the data as CSV",
    rb"SQLite format|ARROW1|\x89HDF|\x80[\x02-\x05]|\0{12}|\x28\xb5\x2f\xfd": "binary. Save the data as CSV",
}


def read_table(source: Source, request: Request) -> Table:
    start = next(source.chunks(512), b"")
    for magic, what in _NOT_TABLES.items():
        if re.match(magic, start):
            raise InputError(f"{source.name} is not a table that statspec reads: it is {what}.")
    read = next((reader for magic, reader in _READERS.items() if re.match(magic, start)), read_delimited)
    return read(source, request)
