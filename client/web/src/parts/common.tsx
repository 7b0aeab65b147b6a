// Small pieces that several views use.
import { EndReason, type MatchSummary, type Player } from "@proto/match_pb";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useEvent, useTitle } from "../hooks";
import { other, seats, type BySeat } from "../rules";
import { isSpoiler } from "../state/daily";
import { complain, tell } from "../state/notices";
import { playerPath } from "../state/router";
import { isHouse } from "../state/settings";
import {
  clockName,
  count,
  date,
  dotted,
  rating,
  ratingChange,
  scoreline,
  seatFromWire,
  signed,
  stakes,
  verdict,
} from "../text";
import { Icon, type IconName } from "./icons";

export function classes(names: Record<string, unknown>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

export function PlayerName({ player, rated }: { player: Player | undefined; rated?: boolean }): JSX.Element | null {
  if (!player) return null;
  return (
    <span class="player">
      <a href={playerPath(player.name)} dir="auto">
        {player.name}
      </a>
      {player.bot && !isHouse(player.name) && <span class="tag">bot</span>}
      {rated && <span class="rating">{rating(player)}</span>}
    </span>
  );
}

export function Problem({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  useTitle(title);
  return (
    <section class="card narrow">
      <h1>{title}</h1>
      <p role="alert">{children}</p>
      <a class="button" href="/">
        Go to the lobby
      </a>
    </section>
  );
}

export function Refusal({ problem }: { problem: string | undefined }): JSX.Element | null {
  return problem ? (
    <p class="problem" role="alert">
      {problem}
    </p>
  ) : null;
}

/** Stands in for an answer that has not come, or is a refusal. */
export function Waiting({ problem }: { problem?: string }): JSX.Element {
  return problem ? <Refusal problem={problem} /> : <p class="empty loading">Loading…</p>;
}

export function Card(props: {
  title: string;
  look?: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  const id = useId();
  return (
    <section class={`card ${props.look ?? ""}`} aria-labelledby={id}>
      <div class="heading">
        <h2 id={id}>{props.title}</h2>
        {props.tools}
      </div>
      {props.children}
    </section>
  );
}

/** Until there are children, it waits. */
export function Rows(props: { children: JSX.Element[] | undefined; problem?: string; empty?: string }): JSX.Element {
  const { children, problem, empty } = props;
  if (!children) return <Waiting problem={problem} />;
  return (
    <>
      <ul class="rows">{children}</ul>
      {children.length === 0 && empty && <p class="empty">{empty}</p>}
    </>
  );
}

/** A text is a bold name. The children go at the right, and with `href` the whole row is a link. */
export function Row(props: {
  name: ComponentChildren;
  note?: ComponentChildren;
  href?: string;
  children?: ComponentChildren;
}): JSX.Element {
  const { name, note, href, children } = props;
  const content = (
    <>
      <span class="grow">
        {typeof name === "string" ? <b dir="auto">{name}</b> : name}
        <small>{note}</small>
      </span>
      {children}
    </>
  );
  return href ? (
    <li>
      <a class="row" href={href}>
        {content}
      </a>
    </li>
  ) : (
    <li class="row">{content}</li>
  );
}

export type Option = [value: string | number, label: string];

/** `initial` is for a select that keeps its own value. */
export function optionsOf(options: Option[], initial?: Option[0]): JSX.Element[] {
  return options.map(([value, label]) => (
    <option key={value} value={value} {...{ defaultSelected: value === initial }}>
      {label}
    </option>
  ));
}

export function Search(props: { label: string; hint?: string; onChange: (text: string) => void }): JSX.Element {
  const { label, hint = label, onChange } = props;
  return <input type="search" aria-label={label} placeholder={hint} onInput={(e) => onChange(e.currentTarget.value)} />;
}

/** Over plain HTTP there is no `navigator.clipboard`, but copying a selection still works. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const focused = document.activeElement;
    const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "sr" });
    // Everything outside an open dialog is inert.
    (focused?.closest("dialog") ?? document.body).append(field);
    field.select();
    field.setSelectionRange(0, text.length);
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    const copied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    return copied;
  }
}

export function CopyButton({ text, label, look }: { text?: string; label?: string; look?: string }): JSX.Element {
  const [done, setDone] = useState(false);
  const press = async (): Promise<void> => {
    const wanted = text ?? location.href;
    if (!(await copy(wanted))) return complain(`this browser will not copy; select it by hand: ${wanted}`);
    setDone(true);
    if (!look) tell("The link is copied.");
  };
  return (
    <button type="button" class={look ?? "quiet"} onClick={() => void press()} onBlur={() => setDone(false)}>
      <Icon name={done ? "check" : "link"} />
      <span aria-live="polite">{done && look ? "Copied" : (label ?? "Copy link")}</span>
    </button>
  );
}

/**
 * A button for what cannot be undone: it asks once more. The question opens clear of the button, so that a double tap
 * does not answer it. Any press elsewhere takes it back, and so does a change of `about`.
 */
export function Confirm(props: {
  label: string;
  icon?: IconName;
  about?: unknown;
  onConfirm: () => void;
}): JSX.Element {
  const [asking, setAsking] = useState(false);
  useLayoutEffect(() => setAsking(false), [props.about]);
  const whole = useRef<HTMLSpanElement>(null);
  const question = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (!question.current) return;
    const overhang = question.current.getBoundingClientRect().right + 8 - document.documentElement.clientWidth;
    question.current.style.left = `${-Math.max(0, overhang)}px`;
  }, [asking]);
  useEvent("pointerdown", ({ target }) => whole.current?.contains(target as Node) || setAsking(false));
  useEvent("keydown", ({ key }) => key === "Escape" && setAsking(false));
  const answer = (yes: boolean): void => {
    setAsking(false);
    whole.current?.querySelector("button")?.focus();
    if (yes) props.onConfirm();
  };
  return (
    <span class="confirm" ref={whole}>
      <button class="quiet" aria-expanded={asking} onClick={() => setAsking(true)}>
        {props.icon && <Icon name={props.icon} />}
        {props.label}
      </button>
      {asking && (
        <span class="question" ref={question} role="group" aria-label={`${props.label}?`}>
          <button onClick={() => answer(false)}>No</button>
          <button class="danger" onClick={() => answer(true)}>
            Yes, {props.label.toLowerCase()}
          </button>
        </span>
      )}
    </span>
  );
}

/** A match in a list, told from the side of `player` if they are in it. */
function MatchRow({ match, player, replay }: { match: MatchSummary; player?: string; replay?: boolean }): JSX.Element {
  const { outcome } = match;
  const names: BySeat<string> = [match.first?.name ?? "", match.second?.name ?? ""];
  const own = seats.find((seat) => names[seat] === player);
  const near = own ?? 0;
  const winner = outcome && seatFromWire(outcome.winner);
  const tallies = [outcome?.first, outcome?.second];
  const change = own === undefined ? 0 : ratingChange(tallies[own]);
  const told = outcome && verdict(outcome, names);
  const result = own === undefined || winner === undefined ? told?.headline : winner === own ? "Won" : "Lost";
  const facts = [
    outcome ? date(match.startedAt) : `move ${Math.min(match.plies + 1, match.letters)} of ${match.letters}`,
    outcome && count(match.letters, "letter"),
    match.daily ? "daily deal" : clockName(match.timeControl),
    match.rated && stakes(true, match.first) + (change ? ` ${signed(change)}` : ""),
    told?.reason.slice(0, -1),
    outcome?.annulment && "annulled",
  ];
  // A match between bots may be over before its link is pressed, so a live one is played back too.
  const path =
    replay || !outcome ? `/match/${match.matchId}?replay` : `/${match.plies > 0 ? "review" : "match"}/${match.matchId}`;
  const name = (
    <b>
      <bdi>{names[near]}</bdi> <span class="versus">v</span> <bdi>{names[other(near)]}</bdi>
    </b>
  );
  return (
    <Row href={path} name={name} note={dotted(facts)}>
      {outcome ? (
        <span class={classes({ ending: true, won: own !== undefined && winner === own })}>
          {outcome.reason !== EndReason.ABORTED && (
            <b>{scoreline(tallies[near]?.score ?? 0, tallies[other(near)]?.score ?? 0)}</b>
          )}
          <small>{result}</small>
        </span>
      ) : (
        <span class="action">Watch</span>
      )}
    </Row>
  );
}

/** A finished match leads to its review or, with `replay`, is played back. */
export function MatchList(props: {
  matches?: MatchSummary[];
  player?: string;
  replay?: boolean;
  empty?: string;
}): JSX.Element {
  const { matches, empty, ...row } = props;
  const shown = matches?.filter((match) => !isSpoiler(match));
  return (
    <Rows empty={empty}>
      {shown?.map((match) => (
        <MatchRow key={match.matchId} match={match} {...row} />
      ))}
    </Rows>
  );
}

/** The head of a table of players who are ranked `by` a figure. Its children are further columns, or without `by` all but the rank. */
export function RankingHead({ by, children }: { by?: string; children?: ComponentChildren }): JSX.Element {
  return (
    <thead>
      <tr>
        <th class="rank">
          <span class="sr">Rank</span>
        </th>
        {by && <th class="who">Player</th>}
        {by && <th>{by}</th>}
        {by && (
          <th>
            <abbr title="Won, drawn, lost">W–D–L</abbr>
          </th>
        )}
        {children}
      </tr>
    </thead>
  );
}
