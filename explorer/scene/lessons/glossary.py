"""The glossary of terms that lessons can refer to."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files


@cache
def glossary() -> Mapping[str, str]:
    """Each term, in lower case, and its explanation."""
    found = sorted((files("explorer.resources") / "glossary").iterdir(), key=lambda each: each.name)
    return {term: text for each in found for term, text in json.loads(each.read_bytes()).items()}
