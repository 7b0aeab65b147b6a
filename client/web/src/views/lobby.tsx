// The lobby: a match in one click, and who and what else is here.
import type { Lobby } from "@proto/lobby_pb";
import { TournamentState } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useAnswer, useTitle } from "../hooks";
import { session } from "../net/session";
import { Card, classes, MatchList, PlayerName, Search, Waiting } from "../parts/common";
import { DailyCard } from "../parts/daily";
import { Icon, IconButton } from "../parts/icons";
import { KeepOffer, PlayingAs, SignIn } from "../parts/identity";
import { LatestMatches } from "../parts/latest";
import { LearnOffer, Rules } from "../parts/rules";
import { Settings, useChoices } from "../parts/settings";
import { TournamentList, listTournaments } from "../parts/tournament_list";
import { account, asPlayer, mustSignIn, ownName, resumePlaying } from "../state/account";
import { isSpoiler } from "../state/daily";
import { cancelInvitation, invitations } from "../state/invitations";
import { sawOnline } from "../state/notices";
import { accept } from "../state/offers";
import { choose, levels, offerMatch, seekMatch, setting } from "../state/settings";
import { count, offerTerms } from "../text";

const refreshMs = 2000;
const playersShown = 8;
const matchesShown = 6;

function House(): JSX.Element {
  const play = (level: string): void => {
    choose("level", level);
    offerMatch(`house-${level}`);
  };
  return (
    <section class="hero">
      <h1>Take a letter. Make the words.</h1>
      <p>A game for two, in two minutes, with nothing hidden.</p>
      <button class="play" onClick={() => play(setting("level"))}>
        Play now <small>against the {setting("level")} bot</small>
      </button>
      <div class="levels" role="group" aria-label="Play a bot at another level">
        {levels.map((level, rank) => (
          <button key={level} onClick={() => play(level)} aria-label={`Play the ${level} bot`}>
            <span class="pips">
              {levels.map((pip, place) => (
                <i key={pip} class={classes({ on: place <= rank })} style={{ height: 6 + 3 * place }} />
              ))}
            </span>
            {level}
          </button>
        ))}
      </div>
      <PlayingAs />
      {ownName() !== undefined && <KeepOffer />}
    </section>
  );
}

function Invitations(): JSX.Element | null {
  if (invitations.all.length === 0) return null;
  return (
    <Card title="Your open invitations">
      <ul class="rows">
        {invitations.all.map((offer) => (
          <li class="row" key={offer.offerId}>
            <small class="grow">{offerTerms(offer, true)}</small>
            <a class="button" href={`/invite/${offer.code}`}>
              Show link
            </a>
            <IconButton icon="cross" label="Cancel the invitation" onClick={() => void cancelInvitation(offer)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

async function askForLobby(): Promise<Lobby> {
  const lobby = await session.ask({ case: "getLobby", value: {} }, "lobby");
  for (const player of lobby.players) sawOnline(player.name);
  return lobby;
}

function Online({ lobby }: { lobby: Lobby }): JSX.Element {
  const [wanted, setWanted] = useState("");
  const others = lobby.players
    .map((player, place) => ({ player, matchId: lobby.playerMatches[place] ?? 0 }))
    .filter(({ player }) => player.name !== ownName())
    .sort((a, b) => Number(a.matchId > 0) - Number(b.matchId > 0));
  const found = others.filter(({ player }) => player.name.toLowerCase().includes(wanted.trim().toLowerCase()));
  const seeks = lobby.seeks.filter((offer) => offer.from?.name !== ownName());
  return (
    <>
      {(others.length > playersShown || wanted) && (
        <Search label="Find a player" hint={`Find among ${count(lobby.playerCount, "player")}`} onChange={setWanted} />
      )}
      <ul class="rows">
        {seeks.slice(0, playersShown).map((offer) => (
          <li class="row" key={offer.offerId}>
            <span class="grow">
              <PlayerName player={offer.from} rated />
              <small>wants a match: {offerTerms(offer)}</small>
            </span>
            <button class="primary" onClick={() => accept(offer)}>
              Play<span class="sr"> {offer.from?.name}</span>
            </button>
          </li>
        ))}
        {found.slice(0, playersShown).map(({ player, matchId }) => (
          <li class="row" key={player.name}>
            <span class="grow">
              <PlayerName player={player} rated />{" "}
              {matchId > 0 && (
                <a class="tag busy" href={`/match/${matchId}`} aria-label={`${player.name} is playing`}>
                  playing
                </a>
              )}
            </span>
            <button onClick={() => offerMatch(player.name)} aria-label={`Challenge ${player.name}`}>
              Challenge
            </button>
          </li>
        ))}
      </ul>
      {others.length === 0 && <p class="empty">Nobody else is here yet.</p>}
      {/* The list is the first page of a crowded server, so a name that is not in it may still be online. */}
      {found.length === 0 && wanted.trim() && (
        <button onClick={() => offerMatch(wanted.trim())}>Challenge {wanted}</button>
      )}
      {!account.playing.value && (
        <button class="link" onClick={() => asPlayer()}>
          Let others challenge me
        </button>
      )}
    </>
  );
}

export function LobbyView(): JSX.Element {
  useTitle("");
  useEffect(() => void resumePlaying(), []);
  const { value: lobby, problem } = useAnswer(askForLobby, 0, refreshMs);
  const live = lobby?.matches.filter((match) => !isSpoiler(match));
  const choices = useChoices();
  const tournaments = useAnswer(listTournaments, 0, 5 * refreshMs).value?.filter(
    (tournament) => tournament.state !== TournamentState.FINISHED,
  );
  const [allMatches, setAllMatches] = useState(false);
  return (
    <div class="lobby">
      <div class="stack">
        {mustSignIn() && !account.naming.value && (
          <Card title="Who are you?">
            <SignIn />
          </Card>
        )}
        <LearnOffer />
        <House />
        <DailyCard />
        <div class="ways">
          <button onClick={() => offerMatch()}>
            <Icon name="link" />
            <span>
              Invite a friend <small>Send them a link</small>
            </span>
          </button>
          <button onClick={seekMatch}>
            <Icon name="search" />
            <span>
              Find an opponent <small>{choices.counts ? "Rated" : "Unrated"}, against anyone</small>
            </span>
          </button>
        </div>
        <Invitations />
        <Settings choices={choices} />
        <Card title="Online">{lobby ? <Online lobby={lobby} /> : <Waiting problem={problem} />}</Card>
      </div>
      <div class="stack">
        <Rules />
        {tournaments && tournaments.length > 0 && (
          <Card title="Tournaments">
            <TournamentList tournaments={tournaments.slice(0, 3)} />
          </Card>
        )}
        <Card title="Live matches">
          <MatchList
            matches={live?.slice(0, allMatches ? undefined : matchesShown)}
            empty="No match is being played."
          />
          {lobby && live && live.length > matchesShown && !allMatches && (
            <button class="link" onClick={() => setAllMatches(true)}>
              Show more of the {lobby.matchCount}
            </button>
          )}
        </Card>
        <LatestMatches />
      </div>
    </div>
  );
}
