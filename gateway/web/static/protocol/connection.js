import { Assets } from './assets.js';
import { Clock } from './clock.js';
import { Codec, PROTOCOL, cutFrames } from './codec.js';
import { Emitter } from './emitter.js';
import { Hold } from './hold.js';
import { Nodes, socketURL } from './nodes.js';
import { View } from './view.js';

const PING_MS = 2000;
// Silence is counted in pings, not in time, so that a sleeping tab does not blame the link.
const SILENT_PINGS = 3;
const REQUEST_MS = 30_000;
const MAX_WAITING = 256;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 2000;
// A node that has been out of reach for this long, while another answers, counts as dead.
const DEAD_NODE_MS = 2000;
const WORTH_RETRYING = ['dropped', 'timeout', 'busy', 'too_fast', 'limit'];

/** Why a request or a session ended. The message is for players. */
export class Refusal extends Error {
  /** @param {string} code the server's, or `dropped`, `timeout` or `lost` @param {string} reason */
  constructor(code, reason) {
    super(reason);
    this.code = code;
  }
}

const dropped = () => new Refusal('dropped', 'The server cannot be reached.');
const cannotFollow = () => new Refusal('lost', 'The other server could not be reached.');

/** @typedef {{name: string, op: number, replies: string[], resolve: (reply: any) => void, reject: (why: Refusal) => void, keepWaiting: () => void}} Request */

/** An arrival answers such a request, on whichever node. @param {Request} request */
const travels = ({ replies }) => replies.includes('EnterWorld');

/**
 * One client's link to a realm. It pings, keeps the view and the clock,
 * resumes its session after a drop, and follows its character to another node.
 *
 * It emits each message under its name, and:
 * - `status`, when that changes;
 * - `refused`, with a Refused that no request was waiting for;
 * - `ended`, with a Refusal, when a session is over. Its code is `lost` if it could not be resumed.
 */
export class Connection extends Emitter {
  view = new View();
  clock = new Clock();
  codec = new Codec();
  assets = new Assets(this);
  /** @type {'offline' | 'greeted' | 'online' | 'resuming' | 'moving'} */
  status = 'offline';
  /** @type {import('./messages.js').LoggedIn | undefined} */
  session;
  /** @type {import('./messages.js').Welcome | undefined} */
  welcome;
  /**
   * Is shown each EnterWorld first. If it returns a promise, that message and the rest wait until it settles.
   * @type {(world: import('./messages.js').EnterWorld) => Promise<unknown> | undefined}
   */
  prepareFor = () => undefined;

  #hold = new Hold((decoded) => this.#guarded(() => this.#admit(decoded)));
  /** The EnterWorld that has had its wait. @type {object | undefined} */
  #prepared;
  #Socket;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Request[]} */
  #requests = [];
  /** Wakes the requests that wait for their turn. @type {((value?: unknown) => void)[]} */
  #waiting = [];
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #pinger;
  #silentPings = 0;

  /** @param {string} url such as ws://127.0.0.1:7480/ws @param {typeof WebSocket} [Socket] */
  constructor(url, Socket = globalThis.WebSocket) {
    super();
    this.nodes = new Nodes(url);
    this.#Socket = Socket;
    this.on('Welcome', (welcome) => (this.welcome = welcome));
    this.on('PasswordAdded', ({ name }) => this.session && (this.session.name = name));
    this.on('Snapshot', (body) => this.#guarded(() => this.view.apply(body)));
    this.on('Pong', (pong) => this.clock.sample(pong, performance.now()));
    this.on('Probe', () => this.#ping());
    this.on('LogoutReady', () => this.send('LogoutConfirm'));
    this.on('ServerChange', (change) => void this.#follow(change));
    this.on('Elsewhere', ({ address }) => address && this.nodes.answered(socketURL(address)));
    this.on('LoginQueue', () => {
      this.#requests.find(travels)?.keepWaiting();
      this.#setStatus('online');
    });
    this.on('EnterWorld', () => {
      this.view.clear();
      this.#setStatus('online');
    });
    this.on('WorldLogout', () => this.view.clear());
    this.on('Closed', ({ code, reason }) => this.#end(new Refusal(code, reason)));
    this.on('Refused', (refused) => this.#refuse(refused));
    this.on('Schema', (schema) => {
      this.codec = new Codec(schema.messages);
      this.view.parts = schema.parts;
    });
    this.on('LoggedIn', (session) => {
      this.session = session;
      if (this.status === 'moving') return; // until the select that the codes stand for has its answer
      if (!session.in_world) this.view.clear();
      this.#setStatus('online');
    });
  }

  /** Whether the link is to another node than the one that served the page. */
  get away() {
    return this.nodes.current !== this.nodes.home;
  }

  /**
   * Drops any earlier link and makes a new one, to the first known node that answers. A login must follow soon.
   * @returns {Promise<import('./messages.js').Welcome>}
   */
  async open() {
    this.close();
    const welcome = await this.#dialAny([this.nodes.current, ...this.nodes.others]);
    this.#setStatus('greeted');
    return welcome;
  }

  /** Drops the link, with no `ended` and no resume. */
  close() {
    this.#hangUp(dropped());
    this.session = undefined;
    this.view.clear();
    this.#setStatus('offline');
  }

  /** Says whether there was a link to send on. @param {string} name @param {object} [message] */
  send(name, message = {}) {
    if (this.status !== 'online' && this.status !== 'greeted') return false;
    this.#write(name, message);
    return true;
  }

  /**
   * Sends a message and returns the next of the replies named. It rejects with a Refusal.
   * Answers carry no ids, so it first waits for any request whose answer could be taken for its own.
   * @param {string} name @param {object} message @param {...string} replies
   * @returns {Promise<any>}
   */
  async request(name, message, ...replies) {
    /** Assets are answered in order, and a newer journey replaces an older one. @param {Request} other */
    const rival = (other) => name !== 'AssetRequest' && !travels(other) && (other.name === name || other.replies.some((reply) => replies.includes(reply)));
    while (this.#requests.some(rival)) {
      if (this.#waiting.length >= MAX_WAITING) throw new Refusal('busy', 'Too many requests are waiting.');
      await new Promise((resolve) => this.#waiting.push(resolve));
    }
    if (!this.send(name, message)) throw dropped();
    return this.#expect(name, replies);
  }

  /** @param {string} name @param {object} message */
  #write(name, message) {
    const frame = this.codec.encode(name, message);
    if (this.#socket?.readyState === this.#Socket.OPEN) this.#socket.send(frame);
  }

  /** @param {string} name @param {string[]} replies */
  async #expect(name, replies) {
    /** @type {Request | undefined} */
    let request;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    try {
      return await new Promise((resolve, reject) => {
        const keepWaiting = () => {
          clearTimeout(timer);
          timer = setTimeout(reject, REQUEST_MS, new Refusal('timeout', 'The server did not answer.'));
        };
        this.#requests.push((request = { name, op: this.codec.row(name).op, replies, resolve, reject, keepWaiting }));
        keepWaiting();
      });
    } finally {
      clearTimeout(timer);
      this.#takeRequest((other) => other === request);
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  /** @param {(request: Request) => boolean} matches */
  #takeRequest(matches) {
    const index = this.#requests.findIndex(matches);
    return index < 0 ? undefined : this.#requests.splice(index, 1)[0];
  }

  /** @param {{request: number, code: string, reason: string}} refused */
  #refuse(refused) {
    const request = this.#takeRequest(({ op }) => op === refused.request);
    if (this.status === 'moving') {
      // Only a select can go on from the new node's lobby.
      if (request?.op !== this.codec.row('SelectCharacter').op) this.#finish(new Refusal('lost', refused.reason));
      else this.#setStatus('online');
    }
    if (request) request.reject(new Refusal(refused.code, refused.reason));
    else this.emit('refused', refused);
  }

  /** @param {string[]} urls @returns {Promise<import('./messages.js').Welcome>} */
  #dialAny([url, ...rest]) {
    return this.#dial(url).catch((error) => (rest.length > 0 && !this.#socket ? this.#dialAny(rest) : Promise.reject(error)));
  }

  /** @param {string} url @returns {Promise<import('./messages.js').Welcome>} */
  async #dial(url) {
    const socket = (this.#socket = new this.#Socket(url));
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      this.#write('Hello', { protocol: PROTOCOL });
      this.#ping();
    };
    socket.onmessage = ({ data }) => this.#receive(socket, new Uint8Array(data));
    socket.onclose = () => {
      this.#hold.release(); // it may say why, or where to go
      if (this.#socket === socket) this.#lose();
    };
    socket.onerror = () => {}; // a close follows, and Node's sockets throw an error that nobody takes
    this.codec = new Codec();
    this.clock.forget();
    this.#silentPings = 0;
    this.#pinger = setInterval(() => (this.#silentPings++ < SILENT_PINGS ? this.#ping() : this.#lose()), PING_MS);
    const welcome = await this.#expect('Hello', ['Welcome']);
    this.nodes.answered(url);
    return welcome;
  }

  /** @param {import('./messages.js').ServerChange} change */
  async #follow({ address, server, character, codes }) {
    const kept = this.#requests.filter(travels);
    this.#requests = this.#requests.filter((request) => !travels(request));
    this.#hangUp(new Refusal('dropped', 'You have just changed server. Try again.'));
    this.#requests = kept;
    this.#setStatus('moving');
    try {
      await this.#dial(socketURL(address));
      this.#write('ServerChangeAuth', { server, character, codes });
      await this.#expect('ServerChangeAuth', ['LoggedIn']);
    } catch {
      if (this.status === 'moving') this.#finish(cannotFollow());
    }
  }

  #ping() {
    this.#write('Ping', { sent: performance.now() });
  }

  /** @param {WebSocket} socket @param {Uint8Array} bytes */
  #receive(socket, bytes) {
    this.#silentPings = 0;
    this.#guarded(() => {
      for (const frame of cutFrames(bytes)) {
        if (this.#socket !== socket) return;
        const decoded = this.codec.decode(frame);
        if (decoded) this.#admit(decoded);
      }
    });
  }

  /** @param {import('./hold.js').Decoded} decoded */
  #admit(decoded) {
    const { name, message } = decoded;
    const overtakes = ['Asset', 'Pong', 'Probe'].includes(name) || (name === 'Refused' && message.request === this.codec.row('AssetRequest').op);
    if (!overtakes && this.#hold.takes(decoded)) return;
    if (name === 'EnterWorld' && message !== this.#prepared) {
      this.#setStatus('online');
      const wait = this.prepareFor((this.#prepared = message));
      if (wait) return this.#hold.begin(decoded, wait);
    }
    this.emit(name, message);
    this.#takeRequest(({ replies }) => replies.includes(name))?.resolve(message);
  }

  /** @param {() => unknown} read */
  #guarded(read) {
    try {
      read();
    } catch (error) {
      this.#unreadable(error);
    }
  }

  /** @param {unknown} error */
  #unreadable(error) {
    this.#end(new Refusal('protocol', `The server sent something that this client cannot read (${error}).`));
  }

  /** @param {Refusal} why */
  #hangUp(why) {
    clearInterval(this.#pinger);
    this.#hold.forget();
    const socket = this.#socket;
    this.#socket = undefined;
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
    for (const request of this.#requests.splice(0)) request.reject(why);
  }

  /** @param {Refusal} why */
  #end(why) {
    this.#hangUp(why);
    if (this.status !== 'resuming') this.#finish(why);
  }

  /** @param {Refusal} why */
  #finish(why) {
    const { session } = this;
    this.close();
    if (session) this.emit('ended', why);
  }

  #lose() {
    this.#hangUp(dropped());
    if (!this.session) this.#setStatus('offline');
    else if (this.status === 'moving') this.#finish(cannotFollow());
    else if (this.status !== 'resuming') void this.#resume(this.session);
  }

  /** @param {import('./messages.js').LoggedIn} session */
  async #resume(session) {
    this.#setStatus('resuming');
    let waited = 0;
    const since = Date.now();
    while (this.session === session) {
      try {
        // Another node refuses the token, which ends the wait for this one.
        const fallBack = Date.now() - since >= DEAD_NODE_MS && this.nodes.others.length > 0;
        await this.#dial(this.nodes.current).catch((error) => (fallBack && this.session === session ? this.#dialAny(this.nodes.others) : Promise.reject(error)));
        this.#write('Resume', { token: session.resume_token });
        await this.#expect('Resume', ['LoggedIn']);
      } catch (error) {
        if (this.session !== session) return;
        this.#hangUp(dropped());
        if (Date.now() - since >= session.grace_ms || !(error instanceof Refusal && WORTH_RETRYING.includes(error.code))) {
          this.#finish(new Refusal('lost', 'The connection was lost.'));
          return;
        }
        waited = Math.min(2 * waited || FIRST_RETRY_MS, LAST_RETRY_MS);
        await new Promise((resolve) => setTimeout(resolve, waited));
      }
    }
  }

  /** @param {Connection['status']} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.emit('status', status);
  }
}
