// An invitation: the link, for its maker, and the way in, for the friend.
import type { Offer } from "@proto/lobby_pb";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useAnswer, useReply, useTitle } from "../hooks";
import { errorOf, session } from "../net/session";
import { CopyButton, Problem, Waiting } from "../parts/common";
import { PlayingAs } from "../parts/identity";
import { LearnOffer, Rules } from "../parts/rules";
import { ownName, resumePlaying } from "../state/account";
import { cancelInvitation, invitations } from "../state/invitations";
import { isLocal, sharedUrl } from "../state/links";
import { accept, awaited, stopAwaiting } from "../state/offers";
import { go } from "../state/router";
import { saved } from "../state/storage";
import { count, offerTerms } from "../text";

function lifetime(ms: number): string {
  const hours = Math.max(1, Math.round(ms / 3_600_000));
  return hours < 48 ? count(hours, "hour") : count(Math.round(hours / 24), "day");
}

function Own({ offer, code }: { offer: Offer; code: string }): JSX.Element {
  useTitle("Invite a friend");
  useEffect(() => void resumePlaying(), []);
  const link = `${sharedUrl.value}/invite/${code}`;
  const own = invitations.get(offer.offerId);
  return (
    <section class="card narrow">
      <h1>Invite a friend</h1>
      <p>
        Send this link to one friend. The match begins when they accept. If you are away, they wait until you are back,
        on any device. The link is good for {lifetime(offer.expiresInMs)}.
      </p>
      <div class="with-button">
        <input readOnly aria-label="Invitation link" value={link} onFocus={(event) => event.currentTarget.select()} />
        <CopyButton text={link} label="Copy" look="primary" />
      </div>
      <p class="note">{offerTerms(offer, true)}</p>
      {offer.ratingNote && <p class="caution">{offer.ratingNote}</p>}
      {isLocal(link) && (
        <p class="note">
          This address works only on this machine. For a friend elsewhere, start the server with <code>--lan</code> and
          open the address that it prints.
        </p>
      )}
      <p class="note">
        In a terminal: <code class="command">{terminalCommand(code)}</code>
      </p>
      <div class="buttons">
        <a class="button" href="/">
          Wait in the lobby
        </a>
        {own && (
          <button
            class="quiet"
            onClick={() => void cancelInvitation(own).then((closed) => closed && go("/", "replace"))}
          >
            Cancel the invitation
          </button>
        )}
      </div>
    </section>
  );
}

function terminalCommand(invitation: string): string {
  return `letterpile play --server ${sharedUrl.value}${saved.get("join-code") ? " --join-code CODE" : ""} --accept ${invitation}`;
}

function Guest({ offer, code }: { offer: Offer; code: string }): JSX.Element {
  useTitle("An invitation");
  useEffect(() => stopAwaiting, []);
  return (
    <div class="narrow stack">
      <section class="hero">
        <h1>
          <bdi>{offer.from?.name}</bdi> invites you to a match
        </h1>
        <p>{offerTerms(offer)}</p>
        {offer.ratingNote && <p>{offer.ratingNote}</p>}
        {awaited.value === code && offer.makerAway ? (
          <div class="buttons awaiting" role="status">
            <p class="grow">
              <b>
                Waiting for <bdi>{offer.from?.name}</bdi>…
              </b>{" "}
              They are away. Keep this page open, and the match begins when they are back.
            </p>
            <button onClick={stopAwaiting}>Stop waiting</button>
          </div>
        ) : (
          <button class="play" onClick={() => accept(offer, code)}>
            {awaited.value === code ? "Waiting for the server…" : "Accept and play"}
          </button>
        )}
        <PlayingAs />
      </section>
      <LearnOffer />
      <Rules />
    </div>
  );
}

/** Its two players go on to their match. Anyone else has come too late. */
function Used({ matchId }: { matchId: number }): JSX.Element {
  useTitle("An invitation");
  const { value, problem } = useReply({ case: "getMatch", value: { matchId } }, "match");
  const names = [value?.first?.player?.name ?? "", value?.second?.player?.name ?? ""];
  const own = !!value && names.includes(ownName() ?? "");
  useEffect(() => {
    if (own) go(`/match/${matchId}`, "replace");
  }, [own, matchId]);
  if (!value || own) return <Waiting problem={problem} />;
  return (
    <section class="card narrow">
      <h1>This invitation has been used</h1>
      <p>
        It led to the match between <bdi>{names[0]}</bdi> and <bdi>{names[1]}</bdi>. Ask your friend for a new link.
      </p>
      <div class="buttons">
        <a class="button primary" href={`/match/${matchId}`}>
          {value.outcome ? "See the match" : "Watch the match"}
        </a>
        <a class="button" href="/">
          Go to the lobby
        </a>
      </div>
    </section>
  );
}

export function InviteView({ code }: { code: string }): JSX.Element {
  const { value: reply, problem } = useAnswer(
    async () => {
      const reply = await session.request({ case: "getInvitation", value: { code } });
      if (reply.case !== "offer" && reply.case !== "offerClosed") throw errorOf(reply);
      return reply;
    },
    code,
    2000,
  );
  if (reply?.case === "offerClosed") return <Used matchId={reply.value.matchId} />;

  const own = invitations.all.find((made) => made.code === code);
  const offer = own ?? (reply?.case === "offer" ? reply.value : undefined);
  if (!offer) return problem ? <Problem title="No invitation">{problem}</Problem> : <Waiting />;
  return own || offer.from?.name === ownName() ? (
    <Own offer={offer} code={code} />
  ) : (
    <Guest offer={offer} code={code} />
  );
}
