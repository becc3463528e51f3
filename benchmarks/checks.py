"""How failing checks answer the tests' bank of wrong answers: how fast, and on how small an input.

python -m benchmarks.checks
"""

import re
import statistics
import time

from kmeans_lessons import CheckFailed, check
from tests.checks import bank
from tests.checks.solutions import BY_NAME, LESSONS

MOST_NUMBERS = 14
NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*(?:e[-+]\d+)?")


def is_hard(listing: str) -> bool:
    """Over 14 numbers, a whole one of over three digits, or a fraction of over two."""
    numbers = NUMBER.findall(listing)
    digits = (
        len(text.replace(".", "").lstrip("0")) - (float(text) % 1 == 0) + 9 * ("e" in text)
        for text in numbers
    )
    return "..." in listing or len(numbers) > MOST_NUMBERS or max(digits, default=0) > 2


def reply_to(filed: bank.Answer) -> tuple[CheckFailed, float]:
    """The reply to a wrong answer, and its processor time."""
    start = time.process_time()
    try:
        check(filed.exercise, filed.answer)
    except CheckFailed as error:
        return error, time.process_time() - start
    raise SystemExit(f"{filed} passed.")


def row(name: str, replies: list[tuple[CheckFailed, float]]) -> str:
    listings = [str(error).partition("With this input:\n")[2] for error, _ in replies]
    shown = [listing.partition("\n\n")[0] for listing in listings if listing]
    times = [1000 * seconds for error, seconds in replies if error.mistake != "never-ends"]
    hard = f"{sum(map(is_hard, shown))} of {len(shown)}"
    return (
        f"| {name} | {len(replies)} | {hard} | {statistics.median(times):.0f} | {max(times):.0f} |"
    )


def main() -> None:
    bank.load()
    for written in BY_NAME.values():
        written.namespace()  # A learner has run the lesson's imports.
    print("| lesson | wrong answers | inputs hard to work by hand | median ms | longest ms |")
    print("|---|---|---|---|---|")
    everything = []
    for lesson in LESSONS:
        replies = [reply_to(f) for f in bank.WRONG if BY_NAME[f.exercise].lesson == lesson]
        everything += replies
        print(row(lesson, replies))
    print(row("all", everything))


if __name__ == "__main__":
    main()
