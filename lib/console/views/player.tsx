// Finding a player, and all that the store holds on one.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { address } from "../api";
import { count, counted, nameIn, scoreText } from "../format";
import { link, type Place, playerLink, useLoad, useMay } from "../hooks";
import { Action } from "../parts/action";
import { Badge, Card, Empty, fieldOf, Page, Table, Text, When } from "../parts/basics";
import { Seat } from "../parts/standings";
import type { Entry, Player, Standing } from "../types";
import { AuditTable } from "./audit";
import { History } from "./history";

const AT_A_TIME = 25;

export interface Who {
  member: string;
  space: string;
}

export function FindPlayerView(): JSX.Element {
  return (
    <Page title="Players">
      <Card title="Find a player">
        <form
          class="row padded"
          onSubmit={(event) => {
            event.preventDefault();
            const field = (name: string) => fieldOf(event.currentTarget, name).trim();
            location.hash = playerLink(field("member"), field("space"));
          }}
        >
          <label>
            Id
            <input name="member" required autocomplete="off" />
          </label>
          <label>
            Id space
            <input name="space" required defaultValue="players" />
          </label>
          <button class="primary">Open</button>
        </form>
      </Card>
    </Page>
  );
}

export function PlayerView({ parts, query }: Place): JSX.Element {
  const who = { member: parts[1]!, space: query.get("space") ?? "players" };
  const loaded = useLoad<Player>(address(["members", who.member], { id_space: who.space }));
  const player = loaded.data;
  const chosen = query.get("board") ?? player?.entries[0]?.board;
  const facts = (
    <>
      <span class="id">
        <Text of={who.member} />
      </span>
      {who.space !== "players" && (
        <Badge>
          <Text of={who.space} />
        </Badge>
      )}
      {player?.hidden && <Badge tone="bad">Banned</Badge>}
      {player?.groups?.map(({ grouping, group }) => (
        <Badge>
          <Text of={grouping} />: <Text of={group} />
        </Badge>
      ))}
    </>
  );
  return (
    <Page
      title={nameIn(player?.profile) ?? who.member}
      above={<a href={link(["players"])}>Players</a>}
      facts={facts}
      actions={player && <Moderation {...who} player={player} />}
    >
      {loaded.error?.status === 404 ? (
        <Empty>
          The store holds nothing on this id. It may be misspelt, erased, or of another id space.
        </Empty>
      ) : (
        <When loaded={loaded}>
          {(found) => (
            <>
              <Entries {...who} player={found} chosen={chosen} />
              {chosen !== undefined && (
                <History
                  {...who}
                  name={chosen}
                  entry={found.entries.find((entry) => entry.board === chosen)}
                />
              )}
              {found.votes.length > 0 && <Votes votes={found.votes} />}
              <Card title="Audit trail">
                <AuditTable filter={{ member: who.member, id_space: who.space }} />
              </Card>
            </>
          )}
        </When>
      )}
    </Page>
  );
}

function Moderation({ member, space, player }: Who & { player: Player }): JSX.Element {
  const may = useMay();
  const id = <Text of={member} />;
  const target = (request: string) => ({
    path: address(["members", member, request]),
    fields: () => ({ id_space: space }),
  });
  const holdings = `${counted(player.entries.length, "board")} and ${counted(player.votes.length, "vote")}`;
  return (
    <>
      {player.hidden && may("unhide") && (
        <Action label="Unban" title={<>Unban {id}</>} {...target("unhide")}>
          <p>
            This player gets back its places on {holdings}. Everyone below it moves down a rank.
          </p>
        </Action>
      )}
      {!player.hidden && may("hide") && (
        <Action label="Ban" title={<>Ban {id}</>} danger {...target("hide")}>
          <p>
            This player, with {holdings}, leaves every rank and tally, except in sealed seasons. Its
            scores are kept, and an unban brings them back.
          </p>
        </Action>
      )}
      {may("erase") && (
        <Action label="Erase" title={<>Erase {id} for good</>} danger {...target("erase")}>
          <p>
            The store forgets this player on {holdings}, with its profile, groups, history
            {player.hidden && " and ban"}. Rows in sealed seasons stay, anonymous.{" "}
            <strong>This cannot be undone.</strong>
          </p>
          <p class="muted">The reason is kept, so leave the player's name out of it.</p>
        </Action>
      )}
    </>
  );
}

function LeagueSeat({ member, entry }: { member: string; entry: Entry }): JSX.Element | null {
  const isSeason = entry.rank !== null && /@\d+$/.test(entry.board);
  const { data } = useLoad<Standing>(
    isSeason ? address(["boards", entry.board, "members", member]) : undefined,
  );
  return data ? <Seat board={entry.board} row={data} /> : null;
}

function More({ left, onClick }: { left: number; onClick: () => void }): JSX.Element | null {
  if (left <= 0) return null;
  return (
    <div class="pager">
      <button onClick={onClick}>Show more ({count(left)} left)</button>
    </div>
  );
}

function Entries({
  member,
  space,
  player,
  chosen,
}: Who & { player: Player; chosen?: string }): JSX.Element {
  const [shown, setShown] = useState(AT_A_TIME);
  const former = (player.remembered_by ?? []).filter(
    (board) => !player.entries.some((entry) => entry.board === board),
  );
  const entries = [
    ...player.entries,
    ...former.map((board) => ({ board, metadata: "", value: null, rank: null })),
  ];
  return (
    <Card title="Boards">
      {entries.length === 0 ? (
        <Empty>This player is on no board.</Empty>
      ) : (
        <Table headings={["Board", "#Rank", "#Score", "League", "~Metadata"]}>
          {entries.slice(0, shown).map((entry) => (
            <tr key={entry.board} aria-current={entry.board === chosen}>
              <td class="name">
                <a href={playerLink(member, space, entry.board)}>
                  <Text of={entry.board} />
                </a>
              </td>
              <td class="number">
                {entry.rank !== null ? count(entry.rank) : entry.value === null ? "none" : "hidden"}
              </td>
              <td class="number score">{scoreText(entry.value)}</td>
              <td>
                <LeagueSeat member={member} entry={entry} />
              </td>
              <td class="wide muted name">{entry.metadata && <Text of={entry.metadata} />}</td>
            </tr>
          ))}
        </Table>
      )}
      <More left={entries.length - shown} onClick={() => setShown(2 * shown)} />
    </Card>
  );
}

function Votes({ votes }: { votes: Player["votes"] }): JSX.Element {
  const [shown, setShown] = useState(AT_A_TIME);
  return (
    <Card title="Votes">
      <Table headings={["Poll", "For", "#Weight", "State"]}>
        {votes.slice(0, shown).map((vote) => (
          <tr>
            <td class="name">
              <a href={link(["boards", vote.board])}>
                <Text of={vote.board} />
              </a>
            </td>
            <td class="name">
              <Text of={vote.member || "(removed)"} />
            </td>
            <td class="number">{vote.weight}</td>
            <td>{vote.counted ? "counted" : <Badge tone="warn">not counted</Badge>}</td>
          </tr>
        ))}
      </Table>
      <More left={votes.length - shown} onClick={() => setShown(2 * shown)} />
    </Card>
  );
}
