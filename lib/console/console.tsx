// The frame of the console: who is signed in, and which view the address names.
import { type JSX, render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address, happenings, signOut } from "./api";
import { sentence } from "./format";
import { link, type Place, SessionContext, useEvent, useLoad, useMay, usePlace } from "./hooks";
import { Empty, Logo, Notice, Page, Text, When } from "./parts/basics";
import { applyTheme, isDark, switchTheme, themeChanges } from "./theme";
import type { Session, Status } from "./types";
import { AuditView } from "./views/audit";
import { BoardView } from "./views/board";
import { BoardsView } from "./views/boards";
import { HealthView } from "./views/health";
import { LiveView } from "./views/live";
import { FindPlayerView, PlayerView } from "./views/player";
import { SeasonsView } from "./views/seasons";
import { SignInView } from "./views/sign_in";
import "./console.css";

type View = (place: Place) => JSX.Element;

/** `request` is what a user must be allowed to see it. */
const SECTIONS: { part: string; title: string; request: string; list: View; one?: View }[] = [
  { part: "boards", title: "Boards", request: "boards", list: BoardsView, one: BoardView },
  { part: "players", title: "Players", request: "describe", list: FindPlayerView, one: PlayerView },
  { part: "seasons", title: "Seasons", request: "season list", list: SeasonsView },
  { part: "health", title: "Health", request: "health", list: HealthView },
  { part: "audit", title: "Audit trail", request: "audit", list: AuditView },
];

function NoView(): JSX.Element {
  return (
    <Page title="Nothing here">
      <Empty>There is no such page, or your role does not allow it.</Empty>
    </Page>
  );
}

function Done(): JSX.Element {
  const [label, setLabel] = useState<string>();
  useEffect(() => {
    let timer: number | undefined;
    const show = (event: Event) => {
      setLabel((event as CustomEvent<string>).detail);
      clearTimeout(timer);
      timer = setTimeout(() => setLabel(undefined), 4000);
    };
    happenings.addEventListener("changed", show);
    return () => happenings.removeEventListener("changed", show);
  }, []);
  return (
    <div role="status">
      {label && <p class="toast">{label}: done, and noted in the audit trail.</p>}
    </div>
  );
}

function Frame({ session, place }: { session: Session; place: Place }): JSX.Element {
  const may = useMay();
  const sections = SECTIONS.filter((each) =>
    may(each.request, each.part === "audit" ? "" : undefined),
  );
  const section = sections.find((each) => each.part === (place.parts[0] || "boards"));
  const Shown = (place.parts[1] ? section?.one : section?.list) ?? NoView;
  const page = address(place.parts);
  const notReady = useLoad<Status>("status", 5000).data?.not_ready;
  const main = useRef<HTMLElement>(null);
  useEvent(themeChanges, "change");
  // As when a browser loads a page, so that the keyboard goes on from its top.
  useEffect(() => {
    main.current!.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);
  return (
    <div class="frame">
      <aside>
        <a class="brand" href={link(["boards"])}>
          <Logo /> Ladder
        </a>
        <nav aria-label="Sections">
          {sections.map((each) => (
            <a href={link([each.part])} aria-current={each === section ? "page" : undefined}>
              {each.title}
            </a>
          ))}
        </nav>
        <div class="account">
          <span class="wide">
            <strong>
              <Text of={session.user} />
            </strong>{" "}
            <span class="muted">{session.role}</span>
          </span>
          <button onClick={switchTheme}>{isDark() ? "Light" : "Dark"} theme</button>
          {!session.anonymous && <button onClick={() => void signOut()}>Sign out</button>}
        </div>
      </aside>
      <main ref={main} tabIndex={-1}>
        {notReady && <Notice tone="bad">This server is not ready. {sentence(notReady)}</Notice>}
        <Shown key={page} {...place} />
      </main>
      <Done />
    </div>
  );
}

function SignedIn({ place, onSignIn }: { place: Place; onSignIn: () => void }): JSX.Element {
  const loaded = useLoad<Session>("session");
  if (loaded.error?.status === 401) return <SignInView onDone={onSignIn} />;
  if (!loaded.data) {
    return (
      <main class="alone">
        <When loaded={loaded}>{() => null}</When>
      </main>
    );
  }
  return (
    <SessionContext.Provider value={loaded.data}>
      <Frame session={loaded.data} place={place} />
    </SessionContext.Provider>
  );
}

function Console(): JSX.Element {
  const place = usePlace();
  const [signIns, setSignIns] = useState(0);
  const signOuts = useEvent(happenings, "signed-out");
  if (place.parts[0] === "live" && place.parts[1]) return <LiveView {...place} />;
  return (
    <SignedIn key={signIns + signOuts} place={place} onSignIn={() => setSignIns(signIns + 1)} />
  );
}

applyTheme();
render(<Console />, document.getElementById("app")!);
