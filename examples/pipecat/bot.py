"""A Pipecat bot that needs no key: it hears when you speak, and answers with set phrases in Piper's voice."""

import asyncio
import itertools
import os
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, WebSocket
from fastapi.staticfiles import StaticFiles
from huggingface_hub import hf_hub_download
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import TTSSpeakFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.serializers.protobuf import ProtobufFrameSerializer
from pipecat.services.piper.tts import PiperTTSService
from pipecat.transports.base_transport import BaseTransport, TransportParams
from pipecat.transports.smallwebrtc.connection import SmallWebRTCConnection
from pipecat.transports.smallwebrtc.request_handler import (
    IceCandidate,
    SmallWebRTCPatchRequest,
    SmallWebRTCRequest,
    SmallWebRTCRequestHandler,
)
from pipecat.transports.smallwebrtc.transport import SmallWebRTCTransport
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_start import VADUserTurnStartStrategy
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_processor import UserTurnProcessor
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

VOICE = "en_US-ljspeech-medium"
VOICE_FILE = f"en/en_US/ljspeech/medium/{VOICE}.onnx"
GREETING = "Hello, I am a bot with a face, and you may talk over me whenever you like."
ANSWERS = [
    "I have no language model, so I will simply go on moving my lips for a while.",
    "My brother Bob bought a map of the moon, and put it above the piano.",
]

hf_hub_download("rhasspy/piper-voices", f"{VOICE_FILE}.json")
voices = Path(hf_hub_download("rhasspy/piper-voices", VOICE_FILE)).parent
app = FastAPI()
calls = SmallWebRTCRequestHandler()
running: set[asyncio.Task[None]] = set()


async def run_bot(transport: BaseTransport) -> None:
    strategies = UserTurnStrategies(
        start=[VADUserTurnStartStrategy()],
        stop=[SpeechTimeoutUserTurnStopStrategy(wait_for_transcript=False)],
    )
    turns = UserTurnProcessor(user_turn_strategies=strategies)
    piper = PiperTTSService(download_dir=voices, settings=PiperTTSService.Settings(voice=VOICE))
    # For a real bot, put speech recognition and a language model in this list, and drop `answer` below.
    steps = [transport.input(), VADProcessor(vad_analyzer=SileroVADAnalyzer()), turns, piper, transport.output()]
    worker = PipelineWorker(Pipeline(steps), enable_rtvi=True)
    answers = itertools.cycle(ANSWERS)

    async def greet(*_: object) -> None:
        await worker.queue_frame(TTSSpeakFrame(GREETING))

    async def answer(*_: object) -> None:
        await worker.queue_frame(TTSSpeakFrame(next(answers)))

    async def leave(*_: object) -> None:
        await worker.cancel()

    worker.rtvi.add_event_handler("on_client_ready", greet)
    turns.add_event_handler("on_user_turn_stopped", answer)
    transport.add_event_handler("on_client_disconnected", leave)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


@app.websocket("/ws")
async def over_websocket(socket: WebSocket) -> None:
    await socket.accept()
    params = FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=ProtobufFrameSerializer())
    await run_bot(FastAPIWebsocketTransport(socket, params))


@app.post("/api/offer")
async def over_webrtc(offer: dict[str, Any]) -> dict[str, str] | None:
    async def start(connection: SmallWebRTCConnection) -> None:
        params = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
        task = asyncio.create_task(run_bot(SmallWebRTCTransport(connection, params)))
        running.add(task)
        task.add_done_callback(running.discard)

    return await calls.handle_web_request(SmallWebRTCRequest.from_dict(offer), start)


@app.patch("/api/offer")
async def add_candidates(patch: dict[str, Any]) -> None:
    candidates = [IceCandidate(**candidate) for candidate in patch["candidates"]]
    await calls.handle_patch_request(SmallWebRTCPatchRequest(patch["pc_id"], candidates))


def serve_page() -> None:
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "dist", html=True, check_dir=False))


if __name__ == "__main__":
    serve_page()
    uvicorn.run(app, host="127.0.0.1", port=int(os.environ.get("PORT", "7860")))
