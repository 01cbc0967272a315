"""Which side of a question a text takes, and whether two texts take the same one."""

from echochamber.panels.stance.judge import Stance, judge_many, judge_stance
from echochamber.panels.stance.model import BundledStance, StanceModel
from echochamber.panels.stance.questions import SuggestedQuestion, common_questions, question_for
from echochamber.panels.stance.same_side_judge import SameSide, same_side

__all__ = [
    "BundledStance",
    "SameSide",
    "Stance",
    "StanceModel",
    "SuggestedQuestion",
    "common_questions",
    "judge_many",
    "judge_stance",
    "question_for",
    "same_side",
]
