// Rows of a board.
import type { JSX } from "preact";
import { columnName, columnsOf, count, nameIn, nameOf, scoreText } from "../format";
import { link, playerLink, useMay } from "../hooks";
import type { Board, PublicRow, Standing } from "../types";
import { Badge, Table, Text } from "./basics";

export function Movement({ row }: { row: PublicRow }): JSX.Element | null {
  const places = (row.previous_rank ?? row.rank) - row.rank;
  if (places === 0) return null;
  const label = `${places > 0 ? "up" : "down"} ${count(Math.abs(places))}`;
  return (
    <span class={`movement ${places > 0 ? "good" : "bad"}`} role="img" aria-label={label}>
      {places > 0 ? "▲" : "▼"} {count(Math.abs(places))}
    </span>
  );
}

export function Seat({ board, row }: { board: string; row: Standing }): JSX.Element | null {
  if (row.division === undefined) return null;
  const seat = (
    <>
      <Text of={row.division} /> {row.cohort}, place {row.place}
    </>
  );
  return (
    <span class="seat">
      {typeof row.member === "string" ? (
        <a href={link(["boards", board], { cohort: row.member })}>{seat}</a>
      ) : (
        seat
      )}{" "}
      {row.zone !== "stay" && (
        <Badge tone={row.zone === "promote" ? "good" : "bad"}>{row.zone}</Badge>
      )}
    </span>
  );
}

interface StandingsProps {
  board: Board;
  rows: Standing[];
  ofGroups: boolean;
  isMarked: (row: Standing) => boolean;
}

export function Standings({ board, rows, ofGroups, isMarked }: StandingsProps): JSX.Element {
  const linked = useMay()("describe", board.id_space) && !ofGroups;
  const seated = rows.some((row) => row.division !== undefined);
  const moving = rows.some((row) => row.previous_rank !== undefined);
  const headings = board.columns.map((spec) => `#${columnName(spec)}`);
  return (
    <Table
      headings={[
        "#Rank",
        moving && "Change",
        ofGroups ? "Group" : "Member",
        seated && "League",
        ...headings,
      ]}
    >
      {rows.map((row) => {
        const name = <Text of={row.member === null ? "(erased)" : nameOf(row)} />;
        return (
          <tr key={row.position} class={row.zone} aria-current={isMarked(row)}>
            <td class="number rank">{count(row.rank)}</td>
            {moving && (
              <td class="narrow">
                <Movement row={row} />
              </td>
            )}
            <td class="name">
              {linked && typeof row.member === "string" ? (
                <a href={playerLink(row.member, board.id_space, board.name)}>{name}</a>
              ) : (
                name
              )}
              {nameIn(row.profile) && (
                <span class="id wide">
                  <Text of={row.member ?? ""} />
                </span>
              )}
            </td>
            {seated && (
              <td>
                <Seat board={board.name} row={row} />
              </td>
            )}
            {columnsOf(row.score).map((value) => (
              <td class="number score">{scoreText(value)}</td>
            ))}
          </tr>
        );
      })}
    </Table>
  );
}
