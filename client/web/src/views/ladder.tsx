// The ladder: every hosted program by its rating, the ratings over time, and the final.
import type { Ladder, LadderEntry, Language } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useAnswer, useTitle } from "../hooks";
import { RatingChart, mostLines } from "../ladder/chart";
import { FinalCard } from "../ladder/final";
import { challengeHosted, refreshMs, useLadder, useLanguages } from "../ladder/requests";
import { authorPath, gameCount, languageName, troubleOf } from "../ladder/text";
import { session } from "../net/session";
import { Card, classes, Problem, RankingHead, Waiting } from "../parts/common";
import { ownName } from "../state/account";
import { clockName, count, date, dotted, number } from "../text";

function Line({ entry, languages, idle }: { entry: LadderEntry; languages?: Language[]; idle: boolean }): JSX.Element {
  const { rank, name, rating, games } = entry;
  const anchor = rank === 0;
  const language = languageName(languages, entry.language);
  // With no worker at all, the view says that once.
  const trouble = idle ? "" : troubleOf({ number: entry.version, trouble: entry.trouble });
  return (
    <tr class={classes({ anchor, own: !anchor && name === ownName(), leader: rank === 1 })}>
      <td class="rank">{!anchor && <span>{rank}</span>}</td>
      <th class="who" scope="row">
        {anchor ? (
          entry.player
        ) : (
          <>
            <span class="player">
              <a href={authorPath(name)} dir="auto">
                {name}
              </a>
              <span class="rating">v{entry.version}</span>
              {!entry.settled && !entry.trouble && <span class="tag extra">playing</span>}
            </span>
            <small class="faulty trouble">{trouble}</small>
            <small class="narrow-only">
              {language} · {count(gameCount(games), "game")} · {count(games?.faults ?? 0, "fault")}
            </small>
          </>
        )}
      </th>
      <td class="points">
        {rating && number(rating.value)} <small class="interval">{!anchor && `±${rating?.interval ?? 0}`}</small>
      </td>
      <td class="extra words-cell">{language}</td>
      <td class="extra">{gameCount(games)}</td>
      <td class={classes({ extra: true, faulty: games?.faults })}>{!anchor && games?.faults}</td>
      <td>
        {!anchor && (
          <button onClick={() => challengeHosted(name)} aria-label={`Play ${name}’s program`}>
            Play
          </button>
        )}
      </td>
    </tr>
  );
}

function Table({ ladder }: { ladder: Ladder }): JSX.Element {
  const languages = useLanguages(ladder);
  const lines = [...ladder.entries, ...ladder.anchors].sort((a, b) => (b.rating?.value ?? 0) - (a.rating?.value ?? 0));
  return (
    <table class="ranking ladder">
      <RankingHead>
        <th class="who">Author</th>
        <th class="rating-head">Rating</th>
        <th class="extra words-cell">Language</th>
        <th class="extra">Games</th>
        <th class="extra">Faults</th>
        <th>
          <span class="sr">Challenge</span>
        </th>
      </RankingHead>
      <tbody>
        {lines.map((entry) => (
          <Line key={entry.player} entry={entry} languages={languages} idle={ladder.slots === 0} />
        ))}
      </tbody>
    </table>
  );
}

/** The best authors, and the reader if they are one. */
function OverTime({ ladder }: { ladder: Ladder }): JSX.Element {
  const names = ladder.entries.map(({ name }) => name);
  const own = names.slice(mostLines).filter((name) => name === ownName());
  // By name, so that a line keeps its colour when ranks change.
  const authors = [...names.slice(0, mostLines - own.length), ...own].sort();
  const ask = () => session.ask({ case: "getLadderHistory", value: { authors } }, "ladderHistory");
  const { value, problem } = useAnswer(ask, authors.join(" "), 3 * refreshMs);
  return (
    <Card title="Ratings over time">
      {value ? <RatingChart series={value.series} /> : <Waiting problem={problem} />}
    </Card>
  );
}

export function LadderView(): JSX.Element {
  useTitle("Ladder");
  const { value: ladder, problem } = useLadder();
  if (!ladder) return problem ? <Problem title="No ladder">{problem}</Problem> : <Waiting />;

  const frozen = ladder.freezeAt <= Date.now() / 1000;
  const facts = [
    `${count(ladder.deal?.letters ?? 0, "letter")} a deal`,
    `${clockName(ladder.timeControl)} of CPU time`,
    `${count(ladder.games, "game")} played`,
    ladder.freezeAt && `entries for the final ${frozen ? "were" : "will be"} frozen on ${date(ladder.freezeAt)}`,
  ];
  return (
    <div class="stack ladder-view">
      <div class="heading">
        <h1>Ladder</h1>
        <a class="button primary" href="/submit">
          Hand in a program
        </a>
      </div>
      <p class="note">{dotted(facts)}</p>
      {ladder.slots === 0 && (
        <p class="banner warning">No worker is connected, so no program is built or played now.</p>
      )}
      {ladder.finals > 0 && (
        <FinalCard
          finals={ladder.finals}
          tools={({ tournament }) => <a href={`/tournament/${tournament?.tournamentId ?? 0}`}>The final’s games</a>}
        />
      )}
      <section class="card" aria-label="Ranks">
        {ladder.entries.length === 0 && (
          <p class="empty">Nobody is on the ladder yet. The first plays these anchors.</p>
        )}
        <Table ladder={ladder} />
        <p class="note">
          Ratings rest on pairs: two games on one deal, won by the greater sum of scores. The true strength lies within
          a rating’s ± interval 95 times in 100. Anchors are the server’s engine at fixed strengths. A fault is a game
          lost on time, by a crash or by a wrong answer.
        </p>
      </section>
      {ladder.entries.length > 0 && <OverTime ladder={ladder} />}
    </div>
  );
}
