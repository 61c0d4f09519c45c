import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { asApiError, post } from "../api";
import { sentence } from "../format";
import { fieldOf, Logo, Notice } from "../parts/basics";

export function SignInView({ onDone }: { onDone: () => void }): JSX.Element {
  const [problem, setProblem] = useState<string>();
  const [busy, setBusy] = useState(false);
  const signIn = async (form: HTMLFormElement) => {
    setBusy(true);
    try {
      await post("session", {
        user: fieldOf(form, "user").trim(),
        secret: fieldOf(form, "secret"),
      });
      onDone();
    } catch (thrown) {
      setProblem(sentence(asApiError(thrown).message));
    }
    setBusy(false);
  };
  return (
    <main class="alone">
      <form
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          void signIn(event.currentTarget);
        }}
      >
        <h1 class="brand">
          <Logo /> Ladder
        </h1>
        <label>
          User
          <input name="user" required autocomplete="username" autocapitalize="none" autofocus />
        </label>
        <label>
          Secret
          <input name="secret" type="password" required autocomplete="current-password" />
        </label>
        {problem && <Notice tone="bad">{problem}</Notice>}
        <button class="primary" disabled={busy}>
          Sign in
        </button>
      </form>
    </main>
  );
}
