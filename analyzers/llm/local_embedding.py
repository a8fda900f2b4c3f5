"""Embeds texts with an ONNX model that runs in this process."""

import json
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from retrieval.errors import BadInput, Unavailable

_LOCAL_BATCH = 8
# Attention's cost grows with the square of the length, and MiniLM was trained on no more.
_LOCAL_TOKENS = 256
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"


class LocalEmbeddingModel:
    def __init__(self, model: str) -> None:
        self._model = model
        self._lock = threading.Lock()
        self._runner: _OnnxRunner | None = None

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        with self._lock:
            if self._runner is None:
                self._runner = self._load()
        # A batch is padded to its longest text, so texts of like length go together.
        order = sorted(range(len(texts)), key=lambda position: len(texts[position]))
        vectors: dict[int, list[float]] = {}
        for start in range(0, len(order), _LOCAL_BATCH):
            batch = order[start : start + _LOCAL_BATCH]
            embedded = self._runner.run([texts[position] for position in batch])
            vectors.update(zip(batch, embedded, strict=True))
        return [vectors[position] for position in range(len(texts))]

    def _load(self) -> "_OnnxRunner":
        # Both libraries read these when they are imported.
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            return _OnnxRunner(_model_folder(self._model))
        except ImportError as error:
            raise BadInput(
                f"A local embedding model needs {error.name}, which is not installed. Install "
                "revmend with its `embedding` extra, or set REVMEND_EMBEDDING_URL to an endpoint."
            ) from error


class _OnnxRunner:
    def __init__(self, folder: Path) -> None:
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Padding, Tokenizer, Truncation

        weights = _weights_in(folder)
        if weights is None:
            raise BadInput(
                f"{folder} does not hold both {_TOKENIZER} and {' or '.join(_WEIGHTS)}. Set "
                "REVMEND_EMBEDDING_MODEL to an ONNX export, such as Xenova/all-MiniLM-L6-v2."
            )
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
            tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
            tokenizer.truncation = Truncation(_LOCAL_TOKENS)
            tokenizer.padding = Padding(pad_id=tokenizer.padding.pad_id if tokenizer.padding else 0)
            self._tokenizer = tokenizer.compile()
            pooling = folder / _POOLING
            self._first_token_only = pooling.is_file() and bool(
                json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
            )
            self.run(["A model that takes other inputs fails here."])
        # Neither library's errors share a narrower base.
        except Exception as error:
            raise BadInput(
                f"The model in {folder} cannot embed text ({error}). Download it again, or set "
                "REVMEND_EMBEDDING_MODEL to a sentence embedding model."
            ) from error

    def run(self, texts: list[str]) -> list[list[float]]:
        import numpy

        encodings = self._tokenizer.encode_batch(texts)
        mask = numpy.array([encoding.attention_mask for encoding in encodings], dtype=numpy.int64)
        known: dict[str, Any] = {
            "input_ids": numpy.array([encoding.ids for encoding in encodings], dtype=numpy.int64),
            "attention_mask": mask,
            "token_type_ids": numpy.zeros_like(mask),
            "position_ids": mask.cumsum(axis=1) - 1,
        }
        inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
        names = [output.name for output in self._session.get_outputs()]
        name = "sentence_embedding" if "sentence_embedding" in names else names[0]
        [states] = self._session.run([name], inputs)
        if states.ndim == 3 and self._first_token_only:
            states = states[:, 0]
        elif states.ndim == 3:
            states = (states * mask[:, :, None]).sum(axis=1) / mask.sum(axis=1, keepdims=True)
        vectors: list[list[float]] = states.tolist()
        return vectors


def _weights_in(folder: Path) -> Path | None:
    """The ONNX file, if the folder holds a whole model."""
    if not (folder / _TOKENIZER).is_file():
        return None
    return next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)


def _model_folder(model: str) -> Path:
    """The folder that is named, or the Hugging Face cache's, filled on first use."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder

    from huggingface_hub import errors, snapshot_download, try_to_load_from_cache

    wanted = [_TOKENIZER, _POOLING, *_WEIGHTS, *(f"{name}_data" for name in _WEIGHTS)]
    try:
        cached = try_to_load_from_cache(model, _TOKENIZER)
        if isinstance(cached, str) and _weights_in(Path(cached).parent):
            return Path(cached).parent
        return Path(snapshot_download(model, allow_patterns=wanted))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise BadInput(
            f"REVMEND_EMBEDDING_MODEL is {model!r}, which is neither a folder nor a model that "
            "Hugging Face offers. Correct it, or set REVMEND_EMBEDDING_URL to use an endpoint."
        ) from error
    # The hub lets the errors of its own HTTP and transfer libraries through.
    except Exception as error:
        raise Unavailable(
            f"{model} could not be downloaded ({type(error).__name__}). With no route to Hugging "
            "Face, copy the model to a folder and name that in REVMEND_EMBEDDING_MODEL."
        ) from error
