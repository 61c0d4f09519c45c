// How the server is doing.
import type { JSX } from "preact";
import { bytes, count, sentence, span } from "../format";
import { useLoad } from "../hooks";
import { Badge, Card, Empty, Notice, Page, type Tone, When } from "../parts/basics";
import { Chart } from "../parts/chart";
import type { Sample, Status } from "../types";

function Tiles({ figures }: { figures: Status["figures"] }): JSX.Element {
  const of = (name: string) => figures[name] ?? 0;
  const reads = of("cache_hits_total") + of("cache_misses_total");
  const backup = of("backup_timestamp_seconds");
  const tiles = [
    [
      "Cache",
      bytes(of("cache_bytes")),
      reads
        ? `${((100 * of("cache_hits_total")) / reads).toFixed(1)}% of reads hit`
        : "no reads yet",
    ],
    ["Disk", bytes(of("disk_used_bytes")), `${bytes(of("disk_free_bytes"))} free`],
    ["Checkpoints", count(of("checkpoints_total")), `${count(of("stalls_total"))} writer stalls`],
    [
      "Unpaid seasons",
      count(of("unpaid_seasons")),
      of("unpaid_seasons")
        ? `the oldest ended ${span(of("oldest_unpaid_season_seconds"))} ago`
        : "none is waiting",
    ],
    "backup_failures_total" in figures
      ? [
          "Last backup",
          backup ? `${span(Date.now() / 1000 - backup)} ago` : "None yet",
          `${count(of("backup_failures_total"))} failed`,
        ]
      : ["Last backup", "Off", "none is scheduled"],
  ];
  if ("replica_lag_messages" in figures) {
    tiles.push([
      "Replica lag",
      count(of("replica_lag_messages")),
      `last contact ${span(of("replica_silence_seconds"))} ago`,
    ]);
  }
  return (
    <dl class="tiles">
      {tiles.map(([title, value, note]) => (
        <div class="card">
          <dt>{title}</dt>
          <dd>{value}</dd>
          <dd class="muted">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

function Trend({
  title,
  samples,
  lines,
}: {
  title: string;
  samples: Sample[];
  lines: [string, Tone, keyof Sample][];
}): JSX.Element {
  // A second with no request has no latency.
  const valueOf = (sample: Sample, field: keyof Sample) =>
    field.endsWith("_us") && sample.requests === 0 ? null : sample[field];
  return (
    <Card title={title}>
      {samples.length < 2 ? (
        <Empty>The server has only just started.</Empty>
      ) : (
        <Chart
          summary={`${title}, in the last minutes`}
          shape="lines"
          along={samples.map((sample) => sample.time_ms / 1000)}
          lines={lines.map(([label, tone, field]) => ({
            label,
            tone,
            values: samples.map((sample) => valueOf(sample, field)),
          }))}
        />
      )}
    </Card>
  );
}

export function HealthView(): JSX.Element {
  const loaded = useLoad<Status>("status", 1000);
  const status = loaded.error ? undefined : loaded.data;
  const facts = status && (
    <>
      {status.not_ready ? <Badge tone="bad">Not ready</Badge> : <Badge tone="good">● Ready</Badge>}
      <span>
        Ladder {status.version}, up for {span(status.figures.uptime_seconds ?? 0)}
      </span>
    </>
  );
  return (
    <Page title="Health" facts={facts}>
      <When loaded={loaded}>
        {({ figures, samples, last_background_error }) => (
          <>
            {last_background_error && (
              <Notice tone="warn">
                Background work has failed: {sentence(last_background_error)}
              </Notice>
            )}
            <Tiles figures={figures} />
            <div class="split even">
              <Trend
                title="Rate, a second"
                samples={samples}
                lines={[
                  ["Requests", "accent", "requests"],
                  ["Commits", "good", "commits"],
                  ["Errors", "bad", "failures"],
                ]}
              />
              <Trend
                title="Latency, µs"
                samples={samples}
                lines={[
                  ["Median", "accent", "p50_us"],
                  ["99th percentile", "warn", "p99_us"],
                ]}
              />
            </div>
          </>
        )}
      </When>
    </Page>
  );
}
