"""Reads JSON records: a list of objects, or an object on each line. Their keys name the columns."""

import json
import re
from dataclasses import replace
from itertools import chain
from typing import Any

from explorer.data.readers.options import OnProgress, ReadOptions, ReadResult, check_shape
from explorer.data.readers.parsing.batches import in_batches
from explorer.data.readers.parsing.layout import RowFormat
from explorer.data.readers.parsing.rows import read_rows
from explorer.data.readers.text import EncodedText
from explorer.data.readers.workbook import cell_text
from explorer.errors import DataError

OPENING = re.compile(r'\s*(\[\s*[\[{\]]|\{\s*"[^"]*"\s*:)')


def is_json(text: EncodedText) -> bool:
    return bool(OPENING.match(text.opening()))


def read_records(name: str, data: bytes, options: ReadOptions, report: OnProgress) -> ReadResult:
    records = _records(name, data)
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    check_shape(len(records), len(keys))
    cells = ([_text(record.get(key)) for key in keys] for record in records)
    batches = in_batches(enumerate(chain([list(map(_text, keys))], cells)), len(keys))
    options = replace(options, header=True)
    read = read_rows(name, batches, len(records), RowFormat("record"), options, report)
    return replace(read, options=replace(read.options, header=None))


def _records(name: str, data: bytes) -> list[dict[str, Any]]:
    if re.match(rb"\s*\{.*\}\s*\n\s*\{", data):  # JSON Lines
        data = b"[%b]" % re.sub(rb"\}(?=\s*\n\s*\{)", b"},", data)
    try:
        found = json.loads(data)
    except json.JSONDecodeError as error:
        raise DataError(f"On line {error.lineno}, {name} is not valid JSON. Correct it.") from None
    if isinstance(found, dict):  # web services wrap the list, as in {"count": 9, "data": [...]}
        lists = [each for each in found.values() if _is_records(each)]
        found = lists[0] if len(lists) == 1 else None
    if not _is_records(found):
        raise DataError(
            f'{name} is JSON, but not a list of records such as [{{"x": 1, "y": 3}}, …]. '
            "Save it in that form, or as CSV."
        )
    return found


def _is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(type(each) is dict for each in value)


def _text(value: object) -> str:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else cell_text(value)
