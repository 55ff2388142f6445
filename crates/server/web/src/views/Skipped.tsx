// The files that gave no model.

import type { VNode } from "preact";
import { useTitle } from "../address";
import { answer, api } from "../api";
import { Pager, paging } from "../controls";
import { counted } from "../format";
import { useLibrary } from "../library";
import { Empty, Loaded, useLoad } from "../loading";
import { Reasons } from "../Reasons";

const LIMIT = 200;

export function Skipped(): VNode {
  useTitle("Skipped files");
  const params = { query: paging(LIMIT) };
  const page = useLoad(
    (signal) => answer(api.GET("/api/skipped", { params, signal })),
    [useLibrary().status?.skipped],
  );
  return (
    <Loaded from={page}>
      {({ total, skipped }) =>
        total === 0 ? (
          <Empty title="Nothing was skipped">
            Files that give no model are listed here, with the reasons.
          </Empty>
        ) : (
          <div class="page">
            <h1>{counted(total, "skipped file")}</h1>
            <Reasons files={skipped} />
            <Pager total={total} limit={LIMIT} />
          </div>
        )
      }
    </Loaded>
  );
}
