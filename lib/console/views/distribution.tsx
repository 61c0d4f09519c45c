// How a board's scores are spread.
import type { JSX } from "preact";
import { address } from "../api";
import { scoreText } from "../format";
import { useLoad } from "../hooks";
import { Card, Empty, When } from "../parts/basics";
import { Chart } from "../parts/chart";
import type { Rows, Score } from "../types";

const REFRESH_MS = 5000;
const PERCENTILES = [99, 90, 75, 50, 25];

function Percentile({ name, percentile }: { name: string; percentile: number }): JSX.Element {
  const { data } = useLoad<{ score: Score }>(
    address(["boards", name, "score-at"], { percentile }),
    REFRESH_MS,
  );
  return (
    <div>
      <dt>{percentile === 50 ? "Median" : `${percentile}th percentile`}</dt>
      <dd>{scoreText(data?.score)}</dd>
    </div>
  );
}

export function Distribution({ name }: { name: string }): JSX.Element {
  const loaded = useLoad<Rows<{ down_to: string; count: number }>>(
    address(["boards", name, "histogram"]),
    REFRESH_MS,
  );
  return (
    <Card title="Scores">
      <When loaded={loaded}>
        {({ rows }) => {
          if (rows.length === 0) return <Empty>There are no scores to chart.</Empty>;
          const bars = rows.toReversed();
          return (
            <>
              <Chart
                summary="A histogram of scores, from the worst to the best"
                shape="bars"
                along={bars.map((bar) => scoreText(bar.down_to))}
                lines={[{ label: "Members", tone: "accent", values: bars.map((bar) => bar.count) }]}
              />
              <dl class="pairs">
                {PERCENTILES.map((percentile) => (
                  <Percentile name={name} percentile={percentile} />
                ))}
              </dl>
            </>
          );
        }}
      </When>
    </Card>
  );
}
