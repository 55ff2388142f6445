// The options of a clean-up: which copies it may move, and from where.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Query } from "../../api";
import { Switch } from "../../parts/controls";
import { FolderChoice } from "../../parts/FolderTree";
import { addressOf, go, isOn, parameters, refine } from "../../state/address";
import { storedCell } from "../../state/cell";
import { useStatus } from "../../state/library";

const SWITCHES = {
  any_name: ["Copies with other names", "A kit may hold one part under two names"],
  across_folders: ["Copies in other folders", "A kit may then lose a part"],
  allow_same: ["The same shape in other bytes", "Colours or print settings may differ"],
  link: ["Leave a link in each place", "Kits stay whole, but an edit may change both"],
} as const;

const FOLDERS = { folder: "Look only in", protect: "Move nothing out of", prefer: "Keep the copy in" };

/** A reason that names the command's options, with the page's own names for them. */
export function reworded(reason: string): string {
  return reason.replace(/add (--[a-z-]+ )+to move it/, (options) => {
    const named = Object.entries(SWITCHES).filter(([name]) => options.includes(name.replace("_", "-")));
    return `tick ${named.map(([, [text]]) => `“${text}”`).join(" and ")} to move it`;
  });
}

/** The options in the address. A protected folder must not be forgotten, so on arrival a bare address gets the last ones. */
export function useReach(): Query<"/api/cleanup/plan"> | undefined {
  const last = storedCell(localStorage, `reach ${useStatus().library}`, "");
  const hasArrived = useRef(false);
  const isBare = !hasArrived.current && location.search === "" && last.value !== "";
  useLayoutEffect(() => {
    hasArrived.current = true;
    if (isBare) go(location.pathname + last.value, { replace: true });
    else last.set(addressOf("", { offset: null }, location.search));
  }, [location.search]);
  const switches = Object.keys(SWITCHES).map((name) => [name, isOn(name)] as const);
  const folders = Object.keys(FOLDERS).map((name) => [name, parameters(name)] as const);
  return isBare ? undefined : { ...Object.fromEntries(switches), ...Object.fromEntries(folders) };
}

/** A choice for each folder of a list, and one more to add to it. */
function Folders({ name, label }: { name: string; label: string }): VNode {
  const chosen = parameters(name);
  return (
    <div class="folders" role="group" aria-label={label}>
      <span>{label}</span>
      {[...chosen, undefined].map((folder, at) => (
        <FolderChoice
          key={at}
          label={folder ? label : "Add a folder"}
          chosen={folder}
          choose={(other) => refine({ [name]: [...new Set(chosen.toSpliced(at, 1, other ?? ""))] })}
        />
      ))}
    </div>
  );
}

export function Reach(): VNode {
  return (
    <div class="reach card">
      <div class="options">
        {Object.entries(SWITCHES).map(([name, [text, risk]]) => (
          <Switch key={name} name={name}>
            {text} <small>{risk}</small>
          </Switch>
        ))}
      </div>
      <div>
        {Object.entries(FOLDERS).map(([name, label]) => (
          <Folders key={name} name={name} label={label} />
        ))}
      </div>
    </div>
  );
}
