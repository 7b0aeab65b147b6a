// Everyone who has a name here, and what the host can do about each.
import type { Account } from "@proto/admin_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { session } from "../net/session";
import { Card, Rows, Search } from "../parts/common";
import { tell } from "../state/notices";
import { go, playerPath } from "../state/router";
import { isHouse } from "../state/settings";
import { count, dotted, rating } from "../text";
import { ActionButton, AskButton, ask, refreshMs, useFresh } from "./actions";
import { cardsPath } from "./cards";
import { Enrol } from "./enrol";
import { askToErase } from "./erase";
import { Field, Managed, textIn } from "./fields";

const peopleShown = 100;

export const nameOf = (account: Account): string => account.standing?.player?.name ?? "";

/** Without the server's own players: the house bots, and the names with an "@". */
export async function listPeople(): Promise<Account[]> {
  const all: Account[] = [];
  for (;;) {
    const last = all.at(-1);
    const { accounts } = await session.ask(
      { case: "listAccounts", value: { afterName: last && nameOf(last) } },
      "accounts",
    );
    if (accounts.length === 0)
      return all.filter((account) => !isHouse(nameOf(account)) && !nameOf(account).includes("@"));
    all.push(...accounts);
  }
}

async function rename(name: string, newName: string): Promise<void> {
  await session.ask({ case: "renamePlayer", value: { name, newName } }, "renamed");
  tell(`${name} is now ${newName}.`);
}

async function reissue(name: string, key: string): Promise<void> {
  const [card] = (await session.ask({ case: "reissue", value: { name, key } }, "enrolment")).cards;
  if (card?.code) return go(cardsPath([name]));
  ask({ title: `The new token of ${name}`, body: <code class="command new-token">{card?.token}</code> });
}

function Person({ account }: { account: Account }): JSX.Element {
  const { fullName, address, banned, liveMatches, oldNames, owner, standing } = account;
  const name = nameOf(account);
  const ban = (on: boolean) => () => session.ask({ case: "setBan", value: { name, banned: on } }, "ok");
  const facts = [
    fullName !== name && fullName,
    owner && `${owner}’s`,
    oldNames.length > 0 && `was ${oldNames.join(", ")}`,
    standing?.player && `rated ${rating(standing.player)}`,
    address && `from ${address}`,
  ];
  const summary = (
    <span class="grow">
      <b dir="auto">{name}</b> {standing?.player?.bot && <span class="tag">bot</span>}{" "}
      {banned && <span class="tag bad">banned</span>}{" "}
      {address && <span class="tag good">{liveMatches ? "playing" : "online"}</span>}
      <small>{dotted(facts)}</small>
    </span>
  );
  return (
    <Managed summary={summary}>
      <a class="button" href={playerPath(name)}>
        Matches
      </a>
      {account.enrolled && (
        <a class="button" href={cardsPath([name])}>
          Card
        </a>
      )}
      <AskButton
        label="Reissue"
        title={`Give ${name} a new card?`}
        body="Their old code, link and token stop working, and all their devices and bots are signed out."
        action={(_, key) => reissue(name, key)}
      />
      <AskButton
        label="Rename"
        title={`Rename ${name}`}
        body={
          <>
            <Field label="New name" name="name" required maxLength={64} initial={name} />
            <p class="note">Rating, history and entries stay. The old name stays reserved, and still signs in.</p>
          </>
        }
        harmless
        action={(form) => rename(name, textIn(form, "name"))}
      />
      {account.standing?.player?.bot && (
        <ActionButton label="Not a bot" action={() => session.ask({ case: "clearBotMark", value: { name } }, "ok")} />
      )}
      {account.banned ? (
        <ActionButton label="Lift the ban" action={ban(false)} />
      ) : (
        <AskButton
          label="Ban"
          title={`Ban ${name}?`}
          body="Their connections are closed, their live matches are called off, and they are kept out until you lift the ban."
          action={ban(true)}
        />
      )}
      <ActionButton label="Erase" action={() => askToErase(name)} />
    </Managed>
  );
}

/** Letters that Unicode does not take apart into a plain letter and an accent. */
const plainForms: Record<string, string> = {
  ł: "l",
  ø: "o",
  đ: "d",
  ð: "d",
  ı: "i",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
};

/** As someone types it who has no keys for accents. */
const plainLetters = (text: string): string =>
  text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => plainForms[letter] ?? letter);

export function People(): JSX.Element {
  const { value: people, problem } = useFresh(listPeople, 2 * refreshMs);
  const [wanted, setWanted] = useState("");
  const found = people?.filter((account) =>
    plainLetters([nameOf(account), account.fullName, ...account.oldNames].join("\n")).includes(
      plainLetters(wanted.trim()),
    ),
  );
  const cards = people?.some(({ enrolled }) => enrolled) && (
    <a class="button" href={cardsPath()}>
      Print the cards
    </a>
  );
  return (
    <div class="split aside-first">
      <Enrol />
      <Card title={people ? count(people.length, "name") : "Names"} tools={cards}>
        {!!people?.length && <Search label="Find a name" onChange={setWanted} />}
        <Rows problem={problem} empty={people?.length ? "No name has that in it." : "Nobody has a name here yet."}>
          {found?.slice(0, peopleShown).map((account) => (
            <Person key={nameOf(account)} account={account} />
          ))}
        </Rows>
        {found && found.length > peopleShown && (
          <p class="note">These are the first {peopleShown}. Search for another.</p>
        )}
      </Card>
    </div>
  );
}
