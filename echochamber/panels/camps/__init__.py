"""The camps in a thread, from a joint model of stance and disagreement."""

from echochamber.panels.camps.finding import AuthorSide, Camp, Camps, Reply, find_camps

__all__ = ["AuthorSide", "Camp", "Camps", "Reply", "find_camps"]
