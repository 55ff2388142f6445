// The bar on every view: the sections, the search, the theme and the list of keys.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { whole } from "./format";
import { Tabs } from "./parts/controls";
import { Dialog } from "./parts/Dialog";
import { SearchBox } from "./search/SearchBox";
import { useKeys } from "./state/keyboard";
import { useLibrary } from "./state/library";

const SECTIONS = {
  "/": "Models",
  "/duplicates": "Duplicates",
  "/diff": "Compare",
  "/labels": "Labels",
  "/skipped": "Skipped",
};

export type Section = keyof typeof SECTIONS;

const SHORTCUTS = [
  ["/", "Search by words"],
  ["o d", "Search by a file, or by a drawing"],
  ["← ↑ → ↓", "Move among models, or turn the focused 3D view"],
  ["Enter", "Open the focused model"],
  ["+ -", "More or less like the focused result, or zoom the 3D view"],
  ["l", "Type a class"],
  ["1 to 5", "Take a suggested class"],
  ["n p", "The next or previous model to label"],
  ["u", "Undo one more step"],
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

export function Header({ section }: { section?: Section }): VNode {
  const skipped = useLibrary().status?.skipped;
  const [isHelping, setHelping] = useState(false);
  const help = () => setHelping(true);
  useKeys({ "?": help });
  const names = { ...SECTIONS, ...(skipped && { "/skipped": `Skipped (${whole(skipped)})` }) };
  return (
    <header>
      <a class="brand" href="/">
        <img src="/icon.svg" alt="" />
        akin3d
      </a>
      <Tabs
        label="Sections"
        current={Object.keys(names).indexOf(section ?? "")}
        links={Object.entries(names)}
      />
      <SearchBox />
      <button
        class="icon"
        data-repeats
        aria-label="Light or dark"
        title="Light or dark"
        onClick={switchTheme}
      >
        <span class="half-moon" />
      </button>
      <button class="icon keys" aria-label="Keyboard shortcuts" title="Keyboard shortcuts" onClick={help}>
        ?
      </button>
      {isHelping && (
        <Dialog title="Keys" close={() => setHelping(false)}>
          <dl class="facts">
            {SHORTCUTS.map(([keys, meaning]) => (
              <>
                <dt>
                  <kbd>{keys}</kbd>
                </dt>
                <dd>{meaning}</dd>
              </>
            ))}
          </dl>
        </Dialog>
      )}
    </header>
  );
}
