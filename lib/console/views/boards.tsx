// All boards, and the series among them.
import type { JSX } from "preact";
import { address } from "../api";
import { columnName, count } from "../format";
import { link, type Place, useLoad } from "../hooks";
import { Card, Empty, Page, Pager, Search, Table, Text, When } from "../parts/basics";
import type { BoardLine, Rows, Season } from "../types";
import { seriesOf } from "./seasons";

const PAGE = 50;

export function BoardsView({ query }: Place): JSX.Element {
  const q = query.get("q") ?? undefined;
  const after = query.get("after") ?? undefined;
  const boards = useLoad<Rows<BoardLine>>(
    address(["boards"], { containing: q, after, count: PAGE + 1 }),
  );
  const seasons = useLoad<Rows<Season>>(address(["seasons"], { containing: q, count: 12 }));
  const series = [...new Set(seasons.data?.rows.map(seriesOf))];
  return (
    <Page
      title="Boards"
      actions={
        <Search
          label="Search boards and series"
          value={q ?? ""}
          to={(text) => link(["boards"], { q: text || undefined })}
        />
      }
    >
      {series.length > 0 && (
        <Card title="Series" tools={<a href={link(["seasons"], { q })}>All seasons</a>}>
          <div class="chips">
            {series.map((name) => (
              <a class="button" href={link(["boards", name])}>
                <Text of={name} />
              </a>
            ))}
          </div>
        </Card>
      )}
      <Card title={q ? "Matching boards" : "All boards"}>
        <When loaded={boards}>
          {({ rows }) =>
            rows.length === 0 ? (
              <Empty>
                {q
                  ? "No board has that in its name."
                  : "There are no boards yet. `ladder create` makes one."}
              </Empty>
            ) : (
              <>
                <Table headings={["Name", "#Members", "~Ranked by", "~Options"]}>
                  {rows.slice(0, PAGE).map((board) => (
                    <tr key={board.name}>
                      <td class="name">
                        <a href={link(["boards", board.name])}>
                          <Text of={board.name} />
                        </a>
                      </td>
                      <td class="number">{count(board.size)}</td>
                      <td class="wide">
                        <Text of={`${board.columns.map(columnName).join(", ")} (${board.op})`} />
                      </td>
                      <td class="wide muted">{board.more && <Text of={board.more} />}</td>
                    </tr>
                  ))}
                </Table>
                <Pager
                  first={after && link(["boards"], { q })}
                  next={rows[PAGE] && link(["boards"], { q, after: rows[PAGE - 1]!.name })}
                />
              </>
            )
          }
        </When>
      </Card>
    </Page>
  );
}
