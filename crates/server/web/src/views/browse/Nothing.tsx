// Why a listing is empty, and where to look instead.

import type { VNode } from "preact";
import { counted } from "../../format";
import { Empty, Waiting } from "../../parts/states";
import { addressOf } from "../../state/address";
import { useStatus } from "../../state/library";
import { useApi } from "../../state/loading";

export function Nothing({ words, isBrief }: { words?: string; isBrief?: boolean }): VNode {
  const status = useStatus();
  const query = { words, limit: 0 };
  const skipped = useApi("/api/skipped", { query: { ...query, names_only: true } }).value?.total;
  const unfiltered = useApi("/api/models", words ? { query } : undefined).value?.total;
  const ways = (
    <>
      {Boolean(unfiltered) && (
        <p>
          <a href={addressOf("/", { words })}>
            {counted(unfiltered!, "model matches", "models match")} without the filters.
          </a>
        </p>
      )}
      {Boolean(skipped && (words ?? status.models === 0)) && (
        <p>
          <a href={addressOf("/skipped", { words })}>
            {counted(skipped!, "file")} {words && "with these words"} could not be indexed. See why.
          </a>
        </p>
      )}
    </>
  );
  if (isBrief) return ways;
  if (status.models > 0) {
    return (
      <Empty title="No model matches">
        {ways}
        <a href="/">Clear the search and the filters</a>
      </Empty>
    );
  }
  if (status.is_scanning) return <Waiting text="Looking for models" />;
  return (
    <Empty title="The library is empty">
      Add a folder with <code>akin3d index FOLDER</code>, and its models appear here.
      {ways}
    </Empty>
  );
}
