// Starts the page, and chooses the view for its address.
import { render, type ComponentType, type JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { session } from "./net/session";
import { onDemand } from "./on_demand";
import { Problem } from "./parts/common";
import { Banners, Header, Toasts } from "./parts/frame";
import { JoinCode, NameDialog } from "./parts/identity";
import { account, connect, start } from "./state/account";
import { followConsoleLinks } from "./state/host";
import { forgetProblems } from "./state/notices";
import { address, followLinks, prefixLinks, route, type Route } from "./state/router";
import { joinedTournament } from "./state/tournament";
import { HistoryView } from "./views/history";
import { InviteView } from "./views/invite";
import { LearnView } from "./views/learn";
import { LobbyView } from "./views/lobby";
import { MatchView } from "./views/match";
import { ReviewView } from "./views/review";
import { SignInView, followSignInLink } from "./views/sign_in";

/** Each takes the fields of its route. */
const views: { [View in Route["view"]]: ComponentType<Route & { view: View }> } = {
  signin: SignInView,
  lobby: LobbyView,
  learn: LearnView,
  match: MatchView,
  review: ReviewView,
  invite: InviteView,
  history: HistoryView,
  player: HistoryView,
  leaderboard: onDemand(async () => (await import("./views/leaderboard")).LeaderboardView),
  tournaments: onDemand(async () => (await import("./views/tournament")).TournamentsView),
  tournament: onDemand(async () => (await import("./views/tournament")).TournamentView, "tournament"),
  projector: onDemand(async () => (await import("./views/projector")).ProjectorView, "tournament"),
  ladder: onDemand(async () => (await import("./views/ladder")).LadderView, "ladder"),
  submit: onDemand(async () => (await import("./views/submit")).SubmitView, "ladder"),
  author: onDemand(async () => (await import("./views/author")).AuthorView, "ladder"),
  log: onDemand(async () => (await import("./views/game_log")).GameLogView, "ladder"),
  console: onDemand(async () => (await import("./views/console")).ConsoleView, "ladder", "console"),
  missing: () => <Problem title="No such page">This address leads nowhere. Part of the link may be missing.</Problem>,
};

function App(): JSX.Element {
  const path = address.value.pathname;
  const { view } = route.value;
  const View = views[view] as ComponentType<Route>;
  const locked = view !== "console" && account.locked.value;

  // A new view starts at its top, for the eye and for a screen reader.
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);
  useLayoutEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    forgetProblems();
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <>
      {view !== "projector" && <Header />}
      <Banners />
      <main key={path} ref={main} tabIndex={-1} class={view === "projector" ? "projector" : undefined}>
        {locked ? <JoinCode wrong={locked.wrong} /> : <View {...route.value} />}
      </main>
      <Toasts />
      {account.naming.value && <NameDialog />}
    </>
  );
}

prefixLinks();
followLinks();
followConsoleLinks(connect);
addEventListener("online", () => session.nudge());
document.addEventListener("visibilitychange", () => document.hidden || session.nudge());

start(() => {
  const shown = route.value;
  if (shown.view === "projector") return "watch";
  const comesToPlay = shown.view === "lobby" || (shown.view === "tournament" && shown.id === joinedTournament());
  return comesToPlay ? "play" : "play if free";
});
followSignInLink();
addEventListener("hashchange", followSignInLink);
render(<App />, document.body);
