"""Decodes a file's bytes into lines of text, a batch at a time."""

import io
import locale
from collections.abc import Iterator
from dataclasses import dataclass

from explorer.data.readers.options import OnProgress
from explorer.errors import DataError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# Characters in a batch. The first batch is enough to detect the format from.
BATCH_SIZE = 20_000
# In characters: enough for the most columns allowed, at full precision.
LONGEST_LINE = 2_000_000
# Bytes to search in one call, which then takes a few milliseconds.
SEARCH_BYTES = 4_000_000


@dataclass(frozen=True)
class EncodedText:
    data: bytes
    encoding: str

    @classmethod
    def of(cls, name: str, data: bytes) -> "EncodedText":
        import chardet
        from chardet.registry import lookup_encoding

        # Excel writes plain CSV in the system's own code page. chardet refuses names it lacks.
        own = lookup_encoding(locale.getencoding())
        encodings = (*ENCODINGS, own) if own else ENCODINGS
        found = chardet.detect(data, include_encodings=encodings, max_bytes=len(data) + 1)
        if not found["encoding"]:
            raise DataError(
                f"{name} is not a table that can be read. Use delimited text, a workbook, ARFF, "
                "JSON, .npy or .mat."
            )
        return cls(data, found["encoding"])

    def batches(self) -> Iterator[list[str]]:
        """The lines, a few hundred at a time."""
        return (io.StringIO(chunk).readlines() for chunk in self.chunks(BATCH_SIZE))

    def chunks(self, size: int) -> Iterator[str]:
        """Whole lines, about `size` characters at a time, without the NULs that pad some files."""
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
        try:
            while batch := stream.read(size):
                rest = stream.readline(LONGEST_LINE)
                if len(rest) == LONGEST_LINE:
                    raise DataError(f"A line is past the limit of {LONGEST_LINE:,} characters.")
                yield (batch + rest).replace("\0", "")
        except UnicodeError:
            raise DataError("The file's text is damaged. Save it again as UTF-8.") from None

    def opening(self) -> str:
        return "".join(next(self.batches(), []))[:BATCH_SIZE]

    def count_lines(self, report: OnProgress) -> int:
        feeds = returns = 0
        for start in range(0, len(self.data), SEARCH_BYTES):
            report(0)
            feeds += self.data.count(b"\n", start, start + SEARCH_BYTES)
            returns += 0 if feeds else self.data.count(b"\r", start, start + SEARCH_BYTES)
        return feeds or returns
