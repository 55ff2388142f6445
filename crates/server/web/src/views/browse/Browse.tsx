// The library as a grid beside its folders, and what words and pictures find in it.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Query, Schemas } from "../../api";
import { counted } from "../../format";
import { Choice, Options, Switch, type Option } from "../../parts/controls";
import { conditions, Filters } from "../../parts/Filters";
import { FolderChoice, FolderTree } from "../../parts/FolderTree";
import { Grid, PAGE } from "../../parts/Grid";
import { Failure, Waiting } from "../../parts/states";
import { Tiles } from "../../parts/Tile";
import { VisionOffer } from "../../search/VisionOffer";
import { changed, go, isOn, parameter, refine, useTitle } from "../../state/address";
import { useStatus } from "../../state/library";
import { useApi } from "../../state/loading";
import { ByLooks } from "./ByLooks";
import { Nothing } from "./Nothing";

/** How many models that match by name come before those that match by their looks. */
const FIRST_NAMED = 12;

const ORDERS: Option[] = [
  ["", "By folder"],
  ["newest", "Newest first"],
  ["size", "Largest first"],
  ["triangles", "Most triangles"],
  ["bytes", "Largest file"],
];

function ClassChoice(): VNode | null {
  const classes = useApi("/api/classes", {}).value ?? [];
  // A class can have any name, so each option's value is its whole address.
  const address = (name?: string, unlabelled = false) => changed({ class: name, unlabelled });
  const current = address(parameter("class"), isOn("unlabelled"));
  if (classes.length === 0 && current === address()) return null;
  return (
    <select
      aria-label="Class"
      value={current}
      onChange={(event) => go(event.currentTarget.value, { stay: true })}
    >
      <option value={address()}>Any class</option>
      <option value={address(undefined, true)}>Unlabelled</option>
      <Options options={classes.map(({ name }) => [address(name), name])} />
    </select>
  );
}

/** The models that match by name, above those that match by their looks. */
function FirstNamed({ page, words }: { page: Schemas["ModelPage"]; words: string }): VNode {
  return (
    <section aria-label="By name">
      <h2>
        By name <small>{counted(page.passing, "model")} with these words in the name or folder</small>
      </h2>
      {page.total === 0 ? (
        <Nothing words={words} isBrief />
      ) : (
        <Tiles items={page.models.slice(0, FIRST_NAMED).map((model) => ({ model }))} />
      )}
      {page.total > FIRST_NAMED && (
        <p class="pager">
          <a href={changed({ only: "names" })}>Show all by name</a>
        </p>
      )}
    </section>
  );
}

/** The first page of a listing. The last one stays until that has arrived, so typing does not flicker. */
function useListing(query: Query<"/api/models">) {
  const start = useApi("/api/models", { query: { ...query, offset: 0, limit: PAGE } }, "live");
  const shown = useRef<{ query: typeof query; start: Schemas["ModelPage"] }>(undefined);
  if (start.value) shown.current = { query, start: start.value };
  return { listing: shown.current, error: start.value ? undefined : start.error, retry: start.retry };
}

export function Browse(): VNode {
  const { vision } = useStatus();
  const [words, picture] = [parameter("words")?.trim() || undefined, parameter("picture")];
  useTitle(words ?? "Models");
  const classFilter = { class: parameter("class"), unlabelled: isOn("unlabelled") };
  const order = parameter("order") as Schemas["Order"] | undefined;
  const fold = !isOn("unfolded");
  const { listing, error, retry } = useListing({ ...conditions(), ...classFilter, words, order, fold });

  // A search by looks knows no classes.
  const isOnlyNames = Boolean(parameter("only") ?? classFilter.class ?? classFilter.unlabelled);
  const isByLooks = Boolean(picture ?? (words && vision.is_on && !isOnlyNames));
  const tree = {
    filters: isByLooks ? conditions() : { ...conditions(), ...classFilter, words },
    chosen: parameter("folder"),
    choose: (folder?: string) => refine({ folder }),
  };
  const { total = 0, passing = 0 } = listing?.start ?? {};
  return (
    <div class="browse">
      <FolderTree {...tree} />
      <div class="toolbar">
        <h1>
          {isByLooks ? "Results" : listing ? counted(passing, "model") : "Models"}{" "}
          {!isByLooks && total < passing && <small>{counted(total, "design")}</small>}
        </h1>
        <FolderChoice label="Folder" {...tree} />
        {!isByLooks && <ClassChoice />}
        <Filters />
        {!isByLooks && <Choice name="order" label="Order" options={ORDERS} />}
        <Switch name="unfolded">Every file</Switch>
      </div>
      <div class="scroller" data-place="results">
        {(words ?? picture) && !vision.is_on && (
          <VisionOffer isNeeded={Boolean(picture) || listing?.start.total === 0} />
        )}
        {words && vision.is_on && parameter("only") && (
          <p class="note">
            These match by name. <a href={changed({ only: null })}>Show matches by looks too</a>
          </p>
        )}
        {error ? (
          <Failure error={error} retry={retry} />
        ) : !listing ? (
          <Waiting />
        ) : isByLooks ? (
          <>
            {words && !picture && <FirstNamed page={listing.start} words={words} />}
            {vision.is_on && <ByLooks text={words} picture={picture} fold={fold} />}
          </>
        ) : total === 0 ? (
          <Nothing words={words} />
        ) : (
          <Grid {...listing} />
        )}
      </div>
    </div>
  );
}
