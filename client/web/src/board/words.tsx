// The words: the opponent's at the top, the reader's at the bottom, and between them those that are open to both.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { plain, type Entry, type WordSet } from "../dictionary";
import { classes, Search } from "../parts/common";
import { Icon } from "../parts/icons";
import { other } from "../rules";
import { wordsLoaded } from "../state/matches";
import { count, number } from "../text";
import { bandsOf, type Band, type BandKind } from "./bands";
import { MoreBelow } from "./more";
import { effectLooks, type Pointing } from "./pile";
import { nameOf, type Scene } from "./scene";

/** A list up to this long is shown whole. A longer one comes in pages, with a search. */
const pageSize = 60;

interface WordProps {
  scene: Scene;
  pointing: Pointing;
  look: string;
  entry: Entry;
  set: WordSet;
}

function Word({ scene, pointing, look, entry, set }: WordProps): JSX.Element {
  const { pile } = scene.match;
  const { owners, places } = scene.position;
  const missing = set.needs.filter((letter) => owners[letter] === undefined);
  const made = look !== "dead" && missing.length === 0;
  const open = look !== "dead" && !made;
  const effect = pointing.effects?.on(set);
  const letters = Array.from(entry.letters);
  const spelled = Array.from(entry.spelling);
  // The marks go on the spelling if it has a character for each tile, as "été" has. Otherwise the tiles follow it.
  const aligned = spelled.length === letters.length && entry.plain === plain(entry.letters);
  const marked = (aligned ? spelled : letters).map((character, place) => {
    const letter = pile.indexOf(letters[place] ?? "");
    const held = owners[letter] !== undefined;
    const marks = { held, offered: !held && (places[letter] ?? 2) < 2, pointed: letter === pointing.letter };
    return (
      <span key={place} class={classes(marks)}>
        {character}
      </span>
    );
  });
  return (
    <li
      class={classes({ word: true, [look]: true, made, [effect ?? ""]: effect })}
      data-glide={look === "dead" ? undefined : `${set.index} ${entry.spelling}`}
    >
      <bdi class={aligned ? undefined : "spelling"}>{open && aligned ? marked : entry.spelling}</bdi>
      {open && !aligned && <bdi class="needs">{marked}</bdi>}
      <small>
        <span class="sr">, points: </span>
        {number(entry.score)}
      </small>
      <span class="sr">{made ? ", made" : open && `, needs ${missing.map((letter) => pile[letter]).join(" ")}`}</span>
      {effect && (
        <i class={`badge ${effect}`}>
          <Icon name={effectLooks[effect].icon} />
        </i>
      )}
    </li>
  );
}

export function Words({ scene, pointing, over }: { scene: Scene; pointing: Pointing; over: boolean }): JSX.Element {
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(pageSize);
  const { words, near, match } = scene;
  const total = match.dictionary?.entries.length ?? match.terms.deal?.wordCount ?? 0;
  const long = total > pageSize;
  const wanted = plain(search.trim());
  const bands = useMemo(
    () => words && bandsOf(words, { near, madeApart: over || long, over, wanted, limit }),
    [words, near, over, long, wanted, limit],
  );
  const unshown = bands?.reduce((sum, { size, shown }) => sum + size - shown.length, 0) ?? 0;

  // Words are shown in the case of their tiles, unless the browser would make other letters of them.
  const capitals = match.pile.every((letter) => letter !== letter.toLowerCase() && !"İẞ".includes(letter));
  const titles: Record<BandKind, string> = {
    farMade: `${nameOf(scene, other(near))} made`,
    far: `Only for ${match.names[other(near)]}`,
    both: "Open to both",
    near: `Only for ${scene.you === undefined ? match.names[near] : "you"}`,
    nearMade: `${nameOf(scene, near)} made`,
    dead: over ? "Not made" : "Out of play",
  };
  const drawBand = ({ kind, size, shown }: Band): JSX.Element => {
    const look = kind.replace("Made", "");
    const counted = long || over || kind === "dead";
    const title = titles[kind] + (counted ? `${look === kind ? ":" : ""} ${count(size, "word")}` : "");
    const list = (
      <ul aria-label={titles[kind]}>
        {shown.map(({ entry, set }, place) => (
          <Word key={`${set.index} ${place}`} {...{ scene, pointing, look, entry, set }} />
        ))}
      </ul>
    );
    return kind === "dead" && !wanted ? (
      <details key={kind} class="band dead">
        <summary>{title}</summary>
        {list}
      </details>
    ) : (
      <div key={kind} class={`band ${look}`}>
        <h3>{title}</h3>
        {list}
      </div>
    );
  };

  return (
    <section class={classes({ card: true, words: true, capitals, many: long })} aria-labelledby="words" tabIndex={0}>
      <header>
        <h2 id="words">
          {over ? "The words" : total === 1 ? "Only this word scores." : `Only these ${count(total, "word")} score.`}
        </h2>{" "}
        {!over && <span>Letters are not used up.</span>}
      </header>
      {words && long && <Search label="Find a word" onChange={setSearch} />}
      {bands ? bands.map(drawBand) : <progress aria-label="Loading the words" max={total} value={wordsLoaded.value} />}
      {bands?.length === 0 && <p class="empty">No word fits.</p>}
      {unshown > 0 && (
        <button onClick={() => setLimit(limit + 3 * pageSize)}>Show more ({count(unshown, "word")} left)</button>
      )}
      <MoreBelow />
    </section>
  );
}
