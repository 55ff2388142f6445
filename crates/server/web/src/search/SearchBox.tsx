// The one place to search from: by words, a file or a drawing.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { addressOf, changed, go, parameter, refine } from "../state/address";
import { useCell } from "../state/cell";
import { focusTile, useKeys } from "../state/keyboard";
import { curtain, searchByFiles } from "./files";
import { pictureUrl } from "./pictures";
import { Sketch } from "./Sketch";

function Icon({ outline }: { outline: string }): VNode {
  return (
    <svg viewBox="0 0 20 20" aria-hidden="true">
      <path d={outline} />
    </svg>
  );
}

function leaveField(event: KeyboardEvent): void {
  if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
  event.preventDefault();
  focusTile(0, 1);
}

export function SearchBox(): VNode {
  const field = useRef<HTMLInputElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const [isDrawing, setDrawing] = useState(false);
  const covering = useCell(curtain);
  const choose = () => chooser.current!.click();
  useKeys({ "/": () => field.current!.select(), o: choose, d: () => setDrawing(true) });

  const isBrowsing = location.pathname === "/";
  const picture = isBrowsing ? parameter("picture") : undefined;
  function type(words: string) {
    go(isBrowsing ? changed({ words, count: null }) : addressOf("/", { words }), { field: "words" });
  }
  function takeChosen() {
    void searchByFiles([...(chooser.current!.files ?? [])]);
    chooser.current!.value = "";
  }
  return (
    <div class="search" role="search">
      {picture && (
        <button class="picture" aria-label="Drop the picture" onClick={() => refine({ picture: null })}>
          <img src={pictureUrl(picture)} alt="" />×
        </button>
      )}
      <input
        ref={field}
        type="search"
        aria-label="Search"
        placeholder={picture ? "Add words" : "Search by words, a model or a photo"}
        maxLength={255}
        value={(isBrowsing && parameter("words")) || ""}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={leaveField}
      />
      <button
        class="icon"
        aria-label="Search by file"
        title="Search by a model, scan or photo"
        onClick={choose}
      >
        <Icon outline="M10 13V3M6 7l4-4 4 4M3 13v4h14v-4" />
      </button>
      <button class="icon" aria-label="Draw" title="Search by a drawing" onClick={() => setDrawing(true)}>
        <Icon outline="M3 17l1-4L14 3l3 3L7 16zM12 5l3 3" />
      </button>
      <input ref={chooser} type="file" hidden onChange={takeChosen} />
      {isDrawing && <Sketch close={() => setDrawing(false)} />}
      {covering && (
        <div class="curtain" role="status">
          {covering}
        </div>
      )}
    </div>
  );
}
