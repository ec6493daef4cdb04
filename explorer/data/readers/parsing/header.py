"""Finds the header and the first row of data, below any titles, comments and units."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

from explorer.data.readers.options import Ambiguity
from explorer.data.readers.parsing.cells import EXACT, is_gap, is_unit, spelling
from explorer.data.readers.parsing.layout import (
    COLUMNS_STUDIED,
    MISTYPED_NUMBER,
    Layout,
    Row,
    RowFormat,
    infer_columns,
    left_out,
)
from explorer.errors import DataError

# What a laboratory writes in place of a value that was too small to measure.
UNDETECTED = re.compile(r"(?i)n\.?d\.?|b\.?d\.?l\.?|< ?[a-z]{2,3}")
YEAR = re.compile(r"(19|20)\d\d")


def find_layout(head: Sequence[Row], row_format: RowFormat, header: bool | None) -> Layout:
    """Infers the layout from `head`, the first rows that are not blank.

    `header` is the user's answer to whether the table has a header, if they gave one.
    """
    layout = infer_columns(head, row_format)
    start = _start_of_data(head, layout)
    if start == len(head):
        raise DataError("There are no rows of data in the file.")
    if header_row := _header_among(head[:start], head[start:], layout):
        return _use_header(head, start, header_row, layout, wanted=header is not False)
    first, rest = head[start], head[start + 1 :]
    if header is None:
        header, sure = _looks_like_header(first, rest, layout)
        if not sure:
            shown = ", ".join(first.filled).replace(EXACT, "")
            question = f"Is {row_format.row_word} {first.line} ({shown:.60}) a header or a point?"
            layout = replace(layout, ambiguity=Ambiguity("header", question))
    if header:
        return _with_header(_below(layout, head[: start + 1], first), first, rest)
    return _below(layout, head[:start])


def _use_header(head: Sequence[Row], start: int, row: Row, layout: Layout, wanted: bool) -> Layout:
    """The layout when `row`, above `start`, is clearly a header. If not `wanted`, it is data."""
    at = head.index(row)
    if not wanted:
        return _below(layout, head[: start if layout.is_comment(row) else at])
    # A row between the header and the first valid row is a malformed point, unless it is explained.
    start = next((j for j in range(at + 1, start) if _is_point(head[j], row, layout)), start)
    if start == at + 1 and start + 1 < len(head) and _is_dashes(head[start]):
        start += 1
    return _with_header(_below(layout, head[:start], row), row, head[start:])


def _below(layout: Layout, above: Sequence[Row], header: Row | None = None) -> Layout:
    """The layout whose data starts below these rows, with a note on each but the header."""
    row_word = layout.row_format.row_word
    titles, comments, units = [], [], []
    for row in above:
        if row is header or (_is_rule(row) and not _is_dashes(row)):
            continue
        if layout.is_comment(row):
            comments.append(row.quoted)
        elif header and row.line > header.line and _gives_units(row, header):
            units.append(row.quoted)
        elif _is_malformed_point(row, layout):
            raise DataError(
                f"On {row_word} {row.quoted} there are numbers, but the table seems to start below "
                f"the text on {row_word} {above[-1].line}. Correct or remove one of those rows."
            )
        else:
            titles.append(row.quoted)
    notes = (
        *left_out(row_word, titles, "a title", "titles"),
        *left_out(row_word, comments, "a comment", "comments"),
        *left_out(row_word, units, "a row of units", "rows of units"),
    )
    return replace(layout, start=len(above), notes=notes)


def _is_point(row: Row, header: Row, layout: Layout) -> bool:
    """Whether a row of text below the header is meant as data."""
    explained = layout.is_comment(row) or layout.is_remark(row) or _is_rule(row)
    return not (explained or _gives_units(row, header))


def _is_malformed_point(row: Row, layout: Layout) -> bool:
    """Whether it looks like a point, and not like a title such as `Rows:,6` or `2024 results`."""
    if not (layout.fits(row) and layout.numbers(row)) or layout.row_format.separator == " ":
        return False
    return not row.starts_with_text or (0 not in layout.numeric and row.length == layout.width)


def _is_dashes(row: Row) -> bool:
    """Whether it holds only dashes, which below a header say that the columns have no units."""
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


def _start_of_data(head: Sequence[Row], layout: Layout) -> int:
    """The index just past the last row of text that comes before the first valid data row."""
    start = 0
    for index, row in enumerate(head):
        words = [word for word in layout.words(row) if not MISTYPED_NUMBER.fullmatch(word)]
        heads = words and not layout.numbers(row) and not _is_labelled(row, head, layout)
        if layout.is_comment(row) or layout.is_remark(row) or heads:
            start = index + 1
        elif not layout.numeric:
            if row.length > 1 or layout.width == 1:
                break
            start = index + 1
        elif (
            layout.numbers(row)
            and not layout.words(row)
            and (layout.fits(row) or not row.starts_with_text)
        ):
            break
    return start


def _is_labelled(row: Row, head: Sequence[Row], layout: Layout) -> bool:
    """Whether it shares a label with a row of numbers, which a header never does."""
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
        if len(row.filled) > 1 or row.length >= layout.width:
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
    if adjacent and not fitting and layout.row_format.separator != " ":
        raise layout.malformed(data[0], candidates[0].length)
    while len(fitting) > 1 and _is_below_header(fitting[0], fitting[1]):
        del fitting[0]
    return max(reversed(fitting) if layout.has_text else fitting, key=_names_in, default=None)


def _is_below_header(row: Row, upper: Row) -> bool:
    """Whether it holds units or unreadable measurements, so that the row above it has the names."""
    unmeasured = all(UNDETECTED.fullmatch(cell) or spelling(cell) for cell in row.filled)
    return _names_in(upper) >= _names_in(row) and (unmeasured or _gives_units(row, upper))


def _names_in(row: Row) -> int:
    """The number of distinct names in the row. Units in brackets and dashes do not count."""
    return len({cell for cell in row.filled if cell[0] not in "([" and cell.strip("-=:")})


def _uncommented(row: Row, layout: Layout) -> Row:
    if not layout.is_comment(row):
        return row
    first = row.cells[0].lstrip("# ")
    lone = not first and layout.row_format.separator == " "
    return Row(row.line, [*([] if lone else [first]), *row.cells[1:]])


def _headings(layout: Layout, row: Row, data: Sequence[Row]) -> tuple[str, ...] | None:
    """A heading for each column, or None if the row cannot be this table's header."""
    row = _uncommented(row, layout)
    width = max(layout.width, row.length)
    if width <= min(len(row.cells), median_high(len(each.cells) for each in data or [row])):
        return tuple(row.cells[:width])
    firsts = [each.cells[0].strip() for each in data]
    counting = firsts == [str(number) for number in range(1, len(firsts) + 1)]
    named = layout.row_format.quoted or 0 not in layout.numeric
    named |= counting and layout.row_format.separator in ("\t", " ") and len(row.cells) > 1
    return ("", *row.cells) if named and len(row.cells) == layout.width - 1 else None


def _with_header(layout: Layout, row: Row, data: Sequence[Row]) -> Layout:
    headings = _headings(layout, row, data)
    if headings is None:
        raise layout.malformed(row, layout.width)
    row_names = len(_uncommented(row, layout).cells) < len(headings)
    if row_names:
        note = (
            f"The header on {layout.row_format.row_word} {row.quoted} is one name short, so the "
            "first column is read as the names of the rows, and the header as naming the others."
        )
        layout = replace(layout, notes=(*layout.notes, note))
    return replace(layout, headings=headings, width=len(headings), row_names=row_names)


def _looks_like_header(first: Row, rest: Sequence[Row], layout: Layout) -> tuple[bool, bool]:
    """Whether a row that is not clearly a header is one, and whether that answer is certain."""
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
    """Whether the row holds years, or pandas' default 0, 1, 2, above numbers of another kind."""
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
