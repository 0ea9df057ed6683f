import { checkOneOf } from '../core/checks.js';
import { type LipSyncError, optionError } from '../core/errors.js';
import { createRestPose, type Pose } from '../core/pose.js';
import type { Milliseconds } from '../core/units.js';
import { type Link, LinkState, linkError, type PoseSource } from './link.js';
import { checkSocketUrl, type Message, type MessageSocket } from './message-socket.js';
import { ANSWER_WAIT_MS, openSocketLink, Refusal, type Session, type SocketLinkOptions } from './socket-link.js';
import { createParameterMap, type VTubeParameterOptions } from './vtube-parameters.js';

export interface VTubeStudioOptions extends SocketLinkOptions, VTubeParameterOptions {
  /** Default `ws://localhost:8001`. */
  url?: string | URL | undefined;
  /** What VTube Studio shows the user, 3 to 32 characters each. Default `lipstream`. */
  pluginName?: string | undefined;
  pluginDeveloper?: string | undefined;
  /** A token from an earlier run, so that the user is not asked again. */
  token?: string | undefined;
  /** Receives a new token for you to keep. Without it, a page keeps the token in `localStorage`. */
  onToken?: ((token: string) => void) | undefined;
  /** `set` replaces face tracking; `add` adds to it, and can share a parameter with other plugins. Default `set`. */
  mode?: 'set' | 'add' | undefined;
}

const NOT_AUTHENTICATED = 8;
const DENIED = 50;
const BAD_NAMES = [52, 53];
const HELD_BY_ANOTHER = 454;
/** Every frame is answered. Past this many unanswered ones the app is behind, and more would only add lag. */
const MAX_UNANSWERED = 8;
const FRAME_ID = 'frame';

function checkName(option: string, name: unknown): string {
  if (typeof name === 'string' && name.length >= 3 && name.length <= 32) return name;
  throw optionError(`${option} must have 3 to 32 characters, not ${JSON.stringify(name)}.`);
}

/** Storage is missing in Node, and throws in a sandboxed frame. The user is then asked on each run. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return typeof document === 'undefined' ? undefined : use(localStorage);
  } catch {
    return undefined;
  }
}

function envelope(requestID: string, messageType: string, data: Message): Message {
  return { apiName: 'VTubeStudioPublicAPI', apiVersion: '1.0', requestID, messageType, data };
}

function errorOf({ errorID, message }: Message): LipSyncError {
  if (errorID === DENIED) return new Refusal('Access was denied in VTube Studio. Connect again and choose Allow.');
  const cure = errorID === HELD_BY_ANOTHER ? ` Stop that plugin, or use mode: 'add' or other parameters.` : '';
  const text = `VTube Studio answered with error ${errorID}: ${message}${cure}`;
  return BAD_NAMES.includes(errorID as number) ? new Refusal(text) : linkError(text);
}

/** Moves the mouth of the model in VTube Studio. Resolves once the user has allowed it there. */
export async function connectVTubeStudio(source: PoseSource, options: VTubeStudioOptions = {}): Promise<Link> {
  const state = new LinkState(source, options);
  const url = checkSocketUrl(options.url ?? 'ws://localhost:8001');
  const mode = checkOneOf('mode', options.mode ?? 'set', ['set', 'add']);
  const plugin = {
    pluginName: checkName('pluginName', options.pluginName ?? 'lipstream'),
    pluginDeveloper: checkName('pluginDeveloper', options.pluginDeveloper ?? 'lipstream'),
  };
  const restPose = createRestPose();
  const map = createParameterMap(options, restPose);
  const restValues = map.apply(restPose);
  const storageKey = `lipstream.vtube-studio-token.v1 ${url} ${plugin.pluginDeveloper}/${plugin.pluginName}`;
  const keepToken = options.onToken ?? ((token) => withStorage((storage) => storage.setItem(storageKey, token)));
  let token = options.token ?? withStorage((storage) => storage.getItem(storageKey));

  const unreachable = () =>
    linkError(
      `VTube Studio does not answer at ${url}. Start it, turn on "Allow Plugin API access" in its settings, and check the port there.`,
    );

  async function request(socket: MessageSocket, type: string, data: Message, waitMs?: Milliseconds): Promise<Message> {
    const answer = new Promise<Message>((resolve) => {
      socket.onMessage = (message) => message.requestID === type && resolve(message);
    });
    socket.send(envelope(type, type, data));
    const reply = await socket.within(waitMs, answer);
    if (!reply?.data) throw unreachable();
    if (reply.messageType === 'APIError') throw errorOf(reply.data as Message);
    return reply.data as Message;
  }

  async function authenticate(socket: MessageSocket): Promise<void> {
    const present = () =>
      request(socket, 'AuthenticationRequest', { ...plugin, authenticationToken: token }, ANSWER_WAIT_MS);
    if (token && (await present()).authenticated) return;
    state.set('authorizing');
    token = String((await request(socket, 'AuthenticationTokenRequest', plugin)).authenticationToken);
    keepToken(token);
    const { authenticated, reason } = await present();
    if (!authenticated) throw new Refusal(`VTube Studio refused the token that it had just given: ${reason}`);
  }

  /** One unknown name fails a whole frame, and older versions lack the vowels. */
  async function findParameters(socket: MessageSocket): Promise<string[]> {
    const list = await request(socket, 'InputParameterListRequest', {}, ANSWER_WAIT_MS);
    const names = [list.defaultParameters, list.customParameters].flat().map((entry) => (entry as Message)?.name);
    const ids = map.ids.filter((id) => names.includes(id));
    const missing = `VTube Studio has no input parameter ${map.ids.filter((id) => !ids.includes(id)).join(', ')}.`;
    if (ids.length === 0) throw new Refusal(`${missing} Choose ones that it lists.`);
    if (ids.length < map.ids.length && (options.rig || options.mapping || options.parameters)) {
      state.report(linkError(`${missing} The others are sent.`));
    }
    return ids;
  }

  async function start(socket: MessageSocket): Promise<Session> {
    if (!(await socket.within(ANSWER_WAIT_MS, socket.opened))) throw unreachable();
    await authenticate(socket);
    const ids = await findParameters(socket);
    let unanswered = 0;
    let failing = false;
    let answeredAt = performance.now();
    socket.onMessage = ({ requestID, messageType, data }) => {
      if (requestID === FRAME_ID) {
        unanswered--;
        answeredAt = performance.now();
        if (failing && messageType !== 'APIError') state.recover();
        failing = messageType === 'APIError';
      }
      if (messageType !== 'APIError' || !data) return;
      const { errorID } = data as Message;
      // Access was revoked: the next connection asks for it again.
      if (errorID === DENIED || errorID === NOT_AUTHENTICATED) socket.close();
      else state.report(errorOf(data as Message));
    };
    const inject = (pose: Pose) => {
      const values = map.apply(pose);
      const parameterValues = ids.map((id) => ({ id, value: values[id] - (mode === 'add' ? restValues[id] : 0) }));
      socket.send(envelope(FRAME_ID, 'InjectParameterDataRequest', { mode, parameterValues }));
      unanswered++;
    };
    return {
      send(pose) {
        if (unanswered < MAX_UNANSWERED) inject(pose);
        else if (performance.now() - answeredAt > ANSWER_WAIT_MS) {
          answeredAt = performance.now();
          socket.close();
        }
      },
      rest: () => inject(restPose),
    };
  }

  return openSocketLink(state, { url, start }, options);
}
