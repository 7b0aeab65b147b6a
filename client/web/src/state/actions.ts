// What the person asks the server to do. An action is refused while the server is out of reach, and is shown as
// waiting until it is answered, so that none takes effect long afterwards without a sign of it.
import { errorOf, session, type Body, type Request } from "../net/session";
import { complain } from "./notices";
import { SignalMap } from "./signal_map";

/** What is being done, such as "Resigning", by its request. */
export const waitingActions = new SignalMap<string, string>();

export const outOfReach = "The server is out of reach, so nothing was done. Try again when it is back.";

/** Not while the first connection is being made, or one under another name. */
export const isOutOfReach = (): boolean => session.state === "reconnecting";

/** Gives the server's reply, or nothing if the action is refused here or is waiting already. */
export async function tryTo(doing: string, request: Request): Promise<Body | undefined> {
  const key = JSON.stringify(request);
  if (waitingActions.get(key)) return undefined;
  if (isOutOfReach()) {
    complain(outOfReach);
    return undefined;
  }
  waitingActions.set(key, doing);
  const reply = await session.request(request);
  waitingActions.delete(key);
  return reply;
}

/** The same, and the server's refusal is shown too. */
export async function act(doing: string, request: Request): Promise<Body | undefined> {
  const reply = await tryTo(doing, request);
  if (reply?.case !== "error") return reply;
  complain(errorOf(reply));
  return undefined;
}
