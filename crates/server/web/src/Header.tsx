// The bar on every view: sections, both searches, the theme and the list of keys.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { addressOf, go, parameter } from "./address";
import { Tabs } from "./controls";
import { Drop } from "./Drop";
import { focusTile, useKeys } from "./keyboard";
import { useLibrary } from "./library";

const SHORTCUTS = [
  ["/", "Search by name"],
  ["o", "Search by file"],
  ["← ↑ → ↓", "Move among models, or turn the focused 3D view"],
  ["Enter", "Open the focused model"],
  ["+ -", "More or less like the focused result, or zoom the 3D view"],
  ["1 to 5", "Take a suggested class"],
  ["n p", "The next or previous model to label"],
  ["u", "Undo what was just done"],
  ["Esc", "Go back"],
  ["?", "This list"],
];

function switchTheme(): void {
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const { dataset } = document.documentElement;
  dataset.theme = (dataset.theme ?? systemTheme) === "dark" ? "light" : "dark";
  if (dataset.theme === systemTheme) localStorage.removeItem("theme");
  else localStorage.setItem("theme", dataset.theme);
}

export function Header({ section }: { section: string }): VNode {
  const skipped = useLibrary().status?.skipped;
  const field = useRef<HTMLInputElement>(null);
  const help = useRef<HTMLDialogElement>(null);
  const showHelp = () => help.current!.showModal();
  useKeys({ "/": () => field.current!.select(), "?": showHelp });

  const isBrowsing = location.pathname === "/";
  const search = (name: string) =>
    go(addressOf("/", { name }, isBrowsing ? location.search : ""), { replace: isBrowsing });
  function leaveField(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    focusTile(0, 1);
  }
  return (
    <header>
      <a class="brand" href="/">
        <img src="/icon.svg" alt="" />
        akin3d
      </a>
      <Tabs
        label="Sections"
        current={section}
        links={[
          ["/", "Models"],
          ["/duplicates", "Duplicates"],
          ["/labels", "Labels"],
          ["/skipped", skipped ? `Skipped (${skipped.toLocaleString("en")})` : "Skipped"],
        ]}
      />
      <input
        ref={field}
        type="search"
        aria-label="Search by name"
        placeholder="Search by name"
        maxLength={255}
        value={(isBrowsing && parameter("name")) || ""}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={leaveField}
      />
      <Drop />
      <button class="icon" aria-label="Light or dark" title="Light or dark" onClick={switchTheme}>
        <span class="half-moon" />
      </button>
      <button class="icon keys" aria-label="Keyboard shortcuts" title="Keyboard shortcuts" onClick={showHelp}>
        ?
      </button>
      <dialog ref={help} aria-label="Keyboard shortcuts">
        <h2>Keys</h2>
        <dl>
          {SHORTCUTS.map(([keys, meaning]) => (
            <>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </>
          ))}
        </dl>
        <button onClick={() => help.current!.close()}>Close</button>
      </dialog>
    </header>
  );
}
