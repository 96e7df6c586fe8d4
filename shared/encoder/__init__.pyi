from .choices import DEFAULT_ENCODER, ENCODER_NAMES, NO_ENCODER
from .encoding import Encoder, open_encoder

__all__ = ["DEFAULT_ENCODER", "ENCODER_NAMES", "NO_ENCODER", "Encoder", "open_encoder"]
