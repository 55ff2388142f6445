// The plates and assemblies that hold a part.

import type { VNode } from "preact";
import { answer, api } from "../api";
import { Pager, paging } from "../controls";
import { counted } from "../format";
import { Empty, Loaded, useLoad } from "../loading";
import { FoldedReasons } from "../Reasons";
import { Tile } from "../Tile";

const LIMIT = 200;

export function Uses({ id }: { id: string }): VNode {
  const params = { path: { id }, query: paging(LIMIT) };
  const found = useLoad(
    (signal) => answer(api.GET("/api/models/{id}/uses", { params, signal })),
    [location.search],
  );
  return (
    <Loaded
      from={found}
      waiting="Looking inside plates and assemblies. The first time, this reads every model."
    >
      {({ total, uses, skipped }) => (
        <>
          {total === 0 ? (
            <Empty title="No other file holds this part">
              Plates, assemblies and files of several shells were looked into.
            </Empty>
          ) : (
            <p class="note">Found in {counted(total, "place")}.</p>
          )}
          <div class="tiles">
            {uses.map(({ model, verdict, count }) => (
              <Tile key={model.id + verdict} model={model} badge={`${count} × ${verdict}`} />
            ))}
          </div>
          <Pager total={total} limit={LIMIT} />
          <FoldedReasons files={skipped} what="could not be looked into" />
        </>
      )}
    </Loaded>
  );
}
