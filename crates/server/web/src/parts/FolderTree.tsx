// The library's folders and archives, with how many models in each pass the other filters.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Query, Schemas } from "../api";
import { isInside, lastStep, shortened, whole } from "../format";
import { Cell, useCell } from "../state/cell";
import { useStatus } from "../state/library";
import { useApi } from "../state/loading";
import { Dialog } from "./Dialog";

const AT_ONCE = 200;

/** The folders that the user has opened or closed. */
const toggled = new Cell<Record<string, boolean>>({});

interface Props {
  filters?: Query<"/api/folders">;
  chosen?: string;
  choose: (folder?: string) => void;
}

function Branch({ folder, isOnly, ...tree }: Props & { folder: Schemas["Folder"]; isOnly: boolean }): VNode {
  const { path, models, has_folders } = folder;
  const leadsToChosen = tree.chosen !== undefined && isInside(tree.chosen, path);
  const isOpen = (useCell(toggled)[path] ?? isOnly) && has_folders;
  const setOpen = (open: boolean) => toggled.set({ ...toggled.value, [path]: open });
  useLayoutEffect(() => void (leadsToChosen && setOpen(true)), [tree.chosen]);
  return (
    <li>
      <div class="branch">
        {has_folders && (
          <button
            class="twisty"
            data-repeats
            aria-label={`Folders in ${lastStep(path)}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
        <button
          class="folder"
          title={path}
          aria-current={path === tree.chosen}
          onClick={() => tree.choose(path)}
        >
          <bdi>{lastStep(path)}</bdi> <small>{whole(models)}</small>
        </button>
      </div>
      {isOpen && <Level {...tree} parent={path} />}
    </li>
  );
}

function Level({ parent, ...tree }: Props & { parent?: string }): VNode {
  const folders = useApi("/api/folders", { query: { ...tree.filters, folder: parent } }, "live").latest ?? [];
  const [count, setCount] = useState(AT_ONCE);
  return (
    <ul>
      {folders.slice(0, count).map((folder) => (
        <Branch key={folder.path} {...tree} folder={folder} isOnly={folders.length === 1} />
      ))}
      {folders.length > count && (
        <li class="branch">
          <button class="folder" onClick={() => setCount(4 * count)}>
            <small>Show more of {whole(folders.length)}</small>
          </button>
        </li>
      )}
    </ul>
  );
}

export function FolderTree({ hasAll = true, ...tree }: Props & { hasAll?: boolean }): VNode {
  return (
    <nav class="tree" aria-label="Folders">
      {hasAll && (
        <button class="folder" aria-current={!tree.chosen} onClick={() => tree.choose()}>
          All folders
        </button>
      )}
      <Level {...tree} />
    </nav>
  );
}

/** A button that opens the tree. Once a folder is chosen it shows that, with a way to drop it. */
export function FolderChoice({ label, ...tree }: Props & { label: string }): VNode {
  const { roots } = useStatus();
  const [isOpen, setOpen] = useState(false);
  function choose(folder?: string) {
    setOpen(false);
    tree.choose(folder);
  }
  return (
    <span class={tree.chosen ? "folder-choice chosen" : "folder-choice"}>
      <button aria-haspopup="dialog" title={tree.chosen} onClick={() => setOpen(true)}>
        {tree.chosen && <span class="unseen">{label}: </span>}
        <bdi>{tree.chosen ? shortened(tree.chosen, roots).split("/").slice(-2).join("/") : label}</bdi>
      </button>
      {tree.chosen && (
        <button aria-label={`Drop ${lastStep(tree.chosen)}`} onClick={() => choose()}>
          ×
        </button>
      )}
      {isOpen && (
        <Dialog title={label} close={() => setOpen(false)}>
          <FolderTree {...tree} choose={choose} hasAll={false} />
        </Dialog>
      )}
    </span>
  );
}
