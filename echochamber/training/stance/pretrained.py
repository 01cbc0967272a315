"""The published models that training starts from. Both are under the MIT licence."""

from dataclasses import dataclass
from typing import Any

from echochamber.errors import ModelError


@dataclass(frozen=True)
class Pretrained:
    name: str
    revision: str

    def load(self) -> tuple[Any, Any]:
        """The model and its tokeniser, downloaded the first time."""
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        try:
            model = AutoModelForSequenceClassification.from_pretrained(
                self.name, revision=self.revision, dtype="float32", use_safetensors=True
            )
            return model, AutoTokenizer.from_pretrained(self.name, revision=self.revision)
        # The hub client, the tokeniser and the weights reader share no base class for errors.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"Cannot load the model {self.name}: {cause}") from error


STUDENT = Pretrained(
    "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33",
    "262ae02f29173eec1c250f90804dc7edc677dcff",
)
TEACHER = Pretrained(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
)
