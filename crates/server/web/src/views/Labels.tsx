// The unlabelled models one at a time, beside the classes so far.

import type { VNode } from "preact";
import { addressOf, changed, go, useTitle } from "../address";
import { answer, api } from "../api";
import { paging } from "../controls";
import { counted } from "../format";
import { useKeys } from "../keyboard";
import { LabelEditor } from "../LabelEditor";
import { useLibrary } from "../library";
import { Empty, Loaded, useLoad } from "../loading";
import { Tile } from "../Tile";
import { Portrait } from "./ModelView";

const SHOWN = 11;

function Classes(): VNode {
  const classes = useLoad((signal) => answer(api.GET("/api/classes", { signal })), [useLibrary().settled]);
  return (
    <Loaded from={classes}>
      {(classes) => (
        <>
          <h2>{counted(classes.length, "class", "classes")}</h2>
          {classes.length === 0 && (
            <p class="note">
              Once a few models have labels, classes are suggested for the rest. If your folders are classes,{" "}
              <code>akin3d label folders</code> labels everything at once.
            </p>
          )}
          <div class="chips">
            {classes.map(({ name, shapes }) => (
              <a class="chip" key={name} href={addressOf("/", { class: name })}>
                <bdi>{name}</bdi> <small>{shapes}</small>
              </a>
            ))}
          </div>
        </>
      )}
    </Loaded>
  );
}

export function Labels(): VNode {
  useTitle("Labels");
  const query = { unlabelled: true, ...paging(SHOWN) };
  const { offset } = query;
  const queue = useLoad(
    (signal) => answer(api.GET("/api/models", { params: { query }, signal })),
    [offset, useLibrary().settled],
  );
  const total = queue.value?.total ?? 0;
  const step = (by: number) =>
    total > 0 && go(changed({ offset: (offset + by + total) % total }), { replace: true });
  useKeys({ n: () => step(1), p: () => step(-1) });
  return (
    <Loaded from={queue}>
      {({ models: [model, ...next] }) =>
        model ? (
          <div class="split">
            <aside>
              <Portrait key={model.id} model={model} />
              <LabelEditor model={model} />
              <p class="buttons">
                <button onClick={() => step(-1)}>Previous</button>
                <button onClick={() => step(1)}>Skip</button>
              </p>
            </aside>
            <section class="beside">
              <h2>{counted(total, "model")} to label</h2>
              <div class="tiles">
                {next.map((model, place) => (
                  <Tile key={model.id} model={model} href={changed({ offset: offset + place + 1 })} />
                ))}
              </div>
              <Classes />
            </section>
          </div>
        ) : (
          <div class="page">
            {total === 0 ? (
              <Empty title="No model is without a label" />
            ) : (
              <Empty title="That was the last">
                <a href="/labels">Go back to the {counted(total, "model")} that you skipped</a>
              </Empty>
            )}
            <Classes />
          </div>
        )
      }
    </Loaded>
  );
}
