"""Find the text of a written answer, wherever the learner put it.

A person marks it, so too much text does no harm. Too little would be a zero that nobody sees.
"""

import re

from kmeans_lessons.grading.matching import Piece
from kmeans_lessons.grading.template import Role, Slot, Template


def find_written(
    template: Template, slot: Slot, pieces: list[Piece], is_script: bool
) -> tuple[str, list[Piece]]:
    """The answer's text, which is empty if there is none, and the pieces that it came from."""
    given = {_plain(line) for each in template.slots for line in each.source.split("\n")}

    def new_text(piece: Piece) -> str:
        lines = piece.source.split("\n")
        kept = [line for line in lines if not _plain(line) or _plain(line) not in given]
        return "\n".join(kept).strip() if any(map(_plain, kept)) else ""

    def is_own(piece: Piece) -> bool:
        return piece.cell.grade_id == slot.grade_id or (piece.is_own and piece.slot == slot.index)

    texts = {
        piece: piece.source
        for piece in pieces
        if is_own(piece) and piece.source.split() not in ([], slot.source.split())
    }
    others = {each.grade_id for each in template.slots if each.role is Role.WRITTEN}
    loose = [piece for piece in pieces if _is_prose(piece) and piece.cell.grade_id not in others]
    added = [piece for piece in loose if not piece.is_own]
    start = max(
        (s.index for s in template.slots[: slot.index] if s.role is not Role.PROSE), default=-1
    )
    question = [piece for piece in loose if piece.is_own and piece.slot == slot.index - 1]
    below = [piece for piece in added if piece.slot == slot.index]
    above = [piece for piece in added if start <= piece.slot < slot.index]
    anywhere = [] if is_script else [piece for piece in added if piece.cell.kind != "code"]
    added_to = [
        piece
        for piece in loose
        if piece.is_own
        and template.slots[piece.slot].role is Role.PROSE
        and template.slots[piece.slot].source.strip() in piece.source
    ]
    for place in (below, question + above, anywhere + added_to):
        texts |= {piece: text for piece in place if (text := new_text(piece))}
        if texts:
            break
    return "\n\n".join(dict.fromkeys(texts.values())), list(texts)


def _is_prose(piece: Piece) -> bool:
    """Text, or a code cell that holds only comments or sentences."""
    return all(each.form == "broken" and not each.effects.binds for each in piece.statements)


def _plain(line: str) -> str:
    return re.sub(r"\W+", "", line)
