"""What a caller can choose about tracking."""

from dataclasses import dataclass
from typing import Literal, get_args

from linkmill.shared.errors import InputError

Method = Literal["paper"]
METHODS: tuple[Method, ...] = get_args(Method)
MAX_WINDOW = 100


@dataclass(frozen=True)
class TrackSettings:
    """The matcher's defaults are the paper's (section V-C), except two that are marked as assumed."""

    method: Method = "paper"
    name: str | None = None
    """Names the history in place of the wiki's or the folder's own name."""
    replace: bool = False
    """Drop what is stored of these pages, instead of adding to it."""
    window: int = 5
    """How many of an object's latest versions an instance is compared with."""
    decay: float = 0.9
    """What a similarity is multiplied by for each version of age. Assumed."""
    neighbourhood: int = 2
    """How many positions away the first stage looks."""
    local_threshold: float = 0.99
    """The least similarity in the first stage. Assumed."""
    strict_threshold: float = 0.6
    relaxed_threshold: float = 0.4

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"method must be one of {', '.join(METHODS)}, not {self.method!r}")
        if self.name is not None and not self.name.strip(" ."):
            raise InputError("the name is empty; give one, or leave it out")
        if not 1 <= self.window <= MAX_WINDOW:
            raise InputError(f"window must be from 1 to {MAX_WINDOW}, not {self.window}")
        if self.neighbourhood < 0:
            raise InputError(f"neighbourhood must be 0 or more, not {self.neighbourhood}")
        for setting in ("decay", "local_threshold", "strict_threshold", "relaxed_threshold"):
            if not 0 <= (value := getattr(self, setting)) <= 1:
                raise InputError(f"{setting.replace('_', ' ')} must be from 0 to 1, not {value}")
