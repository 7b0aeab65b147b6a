// What surrounds every view: the header, banners about the connection and other matches, and toasts.
import type { JSX } from "preact";
import { session } from "../net/session";
import { moverAt } from "../rules";
import { account, asPlayer, connect, mustSignIn, openNaming, ownName, shownName } from "../state/account";
import { waitingActions } from "../state/actions";
import { isHost } from "../state/host";
import { signingOut } from "../state/identity";
import { waitingGuest } from "../state/invitations";
import { canWait, onBoard, ownSeat, playedHere } from "../state/matches";
import { dismiss, notices } from "../state/notices";
import { accept, cancel, challenges, decline, ownOffers, type OwnOffer } from "../state/offers";
import { route, type Route } from "../state/router";
import { isHouse } from "../state/settings";
import { savedInTab } from "../state/storage";
import { isDark, switchTheme } from "../state/theme";
import { replaysDue } from "../state/tournament";
import { count, offerTerms } from "../text";
import { classes } from "./common";
import { Icon, IconButton } from "./icons";
import { NextGameBanner, ReplayBanner } from "./next_game";

const sections: [path: string, label: string, views: Route["view"][], shown?: () => unknown][] = [
  ["/", "Play", ["lobby", "invite", "match"]],
  ["/tournaments", "Tournaments", ["tournaments", "tournament"]],
  ["/ladder", "Ladder", ["ladder", "submit", "author", "log"], () => session.welcome?.ladder],
  ["/leaderboard", "Leaderboard", ["leaderboard"]],
  ["/history", "History", ["history", "player", "review"]],
  ["/console", "Console", ["console"], isHost],
];

const stateNames = { connecting: "Connecting", online: "Connected", reconnecting: "Offline", closed: "Not connected" };

export function Header(): JSX.Element {
  const otherTheme = isDark.value ? "Light" : "Dark";
  const onlyWatching = session.state === "online" && session.welcome?.you && !account.playing.value;
  return (
    <header class={classes({ top: true, compact: ["match", "review", "learn"].includes(route.value.view) })}>
      <a class="brand" href="/" aria-label="Letterpile">
        <img src="/icon.svg" alt="" width={28} height={28} />
        <span>Letterpile</span>
      </a>
      <nav aria-label="Sections">
        {sections
          .filter(([, , , shown]) => !shown || shown())
          .map(([path, label, views]) => (
            <a key={path} href={path} aria-current={views.includes(route.value.view) ? "true" : undefined}>
              {label}
            </a>
          ))}
      </nav>
      <span class={`connection ${session.state}`} role="status">
        <span>{onlyWatching ? "Watching" : stateNames[session.state]}</span>
      </span>
      {!account.locked.value && (
        <button
          class="quiet me"
          onClick={openNaming}
          aria-label={mustSignIn() ? undefined : `Your name: ${shownName()}`}
        >
          <Icon name="person" />
          <bdi>{mustSignIn() ? "Sign in" : shownName()}</bdi>
        </button>
      )}
      <IconButton icon={isDark.value ? "sun" : "moon"} label={`${otherTheme} theme`} onClick={switchTheme} />
    </header>
  );
}

/** One banner for all the matches that are not on the board. It leads to the most pressing. */
function OtherMatches(): JSX.Element | null {
  const closed = savedInTab.get("closed-banners")?.split(" ").map(Number) ?? [];
  // Whoever has left a game against the house for another such game needs no reminder.
  const practising = route.value.view === "learn" || canWait(onBoard.value);
  const others = playedHere.value.filter(
    (match) => match !== onBoard.value && !closed.includes(match.id) && !(practising && canWait(match)),
  );
  const match = others.find((other) => !canWait(other)) ?? others.at(-1);
  if (!match) return null;
  const close = (): void => {
    const hidden = playedHere.value.filter((own) => others.includes(own) || closed.includes(own.id));
    savedInTab.set("closed-banners", hidden.map(({ id }) => id).join(" "));
  };
  return (
    <p class="banner">
      <span class="grow">
        {moverAt(match.moves.length) === ownSeat(match) ? "It is your move against " : "You are playing "}
        <bdi>{match.names.find((name) => name !== ownName())}</bdi>.
        {others.length > 1 && ` ${count(others.length - 1, "more match is", "more matches are")} open.`}
      </span>
      <a class="button" href={`/match/${match.id}`}>
        Return
      </a>
      <IconButton icon="cross" label="Hide this reminder" onClick={close} />
    </p>
  );
}

export function Banners(): JSX.Element {
  return (
    <aside class="banners" aria-label="Connection and other matches" aria-live="polite">
      {session.state === "reconnecting" && <p class="banner warning">The server is out of reach. Trying again…</p>}
      {session.state !== "connecting" && signingOut().length > 0 && (
        <p class="banner warning">
          The server has yet to hear that you have signed out. Until this page reaches it, a token or a code that was
          shown here still works.
        </p>
      )}
      {account.shutOut.value && (
        <p class="banner warning">
          {account.shutOut.value} <button onClick={connect}>Try again</button>
        </p>
      )}
      {account.displaced.value && (
        <p class="banner warning">
          <span>
            You are playing as <bdi>{ownName()}</bdi> in another tab or on another device.
          </span>
          <button onClick={() => asPlayer()}>Play here</button>
        </p>
      )}
      <NextGameBanner />
      {replaysDue.all.map((replay) => (
        <ReplayBanner key={replay.tournamentId} replay={replay} />
      ))}
      <OtherMatches />
    </aside>
  );
}

function OwnOfferToast({ offer }: { offer: OwnOffer }): JSX.Element {
  const waiting = offer.request.case === "seek" ? "Looking for an opponent…" : `Waiting for ${offer.opponent}…`;
  const dealing = !offer.open || isHouse(offer.opponent);
  const headline = session.state === "reconnecting" ? "Waiting for the server…" : dealing ? "Dealing…" : waiting;
  return (
    <div class={classes({ toast: true, loading: dealing })}>
      <p class="grow">
        <b>{headline}</b>
        {offer.open && !dealing && <small>{offerTerms(offer.open, true)}</small>}
        {offer.open?.ratingNote && !dealing && <small>{offer.open.ratingNote}</small>}
      </p>
      <button onClick={() => cancel(offer)}>Cancel</button>
    </div>
  );
}

export function Toasts(): JSX.Element {
  return (
    <aside class="toasts" aria-label="Offers and notices" aria-live="polite">
      {challenges.all.slice(0, 3).map((offer) => (
        <div class="toast challenge" key={offer.offerId}>
          <p class="grow">
            <b>
              <bdi>{offer.from?.name}</bdi> {offer.rematchOf ? "wants a rematch" : "challenges you"}
            </b>
            <small>{offerTerms(offer)}</small>
            {offer.ratingNote && <small>{offer.ratingNote}</small>}
          </p>
          <button class="primary" onClick={() => accept(offer)}>
            Accept
          </button>
          <button onClick={() => decline(offer)}>Decline</button>
        </div>
      ))}
      {ownOffers.all
        .filter((offer) => !offer.cancelled)
        .map((offer) => (
          <OwnOfferToast key={offer.key} offer={offer} />
        ))}
      {waitingGuest.value && (
        <p class="toast challenge">
          <b>
            <bdi>{waitingGuest.value}</bdi> has accepted your invitation.
          </b>{" "}
          Touch the page to begin.
        </p>
      )}
      {waitingActions.all.map((doing) => (
        <p class="toast loading" key={doing}>
          <b>{doing}…</b> <small>Waiting for the server.</small>
        </p>
      ))}
      {notices.value.map((notice) => (
        <div class={classes({ toast: true, refusal: notice.problem })} key={notice.text}>
          <p class="grow" role={notice.problem ? "alert" : undefined}>
            {notice.text}
          </p>
          <IconButton icon="cross" label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </aside>
  );
}
