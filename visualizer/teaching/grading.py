"""An attempt at a question, and the score over several attempts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from visualizer.core.messages import Message, gettext, ngettext
from visualizer.model.answers import Response
from visualizer.model.question import AnswerFeedback, Question

MAX_TRIES = 2
MAX_REVIEW_RULES = 5


class Outcome(Enum):
    CORRECT = auto()
    CORRECT_WITH_HELP = auto()
    """Correct after a hint, or at the second try."""
    INCORRECT = auto()


OUTCOME_TEXTS = {
    None: Message("Not correct. Try again"),
    Outcome.CORRECT: Message("Correct!"),
    Outcome.CORRECT_WITH_HELP: Message("Correct, with help"),
    Outcome.INCORRECT: Message("Here is the answer"),
}
"""None is an attempt that is still open after a wrong guess."""


@dataclass(frozen=True, eq=False)
class Attempt:
    question: Question
    guess: Response
    used_hint: bool = False
    feedback: tuple[AnswerFeedback, ...] = ()
    outcome: Outcome | None = None
    """None while the question is open."""

    @classmethod
    def from_question(cls, question: Question) -> Self:
        return cls(question, question.form.initial_response)

    def grade_guess(self) -> Self:
        if self.question.form.is_correct(self.guess):
            return replace(
                self, outcome=Outcome.CORRECT_WITH_HELP if self.used_hint or self.feedback else Outcome.CORRECT
            )
        feedback = (*self.feedback, self.question.get_feedback(self.guess))
        return replace(self, feedback=feedback, outcome=Outcome.INCORRECT if len(feedback) == MAX_TRIES else None)

    def reveal_answer(self) -> Self:
        return replace(self, outcome=Outcome.INCORRECT)


def count_correct(attempts: Sequence[Attempt]) -> int:
    """Count the correct answers, with or without help."""
    return sum(attempt.outcome is not Outcome.INCORRECT for attempt in attempts)


def describe_score(correct: int, total: int) -> str:
    if not total:
        return gettext("Predict each step")
    return gettext("{correct} of {total} correct", correct=correct, total=total)


def describe_result(correct: int, total: int) -> str:
    return gettext("You answered {correct} of {total} correctly", correct=correct, total=total)


def describe_help(assisted_count: int) -> str:
    """Describe a practice that has attempts to review, of which `assisted_count` were correct with help."""
    if not assisted_count:
        return gettext("Review the rules below, and then try again.")
    return ngettext(
        "{count} of them needed a hint or a second attempt.",
        "{count} of them needed a hint or a second attempt.",
        assisted_count,
    )


def filter_attempts_to_review(attempts: Sequence[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if attempt.outcome is not Outcome.CORRECT]


def list_review_topics(attempts: Sequence[Attempt]) -> list[str]:
    """Return the rules of the attempts to review, most frequent first."""
    rules = Counter(
        rule or attempt.question.review
        for attempt in filter_attempts_to_review(attempts)
        for rule in [feedback.review for feedback in attempt.feedback] or [""]
    )
    return [rule for rule, _ in rules.most_common() if rule]
