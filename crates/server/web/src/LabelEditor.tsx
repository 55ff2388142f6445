// A model's class, with the classes of its nearest labelled neighbours to choose from.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { answer, api, type Model } from "./api";
import { useKeys } from "./keyboard";
import { useLibrary } from "./library";
import { useLoad } from "./loading";

function setLabel(id: string, name: string | null | undefined): Promise<Model> {
  const params = { path: { id } };
  return answer(
    name
      ? api.PUT("/api/models/{id}/label", { params, body: { class: name } })
      : api.DELETE("/api/models/{id}/label", { params }),
  );
}

export function LabelEditor({ model }: { model: Model }): VNode {
  const { settled, change } = useLibrary();
  const [typed, setTyped] = useState("");
  const { id } = model;
  const classes = useLoad((signal) => answer(api.GET("/api/classes", { signal })), [settled]);
  const suggested = useLoad(
    async (signal) => {
      const params = { path: { id } };
      return { id, all: await answer(api.GET("/api/models/{id}/suggestions", { params, signal })) };
    },
    [id, settled],
  );
  const suggestions =
    suggested.value?.id === id ? suggested.value.all.filter((it) => it.class !== model.class) : [];

  const label = (name?: string) =>
    void change(async () => {
      await setLabel(id, name);
      setTyped("");
      const text = name ? `Labelled ${model.name} as ${name}.` : `Took the label off ${model.name}.`;
      return { text, undo: () => setLabel(id, model.class) };
    });
  const isMember = Boolean(model.path);
  useKeys(
    Object.fromEntries(
      suggestions.map((it, place) => [place + 1, isMember ? () => label(it.class) : undefined]),
    ),
  );

  function submit(event: Event) {
    event.preventDefault();
    if (typed.trim()) label(typed.trim());
  }
  return (
    <div class="label-editor">
      {model.class && (
        <span class="chip">
          <a href={`/?${new URLSearchParams({ class: model.class })}`}>{model.class}</a>
          <button aria-label="Remove the label" onClick={() => label()}>
            ×
          </button>
        </span>
      )}
      {isMember && (
        <form onSubmit={submit}>
          <input
            aria-label="Class"
            placeholder={model.class ? "Another class" : "Type a class"}
            list="classes"
            maxLength={255}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <datalist id="classes">
            {classes.value?.map(({ name }) => (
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
