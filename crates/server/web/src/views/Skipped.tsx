// The files that gave no model.

import type { VNode } from "preact";
import { counted } from "../format";
import { Pager, paging } from "../parts/controls";
import { Reasons } from "../parts/Reasons";
import { Empty, Loaded } from "../parts/states";
import { parameter, refine, useTitle } from "../state/address";
import { useApi } from "../state/loading";

const LIMIT = 200;

export function Skipped(): VNode {
  useTitle("Skipped files");
  const words = parameter("words");
  const page = useApi("/api/skipped", { query: { words, ...paging(LIMIT) } }, "live");
  return (
    <div class="page">
      <div class="toolbar">
        <h1>{page.latest ? counted(page.latest.total, "skipped file") : "Skipped files"}</h1>
        <input
          type="search"
          aria-label="Filter by name or reason"
          placeholder="Filter by name or reason"
          maxLength={255}
          value={words ?? ""}
          onInput={(event) => refine({ words: event.currentTarget.value }, "skipped")}
        />
      </div>
      <Loaded from={page} lingers>
        {({ total, skipped }) =>
          total === 0 ? (
            <Empty title={words ? "No skipped file matches" : "Nothing was skipped"}>
              Files that give no model are listed here, with the reasons.
            </Empty>
          ) : (
            <>
              <Reasons files={skipped} />
              <Pager total={total} limit={LIMIT} />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
