// The cards that people sign in with, as a sheet to print and cut.
import type { Card } from "@proto/accounts_pb";
import type { QrCode } from "@proto/documents_pb";
import type { JSX } from "preact";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import { Waiting } from "../parts/common";
import { QrPicture, getQrCodes } from "../parts/qr_code";
import { count, sentence } from "../text";
import { CsvButton } from "./spreadsheet";

export const cardsPath = (names: string[] = []): string => `/console?cards=${names.map(encodeURIComponent).join(",")}`;

function SignInCard({ card, qrCode }: { card: Card; qrCode: QrCode | undefined }): JSX.Element {
  const { name, fullName, code, link, token, whyBlank } = card;
  return (
    <div class="sign-in-card">
      <div class="grow">
        <b dir="auto">{fullName || name}</b>
        <small>
          plays as <bdi>{name}</bdi>
        </small>
        {code && (
          <>
            <span>Scan this, or open {link.replace(/^http:\/\/|#.*/g, "")} and type:</span>
            <code class="short-code">{code}</code>
          </>
        )}
        {whyBlank && <span>{sentence(whyBlank)}</span>}
      </div>
      {qrCode && <QrPicture code={qrCode} label={`QR code that signs in as ${name}`} />}
      {token && (
        <small class="token">
          Token, for bots: <code>{token}</code>
        </small>
      )}
    </div>
  );
}

async function loadCards(names: string[]) {
  const enrolment = await session.ask({ case: "printCards", value: { names } }, "enrolment");
  const links = enrolment.cards.map(({ link }) => link).filter(Boolean);
  const codes = await getQrCodes(links);
  return { enrolment, qrCodes: new Map(links.map((link, place) => [link, codes[place]])) };
}

export function Cards({ names }: { names: string[] }): JSX.Element {
  const { value, problem } = useAnswer(() => loadCards(names), names.join());
  if (!value) return <Waiting problem={problem} />;
  const { cards, pageUrl } = value.enrolment;
  return (
    <>
      <div class="buttons screen-only">
        <p class="grow">
          <b>{count(cards.length, "card")}.</b> Whoever has a card plays as that person, so keep them off the projector.{" "}
          {names.length > 0 && <a href={cardsPath()}>Show everyone’s</a>}
        </p>
        <CsvButton label="Download as CSV" name="cards" subject={{ case: "cards", value: value.enrolment }} />
        <button class="primary" onClick={() => print()}>
          Print
        </button>
      </div>
      {/^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/.test(pageUrl) && (
        <p class="banner warning screen-only">
          These links work on the server’s own machine only. For a room, start the server with --lan.
        </p>
      )}
      <ul class="sheet">
        {cards.map((card) => (
          <li key={card.name}>
            <SignInCard card={card} qrCode={value.qrCodes.get(card.link)} />
          </li>
        ))}
      </ul>
    </>
  );
}
