"""Where a table lies among the rows of a file: below its titles, header and units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median_high, mode
from typing import NamedTuple

from explorer.data.readers.options import Ambiguity
from explorer.data.readers.parsing.cells import EXACT, is_gap, spelling
from explorer.data.readers.parsing.notes import left_out
from explorer.data.readers.parsing.units import is_unit
from explorer.errors import DataError
from explorer.notation import counted

# How many of the first rows are studied, and how many of their columns.
HEAD = 100
COLUMNS_STUDIED = 200
# More rows of text than this, among few numbers, are data and not titles.
MOST_TITLES = 5

SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
MISTYPED_NUMBER = re.compile(rf"([<>≤≥]=? ?)?[-+]?[\d.,]+.?[\d.,]*|{SPREADSHEET_ERROR.pattern}")
# What a laboratory writes in place of a value that was too small to measure.
UNDETECTED = re.compile(r"(?i)n\.?d\.?|b\.?d\.?l\.?|< ?[a-z]{2,3}")
YEAR = re.compile(r"(19|20)\d\d")


class Row(NamedTuple):
    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def first(self) -> str:
        """The first cell that is not blank, or "" if the whole row is."""
        return next(filter(None, map(str.strip, self.cells)), "")

    @property
    def quoted(self) -> str:
        """Its number and the start of its text, for a message."""
        text = ", ".join(self.filled).replace(EXACT, "")
        return f"{self.line} ({text if len(text) <= 60 else text[:59] + '…'!r})"

    @property
    def named(self) -> bool:
        """Whether it begins with text, as `Rows: 6` does."""
        return not _is_number(self.cells[0])

    @property
    def reach(self) -> int:
        """How many cells it has, less the empty ones at its end."""
        return next((j for j in range(len(self.cells), 0, -1) if self.cells[j - 1].strip()), 0)


@dataclass(frozen=True)
class Form:
    """What the kind of file says about its rows."""

    place: str = "line"  # what a message calls a row
    separator: str = ""
    quoted: bool = False  # whether rows begin with a quotation mark, as R's row names do


@dataclass(frozen=True)
class Layout:
    form: Form
    width: int
    numeric: frozenset[int]  # the columns that hold numbers
    has_text: bool  # whether any column holds text
    units: frozenset[str]  # those written beside several numbers
    labels: frozenset[str]  # what several of the first rows begin with
    start: int = 0  # the index of the first row of data
    headings: tuple[str, ...] | None = None
    row_names: bool = False  # whether the first column stands outside the header
    doubt: Ambiguity | None = None
    notes: tuple[str, ...] = ()  # on the rows above the data

    def numbers(self, row: Row) -> int:
        return sum(_is_number(cell, self.units) for cell in self._measured(row))

    def words(self, row: Row) -> list[str]:
        """The text where there should be numbers."""
        return [
            cell
            for cell in self._measured(row)
            if not (is_gap(cell) or _is_number(cell, self.units))
        ]

    def _measured(self, row: Row) -> list[str]:
        return [row.cells[j].strip() for j in self.numeric if j < len(row.cells)]

    def fits(self, row: Row) -> bool:
        return row.reach <= self.width <= len(row.cells)

    def is_comment(self, row: Row) -> bool:
        first = row.cells[0].strip()
        if not first.startswith("#") or SPREADSHEET_ERROR.fullmatch(first):
            return False
        return 0 in self.numeric or first[1:2] in ("", " ") or not self.fits(row)

    def is_remark(self, row: Row) -> bool:
        """Whether it is text alone that cannot be a point, such as a title or a source."""
        if not self.numeric or self.numbers(row) or is_gap(row.first):
            return False
        alone = len(row.filled) == 1 and self.width > 1 and bool(self.words(row))
        return (alone or not self.fits(row)) and not MISTYPED_NUMBER.fullmatch(row.first)

    def malformed(self, row: Row, width: int) -> DataError:
        count = row.reach if row.reach > width else len(row.cells)
        return DataError(
            f"On {self.form.place} {row.line} there {'is' if count == 1 else 'are'} "
            f"{counted(count, 'cell')}, where the table has {width}. Correct or remove that row."
        )


def _is_number(cell: str, units: frozenset[str] = frozenset()) -> bool:
    """With no unit but one of these, so that `2024 results` and `3D` are text."""
    found = spelling(cell)
    return found is not None and (not found.unit.isalpha() or found.unit in units)


def find_layout(head: Sequence[Row], form: Form, header: bool | None) -> Layout:
    """From the first rows that are not blank."""
    layout = _shape(head, form)
    start = _start_of_data(head, layout)
    if start == len(head):
        raise DataError("There are no rows of data in the file.")
    if named := _header_among(head[:start], head[start:], layout):
        place = head.index(named)
        if header is False:
            start = start if layout.is_comment(named) else place
            return _below(layout, head[:start])
        # Between the header and the first sound row, whatever is not explained is a faulty point.
        points = (at for at in range(place + 1, start) if _is_point(head[at], named, layout))
        start = next(points, start)
        if start == place + 1 and start + 1 < len(head) and _is_dashes(head[start]):
            start += 1
        return _with_header(_below(layout, head[:start], named), named, head[start:])
    first, doubt = head[start], None
    if header is None:
        header, sure = _looks_like_header(first, head[start + 1 :], layout)
        shown = ", ".join(first.filled).replace(EXACT, "")
        question = f"Is {form.place} {first.line} ({shown:.60}) a header or a point?"
        doubt = None if sure else Ambiguity("header", question)
    layout = replace(layout, doubt=doubt)
    if header:
        return _with_header(_below(layout, head[: start + 1], first), first, head[start + 1 :])
    return _below(layout, head[:start])


def _below(layout: Layout, above: Sequence[Row], header: Row | None = None) -> Layout:
    """The layout whose data starts below these rows, with a note on each but the header."""
    place = layout.form.place
    titles, comments, units = [], [], []
    for row in above:
        if row is header or (_is_rule(row) and not _is_dashes(row)):
            continue
        if layout.is_comment(row):
            comments.append(row.quoted)
        elif header and row.line > header.line and _gives_units(row, header):
            units.append(row.quoted)
        elif _is_faulty_point(row, layout):
            raise DataError(
                f"On {place} {row.quoted} there are numbers, but the table seems to start below "
                f"the text on {place} {above[-1].line}. Correct or remove one of those rows."
            )
        else:
            titles.append(row.quoted)
    notes = (
        *left_out(place, titles, "a title", "titles"),
        *left_out(place, comments, "a comment", "comments"),
        *left_out(place, units, "a row of units", "rows of units"),
    )
    return replace(layout, start=len(above), notes=notes)


def _is_point(row: Row, header: Row, layout: Layout) -> bool:
    """Whether a row of text below the header is meant as data."""
    explained = layout.is_comment(row) or layout.is_remark(row) or _is_rule(row)
    return not (explained or _gives_units(row, header))


def _is_faulty_point(row: Row, layout: Layout) -> bool:
    """Whether it has numbers as a point does, and not as `Rows:,6` or `2024 results` does."""
    if not (layout.fits(row) and layout.numbers(row)) or layout.form.separator == " ":
        return False
    return not row.named or (0 not in layout.numeric and row.reach == layout.width)


def _is_dashes(row: Row) -> bool:
    """Below a header, a dash says that a column has no unit."""
    return set(row.filled) <= {"-", "–", "—"}


def _is_rule(row: Row) -> bool:
    return not "".join(row.filled).strip("-=:+")


def _gives_units(row: Row, header: Row) -> bool:
    """Whether most of its cells are units. A heading that is merged down repeats itself there."""
    names = set(header.filled)
    cells = [cell for cell in row.filled if cell not in names and not is_gap(cell)]
    if not cells:
        return row.filled == header.filled or _is_dashes(row)
    return 2 * sum(map(is_unit, cells)) > len(cells)


def _shape(head: Sequence[Row], form: Form) -> Layout:
    """The width and the kinds of column, from the rows that have numbers if there are any."""
    found = (spelling(cell) for row in head for cell in row.cells[:COLUMNS_STUDIED])
    units = _repeated(each.unit for each in found if each)
    counting = [
        row for row in head if any(_is_number(c, units) for c in row.cells[:COLUMNS_STUDIED])
    ]
    # Hash marks begin comments, unless they begin every row, as names such as #1 do.
    rows = [row for row in counting if not row.cells[0].lstrip().startswith("#")] or counting
    if len(head) - len(counting) > max(MOST_TITLES, 3 * len(counting)) or not rows:
        rows = list(head)  # a table of text, with a stray number at most
    length = mode(len(row.cells) for row in reversed(rows))
    rows = [row for row in rows if len(row.cells) == length]
    numeric, has_text = set(), False
    for j in range(min(length, COLUMNS_STUDIED)):
        cells = [row.cells[j] for row in rows if not is_gap(row.cells[j])]
        if cells and 2 * sum(_is_number(cell, units) for cell in cells) >= len(cells):
            numeric.add(j)
        elif cells:
            has_text = True
    width, labels = max(row.reach for row in rows), _repeated(row.first for row in rows)
    return Layout(form, width, frozenset(numeric), has_text, units, labels)


def _repeated(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(text for text, count in Counter(texts).items() if count > 1)


def _start_of_data(head: Sequence[Row], layout: Layout) -> int:
    """After the last row of text alone that comes before a sound row of numbers."""
    start = 0
    for index, row in enumerate(head):
        words = [word for word in layout.words(row) if not MISTYPED_NUMBER.fullmatch(word)]
        heads = words and not layout.numbers(row) and not _is_labelled(row, head, layout)
        if layout.is_comment(row) or layout.is_remark(row) or heads:
            start = index + 1
        elif not layout.numeric:
            if row.reach > 1 or layout.width == 1:
                break
            start = index + 1
        elif layout.numbers(row) and not layout.words(row) and (layout.fits(row) or not row.named):
            break
    return start


def _is_labelled(row: Row, head: Sequence[Row], layout: Layout) -> bool:
    """Whether it shares a label with a row of numbers, as no header does."""
    labels = {
        j: cell
        for j, cell in enumerate(row.cells[:COLUMNS_STUDIED])
        if j not in layout.numeric and not is_gap(cell)
    }
    return any(
        any(other.cells[j : j + 1] == [cell] for j, cell in labels.items())
        and layout.numbers(other)
        for other in head
    )


def _header_among(above: Sequence[Row], data: Sequence[Row], layout: Layout) -> Row | None:
    """Of the rows just above the data, the one that names the most columns."""
    plain = [row for row in above if not layout.is_comment(row)]
    candidates: list[Row] = []
    for row in reversed(plain):
        if layout.numbers(row) or (candidates and row.line < candidates[-1].line - 1):
            break
        if len(row.filled) > 1 or row.reach >= layout.width:
            candidates.append(row)
    if above and layout.is_comment(above[-1]):  # where numpy puts a header
        bare = _uncommented(above[-1], layout)
        wordy = not layout.numbers(bare) and not any(cell.endswith(":") for cell in bare.filled)
        if wordy and layout.fits(bare) and bare.filled and not candidates:
            return above[-1]
    fitting = [row for row in candidates if _headings(layout, row, data) is not None]
    # A header that does not fit shows that the rows were split wrongly, as by decimal commas.
    # Only spaces are exempt, since names have spaces in them.
    adjacent = candidates and candidates[0].line == data[0].line - 1
    if adjacent and not fitting and layout.form.separator != " ":
        raise layout.malformed(data[0], candidates[0].reach)
    while len(fitting) > 1 and _is_below_header(fitting[0], fitting[1]):
        del fitting[0]
    return max(reversed(fitting) if layout.has_text else fitting, key=_names_in, default=None)


def _is_below_header(row: Row, upper: Row) -> bool:
    """Whether it holds units or unreadable measurements, so that the row above it has the names."""
    unmeasured = all(UNDETECTED.fullmatch(cell) or spelling(cell) for cell in row.filled)
    return _names_in(upper) >= _names_in(row) and (unmeasured or _gives_units(row, upper))


def _names_in(row: Row) -> int:
    """Units in brackets and rules of dashes are not names."""
    return len({cell for cell in row.filled if cell[0] not in "([" and cell.strip("-=:")})


def _uncommented(row: Row, layout: Layout) -> Row:
    if not layout.is_comment(row):
        return row
    first = row.cells[0].lstrip("# ")
    lone = not first and layout.form.separator == " "
    return Row(row.line, [*([] if lone else [first]), *row.cells[1:]])


def _headings(layout: Layout, row: Row, data: Sequence[Row]) -> tuple[str, ...] | None:
    """One heading a column, or None if the row cannot be this table's header."""
    row = _uncommented(row, layout)
    width = max(layout.width, row.reach)
    if width <= min(len(row.cells), median_high(len(each.cells) for each in data or [row])):
        return tuple(row.cells[:width])
    firsts = [each.cells[0].strip() for each in data]
    counting = firsts == [str(number) for number in range(1, len(firsts) + 1)]
    named = layout.form.quoted or 0 not in layout.numeric
    named |= counting and layout.form.separator in ("\t", " ") and len(row.cells) > 1
    return ("", *row.cells) if named and len(row.cells) == layout.width - 1 else None


def _with_header(layout: Layout, row: Row, data: Sequence[Row]) -> Layout:
    headings = _headings(layout, row, data)
    if headings is None:
        raise layout.malformed(row, layout.width)
    row_names = len(_uncommented(row, layout).cells) < len(headings)
    if row_names:
        note = (
            f"The header on {layout.form.place} {row.quoted} is one name short, so the first "
            "column is read as the names of the rows, and the header as naming the others."
        )
        layout = replace(layout, notes=(*layout.notes, note))
    return replace(layout, headings=headings, width=len(headings), row_names=row_names)


def _looks_like_header(first: Row, rest: Sequence[Row], layout: Layout) -> tuple[bool, bool]:
    """Whether a row that is not plainly a header is one after all, and whether that is sure."""
    rest = [row for row in rest if layout.fits(row)]
    if not rest or not layout.fits(first):
        return not (rest or layout.numeric), True
    if not layout.numeric:
        columns = [[row.cells[j] for row in rest] for j in range(layout.width)]
        if any(cell in column for cell, column in zip(first.cells, columns, strict=False)):
            return False, True
        return True, any(2 * len(set(column)) <= len(column) for column in columns)
    if layout.words(first):
        return True, False
    if _numbers_as_names(first, rest, layout):
        return True, not first.cells[0].strip()
    return False, True


def _numbers_as_names(first: Row, rest: Sequence[Row], layout: Layout) -> bool:
    """Years, or the 0, 1, 2 that pandas gives unnamed columns, above numbers unlike them."""
    places = [j for j in sorted(layout.numeric) if first.cells[j].strip()]
    names = [first.cells[j].strip() for j in places]
    if len(names) < 2 or len(rest) < 3:
        return False
    below = [[row.cells[j].strip() for row in rest] for j in places]
    if all(map(YEAR.fullmatch, names)):
        return not any(YEAR.fullmatch(cell) for column in below for cell in column)
    indexed = places[0] > 0 and rest[0].cells[0].strip() == "0" and not first.cells[0].strip()
    fractions = not any(cell.lstrip("-").isdecimal() for cell in below[0] + below[1])
    return names == [str(j) for j in range(len(names))] and (indexed or fractions)
