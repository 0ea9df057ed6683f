"""Serves real Piper in the manual's form: one JSON object a sentence, with its phoneme times."""

import base64
import json
from collections.abc import Iterator

import uvicorn
from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from huggingface_hub import hf_hub_download
from piper import PiperVoice

VOICE_FILE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"

hf_hub_download("rhasspy/piper-voices", f"{VOICE_FILE}.json")
voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", VOICE_FILE), include_alignments=True)
app = FastAPI()


def sentences(text: str) -> Iterator[str]:
    for chunk in voice.synthesize(text, include_alignments=True):
        alignments = [{"phoneme": a.phoneme, "num_samples": int(a.num_samples)} for a in chunk.phoneme_alignments or []]
        audio = base64.b64encode(chunk.audio_int16_bytes).decode()
        row = {"sample_rate": chunk.sample_rate, "audio_int16_bytes": audio, "phoneme_alignments": alignments}
        yield json.dumps(row) + "\n"


@app.get("/say")
def say(text: str) -> StreamingResponse:
    return StreamingResponse(sentences(text), media_type="application/x-ndjson")


uvicorn.run(app, host="127.0.0.1", port=0)
