"""Runs the bot in the folder given, with its calls kept on loopback, and with a way to drop them."""

import sys

import aioice.ice
import uvicorn
from fastapi.middleware.cors import CORSMiddleware

sys.path[0] = sys.argv[1]
import bot

add_remote_candidate = aioice.ice.Connection.add_remote_candidate


async def add_if_loopback(connection: aioice.ice.Connection, candidate: aioice.Candidate | None) -> None:
    if candidate is None or candidate.host == "127.0.0.1":
        await add_remote_candidate(connection, candidate)


aioice.ice.get_host_addresses = lambda **_: ["127.0.0.1"]
aioice.ice.Connection.add_remote_candidate = add_if_loopback
bot.app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"])


@bot.app.post("/drop")
async def drop() -> None:
    await bot.calls.close()
    for connection in list(server.server_state.connections):
        if "websocket" in type(connection).__module__:
            connection.transport.abort()


bot.serve_page()
server = uvicorn.Server(uvicorn.Config(bot.app, host="127.0.0.1", port=0))
server.run()
