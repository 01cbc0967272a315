"""Whether a text asks for help, how the request is likely to fare, and what would improve it."""

from echochamber.panels.requests.detection import is_request
from echochamber.panels.requests.outlook import Reception, RequestOutlook, judge_request

__all__ = ["Reception", "RequestOutlook", "is_request", "judge_request"]
