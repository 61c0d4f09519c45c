// A button for a change. It says what will happen, asks for a reason, and then makes the request.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { asApiError, type Fields, happenings, post } from "../api";
import { sentence } from "../format";
import { fieldOf, Notice } from "./basics";

export interface ActionProps {
  label: string;
  title: ComponentChildren;
  path: string;
  danger?: boolean;
  /** From the dialog's own inputs. */
  fields?: (form: HTMLFormElement) => Fields;
  /** It cannot be confirmed yet. */
  blocked?: boolean;
  onOpen?: () => void;
  children: ComponentChildren;
}

export function Action(props: ActionProps): JSX.Element {
  const [open, setOpen] = useState(false);
  const show = () => {
    props.onOpen?.();
    setOpen(true);
  };
  return (
    <>
      <button type="button" class={props.danger ? "danger" : ""} onClick={show}>
        {props.label}…
      </button>
      {open && <Confirmation {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Confirmation(props: ActionProps & { onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  // One for all attempts, so that trying again after a lost reply changes nothing twice.
  const [key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  useEffect(() => dialog.current!.showModal(), []);

  const confirm = async (form: HTMLFormElement) => {
    setBusy(true);
    try {
      await post(props.path, { ...props.fields?.(form), reason: fieldOf(form, "reason") }, key);
      dialog.current?.close();
      happenings.dispatchEvent(new CustomEvent("changed", { detail: props.label }));
    } catch (thrown) {
      const { status, message } = asApiError(thrown);
      const doubt = status === 0 ? " The change may have been made; trying again is safe." : "";
      setProblem(sentence(message) + doubt);
      setBusy(false);
    }
  };
  return (
    <dialog ref={dialog} onClose={props.onClose} aria-labelledby={heading}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void confirm(event.currentTarget);
        }}
      >
        <h2 id={heading}>{props.title}</h2>
        {props.children}
        <label>
          Reason, for the audit trail
          <input name="reason" required pattern=".*\S.*" maxLength={250} autocomplete="off" />
        </label>
        {problem && <Notice tone="bad">{problem}</Notice>}
        <div class="actions">
          <button type="button" onClick={() => dialog.current!.close()}>
            Cancel
          </button>
          <button
            class={props.danger ? "primary danger" : "primary"}
            disabled={busy || props.blocked}
          >
            {busy ? "Working…" : props.label}
          </button>
        </div>
      </form>
    </dialog>
  );
}
