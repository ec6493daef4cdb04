"""The course introduces each of the glossary's terms before it uses it."""

import re
from functools import cache

from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.lessons.glossary import glossary
from explorer.ui.lessons.markup import TERM


@cache
def course():
    """Each step's place and all of its words, in the order in which they are read."""
    return [
        (f"{name} {number}", "\n".join([step.text, *step.choices, step.hint, step.takeaway]))
        for name in lesson_names()
        for number, step in enumerate(load_lesson(name).lesson.steps, 1)
    ]


def marked():
    """Yields each marked term, its step's index in the course, and whether it has a +."""
    for index, (_, text) in enumerate(course()):
        for found in re.finditer(TERM, text):
            yield (found["entry"] or found["words"]).lower(), index, bool(found["new"])


def test_every_marked_term_is_in_the_glossary():
    assert {term for term, _, _ in marked()} <= set(glossary())


def test_only_the_first_mark_of_a_term_introduces_it():
    seen, late = set(), []
    for term, index, introduces in marked():
        if introduces and term in seen:
            late.append((term, course()[index][0]))
        seen.add(term)
    assert not late


def test_no_step_uses_a_term_before_the_step_that_first_marks_it():
    first = {term: index for term, index, _ in reversed(list(marked()))}
    early = [
        (term, place)
        for term, index in first.items()
        for place, text in course()[:index]
        if re.search(rf"\b{re.escape(term)}s?\b", re.sub(TERM, "", text), re.IGNORECASE)
    ]
    assert not early
