// Who did what, when and why.
import type { JSX } from "preact";
import { address, type Fields } from "../api";
import { moment } from "../format";
import { link, type Place, playerLink, useLoad } from "../hooks";
import { Badge, Card, Empty, Page, Pager, Table, Text, When } from "../parts/basics";
import type { AuditEntry, Rows } from "../types";

const PAGE = 50;
const MEMBERS_SHOWN = 3;

function Subject({ entry }: { entry: AuditEntry }): JSX.Element {
  const { members = [], board, details } = entry;
  return (
    <span class="facts">
      {members.slice(0, MEMBERS_SHOWN).map((member) => (
        <a href={playerLink(member, entry.id_space)}>
          <Text of={member} />
        </a>
      ))}
      {members.length > MEMBERS_SHOWN && <span>and {members.length - MEMBERS_SHOWN} more</span>}
      {board && (
        <a href={link(["boards", board])}>
          <Text of={board} />
        </a>
      )}
      {details && <Text of={details} />}
      {members.length === 0 &&
        !board &&
        !details &&
        !entry.action.startsWith("flush") &&
        "(erased)"}
    </span>
  );
}

export function AuditTable({ filter, paged }: { filter: Fields; paged?: boolean }): JSX.Element {
  const loaded = useLoad<Rows<AuditEntry>>(
    address(["audit"], { ...filter, count: PAGE + 1 }),
    5000,
  );
  return (
    <When loaded={loaded}>
      {({ rows }) =>
        rows.length === 0 ? (
          <Empty>
            Nothing has been recorded. Bans, corrections, rollbacks, drops and payouts appear here.
          </Empty>
        ) : (
          <>
            <Table headings={["When", "Who", "Action", "Subject", "Why"]}>
              {rows.slice(0, PAGE).map((entry) => (
                <tr key={entry.position} class="stacked">
                  <td class="muted">{moment(entry.time)}</td>
                  <td>{entry.user && <Text of={entry.user} />}</td>
                  <td>
                    <Badge>
                      <Text of={entry.action} />
                    </Badge>
                  </td>
                  <td class="prose">
                    <Subject entry={entry} />
                  </td>
                  <td class="prose">{entry.reason && <Text of={entry.reason} />}</td>
                </tr>
              ))}
            </Table>
            {paged && (
              <Pager
                first={filter.before === undefined ? undefined : link(["audit"])}
                next={rows[PAGE] && link(["audit"], { before: rows[PAGE - 1]!.position })}
              />
            )}
          </>
        )
      }
    </When>
  );
}

export function AuditView({ query }: Place): JSX.Element {
  return (
    <Page title="Audit trail">
      <Card title="Newest first">
        <AuditTable filter={{ before: query.get("before") ?? undefined }} paged />
      </Card>
    </Page>
  );
}
