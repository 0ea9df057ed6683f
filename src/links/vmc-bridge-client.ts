import { LipSyncError } from '../core/errors.js';
import { createRestPose } from '../core/pose.js';
import { BRIDGE_PORT, FRAME_RULE, GREETING, isSendable, writeFrame } from './bridge-protocol.js';
import { type Link, LinkState, linkError, type PoseSource } from './link.js';
import { checkSocketUrl, type Message, type MessageSocket } from './message-socket.js';
import { ANSWER_WAIT_MS, openSocketLink, Refusal, type Session, type SocketLinkOptions } from './socket-link.js';
import { createShapeMap, type VmcShapeOptions } from './vmc-shapes.js';

export interface VmcBridgeOptions extends SocketLinkOptions, VmcShapeOptions {
  /** Where `lipstream bridge` listens. Default `ws://127.0.0.1:39550`. */
  url?: string | URL | undefined;
}

/** Sends blend shapes to a VMC app from a page, through `lipstream bridge`. */
export async function connectVmcBridge(source: PoseSource, options: VmcBridgeOptions = {}): Promise<Link> {
  const state = new LinkState(source, options);
  const url = checkSocketUrl(options.url ?? `ws://127.0.0.1:${BRIDGE_PORT}`);
  const shapesOf = createShapeMap(options);
  if (!isSendable(shapesOf(createRestPose()))) {
    throw new LipSyncError('limit-exceeded', `This rig cannot cross the bridge. ${FRAME_RULE}`);
  }

  async function start(socket: MessageSocket): Promise<Session> {
    const first = new Promise<Message>((resolve) => {
      socket.onMessage = resolve;
    });
    const greeting = await socket.within(ANSWER_WAIT_MS, first);
    if (greeting?.bridge !== GREETING.bridge) {
      // A browser does not tell a refused page from an absent server.
      const flag = globalThis.location ? ` --allow-origin ${location.origin}` : '';
      throw linkError(`No bridge let us in at ${url}. Start one with: npx lipstream bridge${flag}`);
    }
    if (greeting.version !== GREETING.version) {
      throw new Refusal(`The bridge at ${url} is from another version of lipstream. Use one version for both.`);
    }
    socket.onMessage = ({ problem }) => (problem ? state.report(linkError(String(problem))) : state.recover());
    // The bridge itself rests the mouth when a page leaves.
    return { send: (pose) => socket.send(writeFrame(shapesOf(pose))), rest() {} };
  }

  return openSocketLink(state, { url, start }, options);
}
