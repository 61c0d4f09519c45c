// The small parts that every view is made of.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { sentence, visible } from "../format";
import type { Loaded } from "../hooks";

interface Parent {
  children?: ComponentChildren;
}

/** Every id, name and other text of users goes through this. */
export function Text({ of }: { of: string }): JSX.Element {
  return <bdi>{visible(of)}</bdi>;
}

export type Tone = "good" | "bad" | "warn" | "accent";

export function Badge({ tone, children }: Parent & { tone?: Tone }): JSX.Element {
  return <span class={`badge ${tone ?? ""}`}>{children}</span>;
}

export function Page(
  props: Parent & {
    title: string;
    above?: ComponentChildren;
    facts?: ComponentChildren;
    actions?: ComponentChildren;
  },
): JSX.Element {
  useEffect(() => {
    document.title = `${visible(props.title)} · Ladder`;
  }, [props.title]);
  return (
    <>
      <header class="page-head">
        <div>
          {props.above && <div class="above">{props.above}</div>}
          <h1>
            <Text of={props.title} />
          </h1>
          {props.facts && <div class="facts">{props.facts}</div>}
        </div>
        <div class="actions">{props.actions}</div>
      </header>
      {props.children}
    </>
  );
}

export function Card(
  props: Parent & { title: ComponentChildren; tools?: ComponentChildren },
): JSX.Element {
  return (
    <section class="card">
      <header>
        <h2>{props.title}</h2>
        <div class="actions">{props.tools}</div>
      </header>
      {props.children}
    </section>
  );
}

export function Empty({ children }: Parent): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function Notice({ tone, children }: Parent & { tone: Tone }): JSX.Element {
  return (
    <p class={`notice ${tone}`} role="alert">
      {children}
    </p>
  );
}

/** Shows data, or honestly why there is none or why it is old. */
export function When<T>({
  loaded,
  children,
}: {
  loaded: Loaded<T>;
  children: (data: T) => ComponentChildren;
}): JSX.Element {
  const { data, error } = loaded;
  if (!data && !error) {
    return (
      <p class="empty loading" role="status">
        Loading…
      </p>
    );
  }
  return (
    <>
      {error && (
        <Notice tone={data ? "warn" : "bad"}>
          {sentence(error.message)}
          {data && " This is what was last seen."}
          {error.status === 0 && " Trying again…"}
        </Notice>
      )}
      {data && <div class={error ? "stale" : ""}>{children(data)}</div>}
    </>
  );
}

/** A heading that starts with "#" is over numbers, and one with "~" is left out on a phone. */
export function Table({
  headings,
  children,
}: Parent & { headings: (string | false)[] }): JSX.Element {
  return (
    <div class="scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {headings
              .filter((heading) => heading !== false)
              .map((heading) => (
                <th scope="col" class={{ "#": "number", "~": "wide" }[heading.charAt(0)]}>
                  {heading.replace(/^[#~]/, "")}
                </th>
              ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** It keeps what is typed in the address, a moment after each key. */
export function Search(props: {
  label: string;
  value: string;
  to: (text: string) => string;
}): JSX.Element {
  const timer = useRef<number | undefined>(undefined);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => () => clearTimeout(timer.current), []);
  useEffect(() => {
    if (timer.current === undefined) input.current!.value = props.value;
  }, [props.value]);
  const search = () => {
    timer.current = undefined;
    location.replace(props.to(input.current!.value));
  };
  return (
    <input
      ref={input}
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      onInput={() => {
        clearTimeout(timer.current);
        timer.current = setTimeout(search, 200);
      }}
    />
  );
}

/** Each link is left out at its end of the list. */
export function Pager(
  props: Parent & { first?: string; previous?: string; next?: string },
): JSX.Element {
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted">{props.children}</span>
      {props.first && (
        <a class="button" href={props.first}>
          First
        </a>
      )}
      {props.previous && (
        <a class="button" href={props.previous}>
          Previous
        </a>
      )}
      {props.next && (
        <a class="button" href={props.next}>
          Next
        </a>
      )}
    </nav>
  );
}

export function fieldOf(form: HTMLFormElement, name: string): string {
  return new FormData(form).get(name) as string;
}

export function Logo(): JSX.Element {
  return (
    <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
      <path d="M6 2v20M18 2v20M6 7h12M6 12h12M6 17h12" />
    </svg>
  );
}
