// A player on one board: its changes, and the ways to put its score right.
import type { JSX } from "preact";
import { address } from "../api";
import { columnName, columnsOf, moment, scoreNumber, scoreText } from "../format";
import { link, useLoad, useMay } from "../hooks";
import { Action } from "../parts/action";
import { Card, Empty, fieldOf, Table, Text, When } from "../parts/basics";
import { Chart } from "../parts/chart";
import { Rollback } from "../parts/rollback";
import type { Board, Change, Entry, Rows } from "../types";

const LISTED = 8;

function Correction({
  board,
  member,
  entry,
}: {
  board: Board;
  member: string;
  entry?: Entry;
}): JSX.Element {
  return (
    <Action
      label="Correct score"
      title={
        <>
          Correct the score of <Text of={member} />
        </>
      }
      path={address(["boards", board.name, "members", member, "correct"])}
      fields={(form) => ({
        score: board.columns.map((_, index) => fieldOf(form, `column-${index}`)),
      })}
    >
      <p>
        Its score on <Text of={board.name} /> changes from {scoreText(entry?.value)} to what you
        enter here. Its rank, and its groups' scores, follow at once.
      </p>
      {board.columns.map((spec, index) => (
        <label>
          <span>
            New <Text of={columnName(spec)} />
          </span>
          <input
            name={`column-${index}`}
            required
            autocomplete="off"
            defaultValue={columnsOf(entry?.value ?? [])[index]}
          />
        </label>
      ))}
    </Action>
  );
}

function Changes({ board, member }: { board: Board; member: string }): JSX.Element {
  const loaded = useLoad<Rows<Change>>(
    address(["boards", board.name, "members", member, "history"]),
  );
  return (
    <When loaded={loaded}>
      {({ rows }) => {
        if (rows.length === 0)
          return <Empty>Nothing has changed in the time that this board keeps.</Empty>;
        const oldestFirst = rows.toReversed();
        return (
          <>
            {rows.length > 1 && (
              <Chart
                summary="The player's score over time"
                shape="steps"
                along={oldestFirst.map((change) => Date.parse(change.time) / 1000)}
                lines={[
                  {
                    label: "Score",
                    tone: "accent",
                    values: oldestFirst.map((change) => scoreNumber(change.new_score)),
                  },
                ]}
              />
            )}
            <Table headings={["Latest changes", "Cause", "#From", "#To", "~Request id"]}>
              {rows.slice(0, LISTED).map((change) => (
                <tr>
                  <td>{moment(change.time)}</td>
                  <td>{change.cause}</td>
                  <td class="number">{scoreText(change.old_score)}</td>
                  <td class="number score">{scoreText(change.new_score)}</td>
                  <td class="wide muted name">
                    {change.request_id && <Text of={change.request_id} />}
                  </td>
                </tr>
              ))}
            </Table>
          </>
        );
      }}
    </When>
  );
}

export function History({
  name,
  member,
  entry,
}: {
  name: string;
  member: string;
  entry?: Entry;
}): JSX.Element {
  const may = useMay();
  const loaded = useLoad<Board>(address(["boards", name]));
  const board = loaded.data;
  const tools = board && !board.poll && !board.sealed && board.season !== "closed" && (
    <>
      {may("correct", name) && <Correction board={board} member={member} entry={entry} />}
      {may("revert-member", name) && board.history_seconds > 0 && (
        <Rollback board={board} member={member} />
      )}
    </>
  );
  const onBoard = link(["boards", name], { offset: Math.max((entry?.rank ?? 0) - 6, 0), member });
  return (
    <Card
      title={
        <span>
          History on{" "}
          <a href={onBoard}>
            <Text of={name} />
          </a>
        </span>
      }
      tools={tools}
    >
      <When loaded={loaded}>
        {(found) =>
          found.history_seconds > 0 ? (
            <Changes board={found} member={member} />
          ) : (
            <Empty>This board keeps no history.</Empty>
          )
        }
      </When>
    </Card>
  );
}
