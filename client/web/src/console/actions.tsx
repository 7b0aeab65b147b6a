// How the console asks and acts: answers that are fetched again after each action, and the dialog that asks first.
import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAnswer, type Answer } from "../hooks";
import { session } from "../net/session";
import "../net/whole_schema";
import { Refusal } from "../parts/common";
import { Modal } from "../parts/modal";
import { randomHex } from "../state/identity";
import { complain, explain } from "../state/notices";
import { Form } from "./fields";

export const refreshMs = 2000;
/** For this long a question takes no yes, or the second tap of two would answer the question that the first one opened. */
const unarmedMs = 500;
/** An action that is over by then shows no sign of its work, which would only move the buttons about. */
const unnoticedMs = 400;

const actionsDone = signal(0);

/** As `useAnswer`, and again after each of the console's actions. */
export const useFresh = <T,>(ask: () => Promise<T>, everyMs?: number, key: string | number = ""): Answer<T> =>
  useAnswer(ask, `${actionsDone.value} ${key}`, everyMs);

/** Runs one action at a time, so that a second tap does nothing. */
export function useAction(onProblem: (problem: unknown) => void = complain) {
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  const run = (action: () => Promise<unknown>): void => {
    if (running.current) return;
    // Or it would be carried out whenever the server came back, long after the host had given up.
    if (session.state !== "online") return onProblem("the server is out of reach; try again when it is back");
    running.current = true;
    setBusy(true);
    void action()
      .catch(onProblem)
      .finally(() => {
        running.current = false;
        setBusy(false);
        actionsDone.value++;
      });
  };
  return { busy, run };
}

/** An action that takes long may `say` how far it has got. */
export function ActionButton(props: {
  label: string;
  look?: string;
  action: (say: (progress: string) => void) => Promise<unknown>;
}): JSX.Element {
  const { busy, run } = useAction();
  const [progress, setProgress] = useState<string>();
  const act = (): Promise<unknown> => {
    const slow = setTimeout(() => setProgress((said) => said ?? "Working…"), unnoticedMs);
    return props.action(setProgress).finally(() => {
      clearTimeout(slow);
      setProgress(undefined);
    });
  };
  return (
    <>
      <button type="button" class={props.look} aria-disabled={busy} onClick={() => run(act)}>
        {props.label}
      </button>
      {progress && <small class="loading"> {progress}</small>}
    </>
  );
}

export interface Question {
  title: string;
  body: ComponentChildren;
  /** The button that goes ahead. Without it, the dialog only tells. */
  yes?: string;
  harmless?: boolean;
  /** A refusal shows in the dialog, which stays open. It may ask another question. Each try has the same `key`. */
  action?: (form: FormData, key: string) => Promise<unknown>;
}

const open = signal<Question>();

export function ask(question: Question | undefined): void {
  open.value = question;
}

/** Unless `yes` is given, the label also goes on the button that goes ahead. */
export function AskButton({ label, about, ...question }: Question & { label: string; about?: string }): JSX.Element {
  return (
    <button type="button" onClick={() => ask({ yes: question.action && label, ...question })}>
      {label}
      {about && <span class="sr"> {about}</span>}
    </button>
  );
}

function Dialog({ question }: { question: Question }): JSX.Element {
  const [problem, setProblem] = useState<string>();
  const [armed, setArmed] = useState(!!question.harmless);
  const [key] = useState(() => randomHex(8));
  const isOpen = (): boolean => open.value === question;
  const { busy, run } = useAction((why) => (isOpen() ? setProblem(explain(why)) : complain(why)));
  useLayoutEffect(() => {
    const arming = setTimeout(() => setArmed(true), unarmedMs);
    return () => clearTimeout(arming);
  }, []);
  const answer = async (form: FormData): Promise<void> => {
    await question.action?.(form, key);
    if (isOpen()) ask(undefined);
  };
  // Enter, held or pressed twice, must not answer yes.
  const focus = "input:not([readonly]), .leave";
  return (
    <Modal title={question.title} look="asking" focus={focus} bare onClose={() => ask(undefined)}>
      <Form onSend={(form) => armed && run(() => answer(form))}>
        {typeof question.body === "string" ? <p>{question.body}</p> : question.body}
        <Refusal problem={problem} />
        <div class="buttons">
          {question.yes && (
            <button class={question.harmless ? "primary" : "danger"} aria-disabled={busy || !armed}>
              {question.yes}
            </button>
          )}
          <button type="button" class="leave" onClick={() => ask(undefined)}>
            {question.yes && !busy ? "Cancel" : "Close"}
          </button>
          {busy && <small class="loading">Working…</small>}
        </div>
      </Form>
    </Modal>
  );
}

/** A question does not outlast the section that asked it. */
export function Questions(): JSX.Element | null {
  useLayoutEffect(() => () => ask(undefined), []);
  return open.value ? <Dialog key={open.value} question={open.value} /> : null;
}
