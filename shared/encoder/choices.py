"""The encoders that a user can ask for by name."""

REPOSITORIES = {
    "labse": "sentence-transformers/LaBSE",
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
DEFAULT_ENCODER = "labse"
NO_ENCODER = "none"
ENCODER_NAMES = (*REPOSITORIES, NO_ENCODER)

WAYS_OUT = (
    "--encoder takes labse (a 1.8 GB download), minilm (470 MB), a sentence-transformers folder, or none (no model)"
)
