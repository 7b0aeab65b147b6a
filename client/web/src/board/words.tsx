// The word list: each word's points, who has made it, who still can, and which letters they lack.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Waiting, classes } from "../parts/common";
import { Icon } from "../parts/icons";
import { effectKinds, other, type EffectKind, type Reach, type Seat, type WordState } from "../rules";
import { count, number } from "../text";
import { effectLooks, type Pointing } from "./pile";
import { isMixed, nameOf, sideOf, type Scene } from "./scene";

/** A list up to this long is shown whole, dearest first. A longer one comes in pages, nearest first, with a search. */
const pageSize = 60;

const isMade = ({ reach }: WordState): boolean => reach.some((missing) => missing?.length === 0);
const isOpen = ({ reach }: WordState): boolean => reach.some((missing) => missing?.length);
const isYours = ({ reach }: WordState, near: Seat): boolean => reach[near] !== undefined;
const filters = { All: () => true, Yours: isYours, Open: isOpen, Made: isMade };
type Filter = keyof typeof filters;

const plain = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function arrange(words: WordState[], filter: Filter, wanted: string, near: Seat): WordState[] {
  const long = words.length > pageSize;
  const group = (word: WordState): number => {
    if (!isOpen(word)) return isMade(word) ? (long ? 100 : 0) : 101;
    const reach = filter === "Yours" ? [word.reach[near]] : word.reach;
    return long ? Math.min(...reach.map((missing) => missing?.length ?? 99)) : 0;
  };
  return words
    .filter((word) => filters[filter](word, near) && (!wanted || plain(word.entry.spelling).includes(wanted)))
    .map((word) => ({ word, group: wanted && plain(word.entry.spelling) === wanted ? -1 : group(word) }))
    .sort((a, b) => a.group - b.group || b.word.entry.score - a.word.entry.score)
    .map(({ word }) => word);
}

function Cell(props: { scene: Scene; seat: Seat; reach: Reach; effect?: EffectKind; pointed?: number }): JSX.Element {
  const { scene, reach, effect } = props;
  return (
    <td class={classes({ [sideOf(scene, props.seat)]: true, [effect ?? ""]: effect })}>
      {reach === undefined ? (
        <span class="none">
          <span aria-hidden="true">–</span>
          <span class="sr">cannot</span>
        </span>
      ) : reach.length === 0 ? (
        <span class="made">
          <Icon name="check" />
          made
        </span>
      ) : (
        <span class="missing">
          <span class="sr">needs </span>
          {reach.map((letter) => (
            <span
              key={letter}
              class={classes({ offered: scene.position.left.indexOf(letter) < 2, pointed: letter === props.pointed })}
            >
              {scene.match.pile[letter]}
            </span>
          ))}
          {effect && <Icon name={effectLooks[effect].icon} />}
        </span>
      )}
    </td>
  );
}

export function Words({ scene, pointing }: { scene: Scene; pointing: Pointing }): JSX.Element {
  const [filter, setFilter] = useState<Filter>("All");
  const [wanted, setWanted] = useState("");
  const [limit, setLimit] = useState(pageSize);
  const { words, near } = scene;
  const rows = useMemo(
    () => words && arrange(words, filter, plain(wanted.trim()), near),
    [words, filter, wanted, near],
  );
  const effects = useMemo(
    () => effectKinds.map((kind) => ({ kind, entries: new Set(pointing.effects?.[kind]) })),
    [pointing.effects],
  );
  const effectOn = ({ entry }: WordState, seat: Seat): EffectKind | undefined =>
    effects.find(({ kind, entries }) => (kind === "denies") === (seat !== pointing.seat) && entries.has(entry))?.kind;
  const offered: Filter[] = ["All", scene.you === undefined ? "Open" : "Yours", "Made"];
  const columns = [scene.near, other(scene.near)];

  return (
    <section class={classes({ card: true, words: true, mixed: isMixed(scene.match.pile) })} aria-labelledby="words">
      <div class="heading">
        <h2 id="words">{count(words?.length ?? scene.match.terms.deal?.wordCount ?? 0, "word")}</h2>
        <div class="segments" role="group" aria-label="Which words to show">
          {offered.map((name) => (
            <button key={name} aria-pressed={name === filter} onClick={() => setFilter(name)}>
              {name}
            </button>
          ))}
        </div>
      </div>
      {words && words.length > pageSize && (
        <input
          type="search"
          aria-label="Find a word"
          placeholder="Find a word"
          onInput={(event) => setWanted(event.currentTarget.value)}
        />
      )}
      {rows ? (
        <table>
          <thead>
            <tr>
              <th class="word">Word</th>
              <th class="points">
                <abbr title="Points">Pts</abbr>
              </th>
              {columns.map((seat) => (
                <th key={seat} class={sideOf(scene, seat)}>
                  <bdi>{nameOf(scene, seat)}</bdi>{" "}
                  {scene.position.left.length > 0 && (seat === scene.you ? "need" : "needs")}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, limit).map((word) => (
              <tr key={word.entry.index} class={classes({ dead: !isOpen(word) && !isMade(word) })}>
                <th class="word" scope="row">
                  <bdi>{word.entry.spelling}</bdi>
                </th>
                <td class="points">{number(word.entry.score)}</td>
                {columns.map((seat) => (
                  <Cell
                    key={seat}
                    scene={scene}
                    seat={seat}
                    reach={word.reach[seat]}
                    effect={effectOn(word, seat)}
                    pointed={pointing.letter}
                  />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <Waiting />
      )}
      {rows?.length === 0 && <p class="empty">No word fits.</p>}
      {rows && rows.length > limit && (
        <button onClick={() => setLimit(limit + 3 * pageSize)}>
          Show more ({count(rows.length - limit, "word")} left)
        </button>
      )}
    </section>
  );
}
