// The public page of a board's top, for a venue's screen or a stream's overlay.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { address } from "../api";
import { count, nameOf, scoreText, visible } from "../format";
import { type Place, useStream } from "../hooks";
import { Empty, Text, When } from "../parts/basics";
import { Movement } from "../parts/standings";
import type { PublicRow, Rows } from "../types";

export function LiveView({ parts, query }: Place): JSX.Element {
  const name = parts[1]!;
  const live = useStream<Rows<PublicRow>>(address(["public", name, "events"]));
  useEffect(() => {
    document.title = visible(name);
  }, [name]);
  return (
    <main class={`live ${query.has("overlay") ? "overlay" : ""}`}>
      <h1>
        <Text of={name} />
      </h1>
      <When loaded={live}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty>Nobody has scored yet.</Empty>
          ) : (
            <ol>
              {rows.map((row) => (
                <li class={row.rank <= 3 ? "podium" : ""}>
                  <span class="rank">{count(row.rank)}</span>
                  <span class="name">
                    <Text of={nameOf(row)} />
                  </span>
                  <Movement row={row} />
                  <span class="score">{scoreText(row.score)}</span>
                </li>
              ))}
            </ol>
          )
        }
      </When>
    </main>
  );
}
