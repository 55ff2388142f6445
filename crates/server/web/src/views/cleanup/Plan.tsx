// The copies that may go, for the user to tick, and the last look before they move.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Model } from "../../api";
import { bytes, counted, folderOf } from "../../format";
import { CompareLink } from "../../parts/CompareLink";
import { Dialog } from "../../parts/Dialog";
import { Thumbnail } from "../../parts/Tile";
import { FileName } from "../duplicates/FileName";
import { decided, useChoices, type Choices, type Group } from "./choices";

function totalBytes(models: Model[]): string {
  return bytes(models.reduce((sum, model) => sum + model.bytes, 0));
}

function why(copy: Model, original: Model): string {
  const place = folderOf(copy) === folderOf(original) ? "beside it" : "in another folder";
  return copy.content === original.content
    ? `The same bytes as ${original.name} ${place}`
    : `The same shape as ${original.name} ${place}, but other bytes`;
}

function Copies({ group, choices }: { group: Group; choices: Choices }): VNode {
  const { keep, move } = decided(group, choices);
  const original = keep[0]!;
  return (
    <section class="card group">
      <Thumbnail model={original} />
      <ul class="files">
        {[...group.keep, ...group.move].map((model) => (
          <li key={model.id}>
            <label class="switch">
              <input
                type="checkbox"
                checked={move.includes(model)}
                disabled={keep.length === 1 && model === original}
                onChange={(event) => choices.set([model], event.currentTarget.checked)}
              />
              <span>
                <FileName model={model} />
                {model !== original && <small class="why">{why(model, original)}</small>}
              </span>
            </label>
            <span class="buttons">
              {model !== original && <CompareLink a={original} b={model} />}
              <a href={`/models/${model.id}`}>Open</a>
              <span class={move.includes(model) ? "tag move" : "tag"}>
                {move.includes(model) ? "Moves" : "Stays"}
              </span>
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

interface Props {
  groups: Group[];
  /** Whether a link takes each file's place. */
  link: boolean;
  disabled: boolean;
  apply: (groups: Group[]) => void;
}

function Confirmation({
  groups,
  link,
  apply,
  close,
}: Omit<Props, "disabled"> & { close: () => void }): VNode {
  const moving = groups.flatMap(({ move }) => move);
  function confirm() {
    close();
    apply(groups);
  }
  return (
    <Dialog title={`Move ${counted(moving.length, "file")} to quarantine?`} close={close}>
      <p class="note">
        They take {totalBytes(moving)}. {link && "A link takes the place of each. "}Nothing is deleted, and
        you can undo this.
      </p>
      <ul class="files" tabIndex={0} aria-label="Files that will move">
        {moving.map((model) => (
          <li key={model.id}>
            <FileName model={model} />
          </li>
        ))}
      </ul>
      <div class="buttons">
        <button onClick={close}>Cancel</button>
        <button class="primary last" onClick={confirm}>
          Move {counted(moving.length, "file")}
        </button>
      </div>
    </Dialog>
  );
}

export function Plan({ groups, link, disabled, apply }: Props): VNode {
  const choices = useChoices();
  // What is confirmed is what was shown, whatever changes behind the dialog.
  const [confirming, setConfirming] = useState<Group[]>();
  const chosen = groups.map((group) => decided(group, choices)).filter(({ move }) => move.length > 0);
  const moving = chosen.flatMap(({ move }) => move);
  // Where the user has ticked the file that would stay, the proposal no longer holds.
  const proposed = groups.filter(({ keep }) => !keep.some(choices.of)).flatMap(({ move }) => move);
  const open = proposed.filter((model) => choices.of(model) === undefined);
  return (
    <>
      <div class="toolbar sticky">
        <button disabled={open.length === 0} onClick={() => choices.set(open, true)}>
          {open.length > 0 ? `Tick ${open.length} suggested` : "Tick suggested"}
        </button>
        <button disabled={moving.length === 0} onClick={() => choices.set(moving, undefined)}>
          Untick all
        </button>
        <button
          class="primary last"
          disabled={disabled || moving.length === 0}
          onClick={() => setConfirming(chosen)}
        >
          {moving.length > 0
            ? `Move ${counted(moving.length, "file")} (${totalBytes(moving)})…`
            : "Nothing is ticked"}
        </button>
      </div>
      {groups.map((group) => (
        <Copies key={group.keep[0]?.id} group={group} choices={choices} />
      ))}
      {confirming && (
        <Confirmation groups={confirming} link={link} apply={apply} close={() => setConfirming(undefined)} />
      )}
    </>
  );
}
