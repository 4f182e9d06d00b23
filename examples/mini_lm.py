"""The sentence embeddings of all-MiniLM-L6-v2, a six-layer BERT, in NumPy. PyTorch would add gigabytes."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import erf
from tokenizers import Tokenizer

NAME = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS_AT_ONCE = 256

Floats = NDArray[np.float32]


class MiniLM:
    def __init__(self, name: str = NAME) -> None:
        """`name` is the model's on Hugging Face, or a folder that holds it."""

        def fetch(file: str) -> str:
            return str(Path(name, file) if Path(name).is_dir() else hf_hub_download(name, file))

        self._config = json.loads(Path(fetch("config.json")).read_text())
        self._weights: dict[str, Floats] = load_file(fetch("model.safetensors"))
        self._tokenizer = Tokenizer.from_file(fetch("tokenizer.json")).compile()

    def _dense(self, name: str, states: Floats) -> Floats:
        flat = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
        return (flat + self._weights[f"{name}.bias"]).reshape(*states.shape[:-1], -1)

    def _normalised(self, name: str, states: Floats) -> Floats:
        spread = np.sqrt(states.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        scaled: Floats = (states - states.mean(-1, keepdims=True)) / spread
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]

    def _attended(self, name: str, states: Floats) -> Floats:
        by_head = (*states.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(f"{name}.self.{part}", states).reshape(by_head).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = (shares / shares.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(states.shape)
        return self._normalised(f"{name}.output", states + self._dense(f"{name}.output.dense", mixed))

    def _pooled(self, tokens: NDArray[np.int64]) -> Floats:
        states = self._normalised(
            "embeddings",
            self._weights["embeddings.word_embeddings.weight"][tokens]
            + self._weights["embeddings.position_embeddings.weight"][: tokens.shape[1]]
            + self._weights["embeddings.token_type_embeddings.weight"][0],
        )
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            states = self._attended(f"{layer}.attention", states)
            wide = self._dense(f"{layer}.intermediate.dense", states)
            wide *= (1 + erf(wide / 2**0.5)) / 2
            states = self._normalised(f"{layer}.output", states + self._dense(f"{layer}.output.dense", wide))
        return np.asarray(states.mean(1))

    def embed(self, texts: Sequence[str]) -> Floats:
        """A vector of length 1 for each text. Texts of one length go together, so none needs padding."""
        encodings = (self._tokenizer.encode(text) for text in texts)
        tokens = [np.compress(encoding.attention_mask, encoding.ids) for encoding in encodings]
        by_length = defaultdict(list)
        for place, each in enumerate(tokens):
            by_length[len(each)].append(place)
        vectors = np.empty((len(texts), self._config["hidden_size"]), np.float32)
        for places in by_length.values():
            for start in range(0, len(places), TEXTS_AT_ONCE):
                batch = places[start : start + TEXTS_AT_ONCE]
                vectors[batch] = self._pooled(np.stack([tokens[place] for place in batch]))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors
