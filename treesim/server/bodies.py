"""What a request may hold. Its names are those of the Python arguments; none of them takes a file, model or setting."""

from base64 import b64decode
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator
from pydantic_core import from_json, to_json

from treesim.errors import InputError

Texts = str | list[str]
Id = str | int
Reference = str | int | float
Source = str | dict[str, Any] | list[Any]
Reasons = Annotated[bool, Field(description="Also work out `differences`, which takes longer than the verdict.")]
MOST_HITS = 100


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _is_sound_json(cls, given: Any) -> Any:
        """Python's parser lets through half characters, NaN and endless nesting, which fail only when stored."""
        if not isinstance(given, dict):
            raise ValueError("send a JSON object, with the header `Content-Type: application/json`")
        return from_json(to_json(given, inf_nan_mode="null"))  # its errors are ValueErrors

    @property
    def size(self) -> int:
        """The items of its longest list."""
        return max((len(value) for _, value in self if isinstance(value, list)), default=1)

    @property
    def file_names(self) -> list[str]:
        values = (item for _, value in self for item in (value if isinstance(value, list) else [value]))
        return [value.name for value in values if isinstance(value, Upload)]


class Pair(Body):
    a: str
    b: str


class Check(Body):
    a: Texts
    b: Texts
    reasons: Reasons = False


class Score(Body):
    texts_a: Texts
    texts_b: Texts


class Grade(Body):
    answers: Texts
    references: Reference | list[Reference | list[Reference]]
    questions: Texts | None = None
    reasons: Reasons = False


class Verify(Body):
    answer: Texts = Field(validation_alias=AliasChoices("answer", "answers"))
    sources: Source = Field(description="A passage or record, or a list of them; for a list of answers, one item each.")
    question: Texts | None = Field(None, validation_alias=AliasChoices("question", "questions"))


class Upload(Body):
    """A document in any format that `treesim diff` reads."""

    name: str = Field(max_length=255, description="A label, whose ending tells Markdown and HTML from plain text.")
    base64: str = Field(description="Its bytes.")

    def content(self) -> bytes:
        try:
            return b64decode("".join(self.base64.split()), validate=True)
        except ValueError as error:
            raise InputError(f"The content of {self.name} is not Base64 ({error}).") from error


class OneAnswer(Body):
    answer: str
    sources: Source
    files: list[Upload] = Field([], description="Further sources.")
    question: str | None = None


class Diff(Body):
    old: str | Upload
    new: str | Upload

    @property
    def names(self) -> tuple[str, str]:
        old, new = self.old, self.new
        return "old" if isinstance(old, str) else old.name, "new" if isinstance(new, str) else new.name


class Redline(Diff):
    comments: bool = Field(True, description="With false, it holds none of treesim's comments.")


class InNamespace(Body):
    namespace: str = Field("", description="Only its entries are found or changed.")


class Lookup(InNamespace):
    query: Texts = Field(validation_alias=AliasChoices("query", "queries"))


class Search(Lookup):
    k: int = Field(10, ge=1, le=MOST_HITS)
    min_score: float = 0


class Add(InNamespace):
    texts: Texts
    ids: Id | list[Id] | None = None
    payloads: Any = None
    ttl: float | None = Field(None, gt=0, description="Seconds until the entries expire.")


class Remove(InNamespace):
    ids: Id | list[Id]


class Clear(Body):
    namespace: str = Field(description='It must be named. The default one is "".')
