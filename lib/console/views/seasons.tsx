// Each series, with its seasons and their payouts.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { address } from "../api";
import { count, counted, moment, span } from "../format";
import { link, type Place, useLoad, useMay, useNow } from "../hooks";
import { Action } from "../parts/action";
import {
  Badge,
  Card,
  Empty,
  Page,
  Pager,
  Search,
  Table,
  Text,
  type Tone,
  When,
} from "../parts/basics";
import type { Rows, Season } from "../types";

const SERIES_IN_PAGE = 10;
const LATEST = 6;
const TONES: Record<Season["state"], Tone | undefined> = {
  open: "good",
  grace: "warn",
  closed: "warn",
  sealed: "accent",
  paid: undefined,
};

export const seriesOf = (season: Season): string => season.board.replace(/@\d+$/, "");

export function SeasonsView({ query }: Place): JSX.Element {
  const q = query.get("q") ?? undefined;
  const after = query.get("after") ?? undefined;
  const loaded = useLoad<Rows<Season>>(
    address(["seasons"], { containing: q, after, count: SERIES_IN_PAGE + 1 }),
    3000,
  );
  return (
    <Page
      title="Seasons"
      actions={
        <Search
          label="Search series"
          value={q ?? ""}
          to={(text) => link(["seasons"], { q: text || undefined })}
        />
      }
    >
      <When loaded={loaded}>
        {({ rows }) => {
          const names = [...new Set(rows.map(seriesOf))];
          if (names.length === 0) {
            return (
              <Empty>
                {q
                  ? "No series has that in its name."
                  : "There are no series yet. `ladder season create` makes one."}
              </Empty>
            );
          }
          return (
            <>
              {names.slice(0, SERIES_IN_PAGE).map((name) => (
                <Series
                  key={name}
                  name={name}
                  seasons={rows.filter((row) => seriesOf(row) === name).reverse()}
                />
              ))}
              <Pager
                first={after && link(["seasons"], { q })}
                next={
                  names[SERIES_IN_PAGE] &&
                  link(["seasons"], { q, after: names[SERIES_IN_PAGE - 1] })
                }
              />
            </>
          );
        }}
      </When>
    </Page>
  );
}

function Rollover({ end }: { end?: string }): JSX.Element {
  const now = useNow();
  return (
    <span class="muted">
      {end
        ? `Next rollover in ${span((Date.parse(end) - now) / 1000)}`
        : "Rolls over when it is closed"}
    </span>
  );
}

function Series({ name, seasons }: { name: string; seasons: Season[] }): JSX.Element {
  const [all, setAll] = useState(false);
  return (
    <Card title={<Text of={name} />} tools={<Rollover end={seasons[0]?.end} />}>
      <Table headings={["Season", "State", "#Members", "~Ends", "Payout", "#"]}>
        {(all ? seasons : seasons.slice(0, LATEST)).map((season) => (
          <tr key={season.season} class="stacked">
            <td>
              <a href={link(["boards", season.board])}>Season {season.season}</a>
            </td>
            <td>
              <Badge tone={TONES[season.state]}>{season.state}</Badge>
            </td>
            <td class="number">
              {count(season.size)}
              <span class="phone"> members</span>
            </td>
            <td class="wide muted">{season.end && moment(season.end)}</td>
            <td>
              {["sealed", "paid"].includes(season.state) && (
                <span class="seat">
                  <progress aria-label="Rows paid" value={season.acknowledged} max={season.size} />{" "}
                  {count(season.acknowledged)} of {count(season.size)} paid
                </span>
              )}
            </td>
            <td class="number">
              <NextStep name={name} season={season} />
            </td>
          </tr>
        ))}
      </Table>
      {!all && seasons.length > LATEST && (
        <div class="pager">
          <button onClick={() => setAll(true)}>Show all {count(seasons.length)}</button>
        </div>
      )}
    </Card>
  );
}

function NextStep({ name, season }: { name: string; season: Season }): JSX.Element | null {
  const may = useMay();
  const path = (request: string) => address(["series", name, "seasons", season.season, request]);
  const which = (
    <>
      season {season.season} of <Text of={name} />
    </>
  );
  if (season.state === "open" && may("season close")) {
    return (
      <Action key="close" label="Close" title={<>Close {which}</>} path={path("close")} danger>
        <p>
          It ends now, with {counted(season.size, "member")}, and season {season.season + 1} opens
          empty. A closed season cannot be opened again.
        </p>
      </Action>
    );
  }
  if (season.state !== "closed" || !may("season seal")) return null;
  return (
    <Action key="seal" label="Seal" title={<>Seal {which}</>} path={path("seal")} danger>
      <p>
        The ranks of its {counted(season.size, "member")} are fixed for good, and it can be paid
        out. No later ban moves them, so deal with cheaters first.
      </p>
    </Action>
  );
}
