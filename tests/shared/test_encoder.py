import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from linkmill.shared.encoder import open_encoder
from linkmill.shared.encoder.network import load_network
from linkmill.shared.errors import InputError

TEXTS = ["Hund", "dog", "Steuern und Abgaben", "taxes and duties", "", "long " * 2000]
WIDTH = 8


def write_model(folder, model_type="bert"):
    """A sentence-transformers folder with one small layer of seeded weights."""
    random = np.random.default_rng(0)
    shapes = {"embeddings.word_embeddings.weight": (3, WIDTH), "embeddings.token_type_embeddings.weight": (1, WIDTH)}
    shapes["embeddings.position_embeddings.weight"] = (16, WIDTH)
    linear = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    for name in [*linear, "intermediate.dense", "output.dense"]:
        shapes |= {f"encoder.layer.0.{name}.weight": (WIDTH, WIDTH), f"encoder.layer.0.{name}.bias": (WIDTH,)}
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]:
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    weights = {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    if model_type != "bert":  # these families keep two unused rows before the first position
        name = "embeddings.position_embeddings.weight"
        weights[name] = np.pad(weights[name], ((2, 0), (0, 0)))
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2}
    vocabulary = {"type": "WordLevel", "vocab": {"?": 0, "cat": 1, "dog": 2}, "unk_token": "?"}
    files = {
        "modules.json": [{"type": "models.Transformer", "path": ""}, {"type": "models.Pooling", "path": "1_Pooling"}],
        "1_Pooling/config.json": {"pooling_mode_mean_tokens": True},
        "config.json": {"model_type": model_type, "hidden_act": "gelu", "layer_norm_eps": 1e-12, **sizes},
        "sentence_bert_config.json": {"max_seq_length": 16},
        "tokenizer.json": {"version": "1.0", "pre_tokenizer": {"type": "Whitespace"}, "model": vocabulary},
    }
    (folder / "1_Pooling").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    save_file(weights, folder / "model.safetensors")
    return folder


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKMILL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_translations_lie_closer_than_other_words():
    vectors = open_encoder("minilm").encode(TEXTS)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)
    assert min(vectors[0] @ vectors[1], vectors[2] @ vectors[3]) > 0.8 > 0.4 > vectors[0] @ vectors[3]


def test_a_vector_does_not_depend_on_its_batch():
    network = load_network(open_encoder("minilm").converted)
    assert np.array_equal(network.encode(TEXTS), np.vstack([network.encode([text]) for text in TEXTS]))


def test_only_new_texts_are_encoded_and_known_ones_keep_their_vector(tmp_path, empty_cache):
    encoder, counts = open_encoder(write_model(tmp_path / "model")), []
    first = encoder.encode(["cat", "dog", "cat"], progress=lambda _, total: counts.append(total))
    second = encoder.encode(["dog", "cat dog"], progress=lambda _, total: counts.append(total))
    assert counts == [2, 1]
    assert np.array_equal(first[1], second[0])
    assert encoder.encode([]).shape == (0, WIDTH)


def test_an_edited_folder_is_another_model(tmp_path, empty_cache):
    folder = write_model(tmp_path / "model")
    before = open_encoder(folder).encode(["cat"])
    weights = load_file(folder / "model.safetensors")
    save_file({name: -values for name, values in weights.items()}, folder / "model.safetensors")
    assert not np.allclose(open_encoder(folder).encode(["cat"]), before)


def test_roberta_models_count_positions_from_two(tmp_path, empty_cache):
    bert, roberta = (open_encoder(write_model(tmp_path / kind, kind)) for kind in ("bert", "xlm-roberta"))
    assert np.array_equal(bert.encode(["cat dog"]), roberta.encode(["cat dog"]))


def test_processes_that_convert_at_once_share_one_model(tmp_path, empty_cache):
    program = "import sys, linkmill.shared.encoder as e; print(e.open_encoder(sys.argv[1]).encode(['cat']))"
    command = [sys.executable, "-c", program, write_model(tmp_path / "model")]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert sum(path.is_dir() for path in (empty_cache / "models").iterdir()) == 1


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"),
        lambda folder: (folder / "config.json").write_text('{"model_type": "t5"}'),
    ],
)
def test_an_unusable_folder_is_refused_with_the_choices(tmp_path, empty_cache, damage):
    damage(write_model(tmp_path / "model"))
    with pytest.raises(InputError, match=r"labse.*minilm.*folder.*none"):
        open_encoder(tmp_path / "model")


def test_none_is_no_encoder():
    assert open_encoder("none") is None
