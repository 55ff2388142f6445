// The whole library as a grid, with its filters.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { changed, go, parameter, useTitle } from "../address";
import { answer, api, type Schemas } from "../api";
import { Choice, isOn } from "../controls";
import { conditions, Filters } from "../Filters";
import { counted, shortened } from "../format";
import { Grid } from "../Grid";
import { useLibrary } from "../library";
import { Empty, useLoad, Waiting } from "../loading";

const ORDERS: [string, string][] = [
  ["", "By folder"],
  ["newest", "Newest first"],
  ["size", "Largest first"],
  ["triangles", "Most triangles"],
  ["bytes", "Largest file"],
];

function ClassChoice(): VNode {
  const classes = useLoad((signal) => answer(api.GET("/api/classes", { signal })), [useLibrary().settled]);
  // A class can have any name, so each option's value is its whole address.
  const address = (name?: string, unlabelled = false) => changed({ class: name, unlabelled });
  return (
    <select
      aria-label="Class"
      value={address(parameter("class"), isOn("unlabelled"))}
      onChange={(event) => go(event.currentTarget.value, { replace: true })}
    >
      <option value={address()}>Any class</option>
      <option value={address(undefined, true)}>Unlabelled</option>
      {classes.value?.map(({ name }) => (
        <option key={name} value={address(name)}>
          {name}
        </option>
      ))}
    </select>
  );
}

function Nothing(): VNode {
  const { status } = useLibrary();
  if (status?.models) {
    return (
      <Empty title="No model matches">
        <a href="/">Clear the search and the filters</a>
      </Empty>
    );
  }
  if (status?.activities.length) return <Waiting text="Looking for models" />;
  return (
    <Empty title="The library is empty">
      Add a folder with <code>akin3d index FOLDER</code>, and its models appear here.{" "}
      {Boolean(status?.skipped) && <a href="/skipped">See why files were skipped.</a>}
    </Empty>
  );
}

export function Browse(): VNode {
  useTitle("Models");
  const { revision, status } = useLibrary();
  const [total, setTotal] = useState<number>();
  const folder = parameter("folder");
  const selection = {
    ...conditions(),
    folder,
    name: parameter("name")?.trim() || undefined,
    class: parameter("class"),
    unlabelled: isOn("unlabelled"),
    order: parameter("order") as Schemas["Order"] | undefined,
  };
  const load = (offset: number, limit: number, signal: AbortSignal) =>
    answer(api.GET("/api/models", { params: { query: { ...selection, offset, limit } }, signal }));
  return (
    <div class="browse">
      <div class="toolbar">
        <h1>{total === undefined ? "Models" : counted(total, "model")}</h1>
        {folder && (
          <span class="chip">
            <bdi title={folder}>{shortened(folder, status?.roots)}</bdi>
            <button aria-label="Show every folder" onClick={() => go(changed({ folder: null }))}>
              ×
            </button>
          </span>
        )}
        <ClassChoice />
        <Filters />
        <Choice name="order" label="Order" options={ORDERS} />
      </div>
      <Grid
        key={location.search}
        listing={location.search}
        revision={revision}
        load={load}
        onTotal={setTotal}
        empty={<Nothing />}
      />
    </div>
  );
}
