// The console's form fields. A form is read when it is sent, so its fields keep their own values.
import type { ComponentChildren, InputHTMLAttributes, JSX } from "preact";
import { useId } from "preact/hooks";
import { optionsOf, type Option } from "../parts/common";
import { sentence } from "../text";

export function Form(props: { onSend: (form: FormData) => unknown; children: ComponentChildren }): JSX.Element {
  const submit = (event: Event & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    props.onSend(new FormData(event.currentTarget));
  };
  return <form onSubmit={submit}>{props.children}</form>;
}

type FieldProps = {
  label: string;
  name: string;
  initial?: string | number;
  type?: "text" | "number" | "date" | "datetime-local";
} & Pick<InputHTMLAttributes, "required" | "min" | "max" | "step" | "maxLength" | "placeholder" | "pattern">;

/** Keeps what is typed within the schema's 32 bits. The server has narrower limits, and names them. */
export const whole = { type: "number", min: 1, max: 1_000_000 } as const;

export function Field({ label, initial, ...input }: FieldProps): JSX.Element {
  return (
    <label>
      {label}
      <input autocomplete="off" autocapitalize="none" defaultValue={String(initial ?? "")} {...input} />
    </label>
  );
}

export function Choice(props: {
  label: string;
  name: string;
  initial: string | number;
  options: Option[];
  onChange?: (value: string) => void;
}): JSX.Element {
  const id = useId();
  return (
    <div>
      <label for={id}>{props.label}</label>
      <select id={id} name={props.name} onChange={(event) => props.onChange?.(event.currentTarget.value)}>
        {optionsOf(props.options, props.initial)}
      </select>
    </div>
  );
}

export function Check(props: { label: string; name: string; value?: string; initial?: boolean }): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" name={props.name} value={props.value ?? "yes"} defaultChecked={props.initial} />
      {props.label}
    </label>
  );
}

export function Notices({ notices }: { notices: string[] }): JSX.Element | null {
  if (notices.length === 0) return null;
  return (
    <ul class="caution notices">
      {notices.map((notice, place) => (
        <li key={place}>{sentence(notice)}</li>
      ))}
    </ul>
  );
}

export const textsIn = (form: FormData, name: string): string[] =>
  form.getAll(name).filter((value) => typeof value === "string");
export const textIn = (form: FormData, name: string): string => textsIn(form, name)[0]?.trim() ?? "";

/** Nothing for a field that is empty, or not in the form. The result is whole, after `scale`. */
export const numberIn = (form: FormData, name: string, scale = 1): number | undefined =>
  textIn(form, name) ? Math.round(Number(textIn(form, name)) * scale) : undefined;

/** In seconds since 1970, from a field of the browser's own time zone; 0 if it is empty. */
export function dateIn(form: FormData, name: string): number {
  const text = textIn(form, name);
  if (!text) return 0;
  // A date alone would be taken for UTC.
  const seconds = Math.floor(new Date(text.includes("T") ? text : `${text}T00:00`).getTime() / 1000);
  if (!(seconds > 0 && seconds < 2 ** 32)) throw new Error("the date must be between 1970 and 2105");
  return seconds;
}

/** The value of a field of the type datetime-local; empty for 0. */
export function localTime(seconds: number): string {
  if (seconds === 0) return "";
  const offsetMs = new Date(seconds * 1000).getTimezoneOffset() * 60_000;
  return new Date(seconds * 1000 - offsetMs).toISOString().slice(0, 16);
}

/** A row that opens to show what the host can do about it. */
export function Managed(props: { summary: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <li>
      <details class="managed">
        <summary class="row">
          {props.summary}
          <span class="action">Manage</span>
        </summary>
        <div class="buttons row-tools">{props.children}</div>
      </details>
    </li>
  );
}

/** Under a list that comes in pages, latest first. A cursor is 0 where there is no such page. */
export function Pager(props: { of: string; at: number; older?: number; onTurn: (to: number) => void }): JSX.Element {
  const { of, at, older = 0, onTurn } = props;
  return (
    <div class="buttons">
      {at > 0 && <button onClick={() => onTurn(0)}>Latest {of}</button>}
      {older > 0 && <button onClick={() => onTurn(older)}>Older {of}</button>}
    </div>
  );
}
