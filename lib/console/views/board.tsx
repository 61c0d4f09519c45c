// One board, live.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { address, asApiError, type Fields, get } from "../api";
import { count, counted, sentence, span, visible } from "../format";
import { link, type Place, useLoad, useMay, useStream } from "../hooks";
import { Action } from "../parts/action";
import { Badge, Card, Empty, fieldOf, Notice, Page, Pager, Text, When } from "../parts/basics";
import { Rollback } from "../parts/rollback";
import { Standings } from "../parts/standings";
import type { Board, Rows, Standing } from "../types";
import { Distribution } from "./distribution";

const PAGE = 25;
const ROWS_ABOVE = 5;

export function BoardView({ parts, query }: Place): JSX.Element {
  const name = parts[1]!;
  const loaded = useLoad<Board>(address(["boards", name]), 3000);
  const board = loaded.data;
  const may = useMay();
  const facts = board && (
    <>
      <span>{counted(board.size, "member")}</span>
      {board.name !== name && (
        <Badge>
          <Text of={board.name} />
        </Badge>
      )}
      {(board.season ?? board.sealed) && (
        <Badge tone={board.season === "open" ? "good" : undefined}>
          {board.season ?? "sealed"}
        </Badge>
      )}
      {board.poll && <Badge>poll</Badge>}
      {board.history_seconds > 0 && <Badge>{span(board.history_seconds)} of history</Badge>}
      {board.public_rows > 0 && <a href={link(["live", name])}>Public page</a>}
    </>
  );
  const actions = board && (
    <>
      {may("publish") && <Publishing name={name} rows={board.public_rows} />}
      {may("revert") && board.history_seconds > 0 && !board.sealed && !board.poll && (
        <Rollback board={board} />
      )}
    </>
  );
  return (
    <Page
      title={name}
      above={<a href={link(["boards"])}>Boards</a>}
      facts={facts}
      actions={actions}
    >
      {board ? (
        <div class="split">
          <Ranking name={name} board={board} query={query} />
          <Distribution name={name} />
        </div>
      ) : (
        <When loaded={loaded}>{() => null}</When>
      )}
    </Page>
  );
}

function Publishing({ name, rows }: { name: string; rows: number }): JSX.Element {
  if (rows > 0) {
    return (
      <Action
        key="down"
        label="Make private"
        title="Take the public page down"
        path={address(["boards", name, "unpublish"])}
      >
        <p>
          Screens and overlays that show <Text of={name} /> stop at once.
        </p>
      </Action>
    );
  }
  return (
    <Action
      key="up"
      label="Make public"
      title="Make a public page"
      path={address(["boards", name, "publish"])}
      fields={(form) => ({ count: fieldOf(form, "count") })}
    >
      <p>
        Anyone who can reach this server can then watch the top of <Text of={name} /> without
        signing in: ranks, scores and profiles, and the ids of members that have no profile.
      </p>
      <label>
        Rows
        <input name="count" type="number" min={1} max={100} defaultValue="10" required />
      </label>
    </Action>
  );
}

interface RankingProps {
  name: string;
  board: Board;
  query: URLSearchParams;
}

function Ranking({ name, board, query }: RankingProps): JSX.Element {
  const view = { group: query.get("group") ?? undefined, groups: query.get("groups") ?? undefined };
  const cohort = query.get("cohort");
  const offset = Math.max(Math.floor(Number(query.get("offset"))) || 0, 0);
  const live = useStream<Rows<Standing>>(
    cohort === null
      ? address(["boards", name, "top", "events"], { ...view, offset, count: PAGE, profiles: true })
      : address(["boards", name, "members", cohort, "league", "events"], { profiles: true }),
  );
  const at = (rows: number) =>
    link(["boards", name], { ...view, offset: rows > 0 ? rows : undefined });
  const marked = cohort ?? query.get("member");
  const state = live.error ? (
    <Badge tone="warn">Not live</Badge>
  ) : (
    live.data && <Badge tone="good">● Live</Badge>
  );
  return (
    <Card
      title={
        <>
          {cohort === null ? "Standings" : "Cohort"} {state}
        </>
      }
      tools={
        cohort === null ? (
          <Jump name={name} view={view} />
        ) : (
          <a href={link(["boards", name])}>Whole board</a>
        )
      }
    >
      {cohort === null && <Views name={name} board={board} query={query} />}
      <When loaded={live}>
        {({ rows }) => (
          <>
            {rows.length === 0 ? (
              <Empty>
                {offset > 0 ? "The board ends before this place." : "Nobody has scored here yet."}
              </Empty>
            ) : (
              <Standings
                board={board}
                rows={rows}
                ofGroups={view.groups !== undefined}
                isMarked={(row) =>
                  marked === null
                    ? `${row.position}` === query.get("position")
                    : row.member === marked
                }
              />
            )}
            {cohort === null && (
              <Pager
                first={offset > 0 ? at(0) : undefined}
                previous={offset > 0 ? at(offset - PAGE) : undefined}
                next={offset + PAGE < (rows[0]?.total ?? 0) ? at(offset + PAGE) : undefined}
              >
                {rows[0] &&
                  `${count(offset + 1)} to ${count(offset + rows.length)} of ${count(rows[0].total)}`}
              </Pager>
            )}
          </>
        )}
      </When>
    </Card>
  );
}

function Views({ name, board, query }: RankingProps): JSX.Element | null {
  if (board.rollups.length + board.split_by.length === 0) return null;
  const [groups, group] = [query.get("groups"), query.get("group")];
  return (
    <nav class="chips tabs" aria-label="Views">
      <a href={link(["boards", name])} aria-current={groups === null && group === null}>
        Everyone
      </a>
      {board.rollups.map((grouping) => (
        <a href={link(["boards", name], { groups: grouping })} aria-current={groups === grouping}>
          By <Text of={grouping} />
        </a>
      ))}
      {board.split_by.map((grouping) => (
        <form
          key={`${grouping} ${group}`}
          onSubmit={(event) => {
            event.preventDefault();
            const chosen = fieldOf(event.currentTarget, "group").trim();
            location.hash = link(["boards", name], {
              group: chosen ? `${grouping}=${chosen}` : undefined,
            });
          }}
        >
          <input
            name="group"
            aria-label={`Only one ${visible(grouping)}`}
            placeholder={`Only one ${visible(grouping)}`}
            defaultValue={group?.startsWith(`${grouping}=`) ? group.slice(grouping.length + 1) : ""}
          />
        </form>
      ))}
    </nav>
  );
}

async function positionOf(name: string, view: Fields, kind: string, text: string): Promise<number> {
  if (kind === "member")
    return (await get<Standing>(address(["boards", name, "members", text], view))).position;
  // The board shows commas between thousands, and a dot between columns.
  const score = text.replace(/(?<=\d),(?=\d{3}\b)/g, "").replaceAll(/\s*·\s*/g, ",");
  if (kind === "rank") return /^\d{1,15}$/.test(score) ? Number(score) : 0;
  return (await get<{ rank: number }>(address(["boards", name, "rank-of"], { ...view, score })))
    .rank;
}

function Jump({ name, view }: { name: string; view: Fields }): JSX.Element {
  const [problem, setProblem] = useState<string>();
  const jump = async (kind: string, text: string) => {
    try {
      const position = await positionOf(name, view, kind, text);
      setProblem(position < 1 ? "A rank is a whole number from 1." : undefined);
      if (position < 1) return;
      const mark = kind === "member" ? { member: text } : { position };
      location.hash = link(["boards", name], {
        ...view,
        offset: Math.max(position - 1 - ROWS_ABOVE, 0),
        ...mark,
      });
    } catch (thrown) {
      setProblem(sentence(asApiError(thrown).message));
    }
  };
  return (
    <form
      class="jump"
      onSubmit={(event) => {
        event.preventDefault();
        void jump(fieldOf(event.currentTarget, "kind"), fieldOf(event.currentTarget, "to").trim());
      }}
    >
      <select name="kind" aria-label="Jump to a">
        <option value="member">Member</option>
        <option value="rank">Rank</option>
        <option value="score">Score</option>
      </select>
      <input name="to" aria-label="Jump to" placeholder="Jump to…" required autocomplete="off" />
      <button>Go</button>
      {problem && <Notice tone="bad">{problem}</Notice>}
    </form>
  );
}
