// A model's class, with the classes of its nearest labelled neighbours to choose from.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { answer, api, type Model } from "../api";
import { addressOf } from "../state/address";
import { Cell, useCell } from "../state/cell";
import { change } from "../state/changes";
import { useKeys } from "../state/keyboard";
import { useApi } from "../state/loading";

/** The class that is being typed, and the model that it is for. */
const draft = new Cell({ id: "", text: "" });

function setLabel(id: string, name: string | null | undefined): Promise<Model> {
  const params = { path: { id } };
  return answer(
    name
      ? api.PUT("/api/models/{id}/label", { params, body: { class: name } })
      : api.DELETE("/api/models/{id}/label", { params }),
  );
}

interface Props {
  model: Model;
  /** Called as soon as the user has chosen a class, and when that is undone. */
  onLabel?: () => void;
  onUndo?: () => void;
}

export function LabelEditor({ model, onLabel, onUndo }: Props): VNode {
  const { id } = model;
  const field = useRef<HTMLInputElement>(null);
  const typed = useCell(draft).id === id ? draft.value.text : "";
  const classes = useApi("/api/classes", {}).value;
  const suggested = useApi("/api/models/{id}/suggestions", { path: { id } }).value ?? [];
  const suggestions = suggested.filter((it) => it.class !== model.class);
  const isMember = Boolean(model.path);

  function label(name?: string) {
    draft.set({ id, text: "" });
    void change(async () => {
      await setLabel(id, name);
      const text = name ? `Labelled ${model.name} as ${name}.` : `Took the label off ${model.name}.`;
      return { text, undo: () => setLabel(id, model.class).then(onUndo) };
    });
    if (name) onLabel?.();
  }
  const numbered = suggestions.map((it, place) => [place + 1, () => label(it.class)] as const);
  useKeys(isMember ? { ...Object.fromEntries(numbered), l: () => field.current!.focus() } : {});

  function submit(event: Event) {
    event.preventDefault();
    // Out of the field, the number keys take suggestions again.
    field.current!.blur();
    if (typed.trim()) label(typed.trim());
  }
  return (
    <div class="label-editor">
      {model.class && (
        <span class="chip">
          <a href={addressOf("/", { class: model.class })}>{model.class}</a>
          <button aria-label="Remove the label" onClick={() => label()}>
            ×
          </button>
        </span>
      )}
      {isMember && (
        <form onSubmit={submit}>
          <input
            ref={field}
            aria-label="Class"
            placeholder={model.class ? "Another class" : "Type a class"}
            list="classes"
            maxLength={255}
            value={typed}
            onInput={(event) => draft.set({ id, text: event.currentTarget.value })}
            onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
          />
          <datalist id="classes">
            {classes?.map(({ name }) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          <button disabled={!typed.trim()}>Label</button>
        </form>
      )}
      {suggestions.length > 0 && (
        <div class="suggestions" role="group" aria-label="Suggested classes">
          <small>Suggested</small>
          {suggestions.map((it, place) => (
            <button
              key={it.class}
              disabled={!isMember}
              title={`${it.votes} of the nearest labelled shapes`}
              onClick={() => label(it.class)}
            >
              {isMember && <kbd>{place + 1}</kbd>} <bdi>{it.class}</bdi>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
