// Putting a board or one member back in time. It cannot be confirmed before its preview.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { address, asApiError, post } from "../api";
import { scoreText, sentence, span } from "../format";
import type { Loaded } from "../hooks";
import type { Board, Restoration, Rows } from "../types";
import { Action } from "./action";
import { Table, Text, When } from "./basics";

const SHOWN = 50;

function localText(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export function Rollback({ board, member }: { board: Board; member?: string }): JSX.Element {
  const whole = member === undefined;
  const path = address([
    "boards",
    board.name,
    ...(whole ? ["revert"] : ["members", member, "revert-member"]),
  ]);
  const [time, setTime] = useState("");
  const [preview, setPreview] = useState<Loaded<Rows<Restoration>>>();
  const asked = useRef(0);
  const choose = (text: string) => {
    ++asked.current;
    setTime(text);
    setPreview(undefined);
  };
  const to = () => new Date(time).toISOString();
  const look = async () => {
    const turn = ++asked.current;
    setPreview({});
    const result = await post<Rows<Restoration>>(path, { to: to(), dry_run: true }).then(
      (data) => ({ data }),
      (thrown) => ({ error: asApiError(thrown) }),
    );
    if (turn === asked.current) setPreview(result);
  };
  return (
    <Action
      label={whole ? "Roll back" : "Revert"}
      title={
        <>
          {whole ? "Roll back " : "Revert "}
          <Text of={member ?? board.name} />
        </>
      }
      path={path}
      danger={whole}
      fields={() => ({ to: to() })}
      blocked={!preview?.data?.rows.length}
      onOpen={() => choose(localText(Date.now() - 60_000))}
    >
      <p>
        {whole ? "Every member" : "This player"} gets back the score, metadata and place among ties
        that it had on <Text of={board.name} /> at that time. The board keeps{" "}
        {span(board.history_seconds)} of history, and this change can itself be reverted.
      </p>
      <div class="row">
        <label>
          Back to, in your time zone
          <input
            type="datetime-local"
            step={1}
            required
            value={time}
            onInput={(event) => choose(event.currentTarget.value)}
          />
        </label>
        <button type="button" disabled={!time} onClick={() => void look()}>
          Preview
        </button>
      </div>
      {preview && (
        <When loaded={preview}>
          {({ rows, notes = [] }) => (
            <div class="preview">
              <p role="status">
                {sentence(
                  notes[0]?.match(/would change [\d]+ \w+/)?.[0].replace("would", "this would") ??
                    "",
                )}
              </p>
              {rows.length > 0 && (
                <Table headings={["Member", "#Now", "#After"]}>
                  {rows.slice(0, SHOWN).map((row) => (
                    <tr>
                      <td>
                        <Text of={row.member} />
                      </td>
                      <td class="number">{scoreText(row.score)}</td>
                      <td class="number">
                        {row.restored_score ? scoreText(row.restored_score) : "removed"}
                      </td>
                    </tr>
                  ))}
                </Table>
              )}
              {rows.length > SHOWN && <p class="muted">Only the first {SHOWN} are shown.</p>}
            </div>
          )}
        </When>
      )}
    </Action>
  );
}
