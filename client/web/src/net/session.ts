// The WebSocket to the server: its hello, requests and replies, heartbeats, and coming back after a break.
import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { batch, signal } from "@preact/signals";
import {
  ClientMessageSchema,
  ErrorCode,
  ServerMessageSchema,
  type Error as WireError,
  type HelloSchema,
  type ServerMessage,
  type Welcome,
} from "@proto/envelope_pb";
import { pageUrl } from "../prefix";

export type Request = NonNullable<MessageInitShape<typeof ClientMessageSchema>["body"]>;
export type Body = ServerMessage["body"];
export type Hello = Omit<MessageInitShape<typeof HelloSchema>, "$typeName" | "$unknown">;
export type Refusal = Pick<WireError, "code" | "message"> & { suggestedName?: string };
type ValueOf<Case> = Extract<Body, { case: Case }>["value"];

interface Listener {
  /** The server has read this hello, whatever it answers. */
  greeted?: (sent: Hello) => void;
  /** Called before waiting requests are sent again. */
  welcomed?: (welcome: Welcome) => void;
  event?: (event: Body) => void;
  /** The connection broke, or an attempt to make one failed. */
  lost?: () => void;
  /** The hello was refused, or the server said not to come back. Nothing more happens until `open`. */
  turnedAway?: (why: Refusal) => void;
}

/** Fields that go with every hello, whoever opens the connection, until the server refuses them. */
interface Pass {
  hello: () => Hello;
  refused: (sent: Hello, message: string) => void;
}

const protocolVersion = 1;
const helloId = 1;
const pingId = 2;
/** After one silent period the server is pinged; after three it is taken for dead. */
const silenceMs = 8000;
const firstPauseMs = 200;
const longestPauseMs = 3000;
const ratePauseMs = 500;

type State = "connecting" | "online" | "reconnecting" | "closed";

const state = signal<State>("connecting");
const welcome = signal<Welcome>();

class Session {
  /** These know a player's messages only, until whole_schema.ts is loaded. */
  schemas = { client: ClientMessageSchema, server: ServerMessageSchema };
  pass: Pass | undefined;

  private hello = (): Hello => ({});
  private helloSent: Hello = {};
  private socket: WebSocket | undefined;
  private timer: number | undefined;
  private attempts = 0;
  private silentPeriods = 0;
  private lastId = pingId;
  private readonly listeners: Listener[] = [];
  private readonly waiting = new Map<number, { request: Request; resolve: (reply: Body) => void }>();

  get state(): State {
    return state.value;
  }

  /** The latest, also during a break. */
  get welcome(): Welcome | undefined {
    return welcome.value;
  }

  listen(listener: Listener): void {
    this.listeners.push(listener);
  }

  /** Connects, in place of any connection so far. `hello` is asked again after each break. */
  open(hello: () => Hello): void {
    this.hello = () => ({ ...hello(), protocolVersion });
    if (state.value !== "reconnecting") state.value = "connecting";
    this.connect();
  }

  /** Until the next `open`. */
  close(): void {
    this.drop();
    state.value = "closed";
  }

  /** Sends a request if there is a connection now, and ignores its reply. */
  sendOnce(request: Request): void {
    if (state.value === "online") this.send(pingId, request);
  }

  /** For a phone that wakes or finds its network again: do not sit out a pause, nor trust a quiet socket for long. */
  nudge(): void {
    if (state.value === "reconnecting" && !this.socket) this.connect();
    if (state.value !== "online") return;
    this.silentPeriods = 2;
    this.send(pingId, { case: "ping", value: {} });
    this.watchSilence();
  }

  /** Sends a request, and again after each break until it is answered. The protocol makes that safe. */
  request(request: Request): Promise<Body> {
    return new Promise((resolve) => {
      this.waiting.set(++this.lastId, { request, resolve });
      this.transmit(this.lastId);
    });
  }

  /** As `request`, but any reply other than the one expected is thrown, as an error with the server's sentence. */
  async ask<Case extends Body["case"]>(request: Request, expected: Case): Promise<ValueOf<Case>> {
    const reply = await this.request(request);
    if (reply.case !== expected) throw errorOf(reply);
    return reply.value as ValueOf<Case>;
  }

  private connect(): void {
    this.drop();
    this.helloSent = {};
    const socket = new WebSocket(`${pageUrl.replace(/^http/, "ws")}/ws`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.helloSent = { ...this.hello(), ...this.pass?.hello() };
      this.send(helloId, { case: "hello", value: this.helloSent });
    };
    socket.onclose = () => this.lost();
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      batch(() => this.received(fromBinary(this.schemas.server, new Uint8Array(data))));
    };
    this.socket = socket;
    this.silentPeriods = 0;
    this.watchSilence();
  }

  private drop(): void {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = undefined;
  }

  private lost(): void {
    this.drop();
    state.value = "reconnecting";
    for (const listener of this.listeners) listener.lost?.();
    // Jitter keeps a room full of phones from all coming back at the same moment.
    const pause = Math.min(firstPauseMs * 2 ** this.attempts++, longestPauseMs);
    this.timer = setTimeout(() => this.connect(), (pause * (1 + Math.random())) / 2);
  }

  private watchSilence(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (++this.silentPeriods >= 3) return this.lost();
      if (state.value === "online") this.send(pingId, { case: "ping", value: {} });
      this.watchSilence();
    }, silenceMs);
  }

  private send(id: number, body: Request): void {
    this.socket?.send(toBinary(this.schemas.client, create(this.schemas.client, { id, body })));
  }

  private transmit(id: number): void {
    const waiting = this.waiting.get(id);
    if (waiting && state.value === "online") this.send(id, waiting.request);
  }

  private received({ id, body }: ServerMessage): void {
    this.silentPeriods = 0;
    if (id === helloId) for (const listener of this.listeners) listener.greeted?.(this.helloSent);
    if (body.case === "heartbeat") this.send(pingId, { case: "ping", value: {} });
    else if (body.case === "goodbye" && body.value.reconnect) this.lost();
    else if (body.case === "goodbye" || (id === helloId && body.case === "error")) this.turnedAway(body.value);
    else if (body.case === "welcome") this.welcomed(body.value);
    else if (id === 0) for (const listener of this.listeners) listener.event?.(body);
    else if (body.case === "error" && body.value.code === ErrorCode.RATE_LIMITED) {
      const socket = this.socket;
      setTimeout(() => this.socket === socket && this.transmit(id), ratePauseMs);
    } else {
      this.waiting.get(id)?.resolve(body);
      this.waiting.delete(id);
    }
  }

  private welcomed(reply: Welcome): void {
    welcome.value = reply;
    this.attempts = 0;
    for (const listener of this.listeners) listener.welcomed?.(reply);
    state.value = "online";
    for (const id of this.waiting.keys()) this.transmit(id);
  }

  private turnedAway(why: Refusal): void {
    if (why.code === ErrorCode.FORBIDDEN && this.helloSent.consoleToken) {
      this.pass?.refused(this.helloSent, why.message);
      welcome.value &&= { ...welcome.value, consoleSession: undefined };
      return this.open(this.hello);
    }
    this.close();
    for (const listener of this.listeners) listener.turnedAway?.(why);
  }
}

export function errorOf(reply: Body): Error {
  return new Error(reply.case === "error" ? reply.value.message : "the server's reply was not the one expected");
}

export const session = new Session();
