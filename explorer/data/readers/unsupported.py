"""Names the formats that cannot be read, so that such a file is not mistaken for a damaged one."""

import re

from explorer.errors import DataError

# What each format's first bytes match.
SIGNATURES = {
    "a Parquet file": rb"PAR1\x15",
    "a Feather or Arrow file": rb"ARROW1|FEA1",
    "an SPSS file": rb"\$FL[23]@",
    "a Stata file": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "a SAS file": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
    "an HDF5 file": rb"\x89HDF",
    "a NetCDF file": rb"CDF[\x01\x02\x05]",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "an SQLite database": rb"SQLite format 3",
    "an Access database": rb"\x00\x01\x00\x00Standard (Jet|ACE)",
    "an R data file": rb"RD[XAB][23]\n|X\n\x00\x00\x00[\x02\x03]",
    "an Avro file": rb"Obj\x01",
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a web page or an XML document": rb"(?i)\s*<(\?xml|!doctype html|html)",
}
ARCHIVES = rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|\x1f\x8b|(?s:.{257})ustar[\x00 ]"


def check_supported(name: str, data: bytes) -> None:
    head = data[:512]
    if re.match(ARCHIVES, head):
        raise DataError(f"{name} is an archive of a kind that cannot be opened. Unpack it first.")
    for kind, signature in SIGNATURES.items():
        if re.match(signature, head):
            raise DataError(
                f"{name} is {kind}, which ML Explorer does not read. Export the table as CSV."
            )
